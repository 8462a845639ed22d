#pragma once

#include <filesystem>
#include <functional>

#include <rastrum/auto_camera.hpp>
#include <rastrum/naming_errors.hpp>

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
Shot load_without_camera(const std::filesystem::path& path, const Settings& settings);

/// Nothing when the automatic camera is wanted.
std::optional<Camera> file_camera(const Scene& scene, const CameraSettings& settings);
/// Applies `--near` and `--far`.
void set_range(Lens& lens, const DepthRange& wanted);
Camera choose_camera(const Scene& scene, Size size, const CameraSettings& settings);
/// The same, where `fit` makes the automatic camera.
Camera choose_camera(const Scene& scene, Size size, const CameraSettings& settings,
                     const std::function<Camera(const Framing&)>& fit);

/// The posed scene, its camera, and the edges if they are asked for.
Shot load_shot(const std::filesystem::path& path, const Settings& settings);

}  // namespace rastrum::cli
