#pragma once

#include <filesystem>

#include "cli/settings.hpp"

namespace rastrum::cli {

/// All that `Renderer::render` takes. `options.size` is set.
struct Shot {
    Scene scene;
    Camera camera;
    RenderOptions options;
};

/// Loads a scene and poses it.
Scene load_posed(const std::filesystem::path& path, const SceneSettings& settings);

Camera choose_camera(const Scene& scene, Size size, const CameraSettings& settings);

/// Both of the above, and the edges if they are asked for.
Shot load_shot(const std::filesystem::path& path, const Settings& settings);

}  // namespace rastrum::cli
