#pragma once

#include <memory>
#include <optional>
#include <string>

#include <assimp/material.h>
#include <assimp/scene.h>

#include "scenes/readers/import.hpp"

/// Assimp, opened when a file first needs it: linking it would add 3 ms to the start of every run.
namespace rastrum::assimp {

using ScenePointer = std::unique_ptr<const aiScene, void (*)(const aiScene*)>;

/// Parses the model from memory, as the format of its suffix. Throws InputError.
ScenePointer parse(Import& import);

/// The last three arguments are an AI_MATKEY macro.
std::optional<float> number_of(const aiMaterial& material, const char* key, unsigned type,
                               unsigned index);
std::optional<aiColor4D> color_of(const aiMaterial& material, const char* key, unsigned type,
                                  unsigned index);
std::optional<std::string> text_of(const aiMaterial& material, const char* key, unsigned type,
                                   unsigned index);

}  // namespace rastrum::assimp
