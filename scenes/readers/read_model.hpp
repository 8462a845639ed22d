#pragma once

#include <filesystem>
#include <functional>

#include <rastrum/load_options.hpp>
#include <rastrum/scene.hpp>

namespace rastrum {

enum class ModelParts : std::uint8_t {
    everything,
    geometry,  ///< No cameras, lights or animations.
};

struct ModelRequest {
    std::filesystem::path path;
    LoadOptions options;
    /// The model's nodes become children of this one.
    NodeId parent = Scene::root();
    ModelParts parts = ModelParts::everything;
    /// Asked before any file or folder is opened, the model included. The path may hold `..` and
    /// links. A texture or material library that is refused counts as missing.
    std::function<bool(const std::filesystem::path&)> may_open;
};

struct ModelInfo {
    Vec3 up{0, 1, 0};
};

bool has_model_suffix(const std::filesystem::path& path);

/// Adds a model file to a scene. Throws InputError, after which the scene may hold a part of it.
ModelInfo read_model(const ModelRequest& request, Scene& scene);

}  // namespace rastrum
