#pragma once

#include <filesystem>
#include <string>

#include <rastrum/scene.hpp>

namespace rastrum::cli {

/// Throws OutputError for a name in a folder that does not exist, before any work is spent.
void check_folder_of(const std::string& output);

[[noreturn]] void refuse_overwriting(const std::string& output);
/// Refuses an output that is the same file as an input, or as a texture of the scene.
void check_spares(const std::string& output, const std::filesystem::path& input);
void check_spares_textures(const std::string& output, const Scene& scene);

}  // namespace rastrum::cli
