#pragma once

#include <optional>
#include <string>

#include <rastrum/intrinsics.hpp>
#include <rastrum/load_options.hpp>
#include <rastrum/render_options.hpp>
#include <rastrum/renderer.hpp>

#include "cli/commands.hpp"

/// The options that several subcommands share.
namespace rastrum::cli {

/// Which part of a file is read, and how it is posed.
struct SceneSettings {
    LoadOptions load;
    std::optional<std::string> animation;
    double seconds = 0;
};

/// Whatever is unset comes from the file's camera, or from the automatic one.
struct CameraSettings {
    std::optional<std::string> name;
    std::optional<Vec3> eye, target, up;
    std::optional<Angle> fov_y, azimuth, elevation;
    bool orthographic = false;
    std::optional<double> ortho_height;
    std::optional<Intrinsics> intrinsics;
    DepthRange range;
};

struct Settings {
    SceneSettings scene;
    CameraSettings camera;
    RenderOptions render;
    RendererOptions renderer;
    std::string environment_file;  ///< Already read into `render`. No output may replace it.
    bool edges = false;
};

/// Parsing writes into the settings, which must outlive it.
void add_scene_options(CLI::App& command, SceneSettings& settings);
/// Those above, and the camera's, the image's, the look's, and the machine's but for
/// `--backend`.
void add_shared_options(CLI::App& command, Settings& settings);
/// `--backends a,b`. The list is replaced when the option is given.
void add_backends_option(CLI::App& command, std::vector<std::string>& names);

}  // namespace rastrum::cli
