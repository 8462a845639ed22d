#include "cli/shot.hpp"

#include <cmath>

#include <fmt/core.h>

#include <rastrum/eigen.hpp>
#include <rastrum/rastrum.hpp>

namespace rastrum::cli {
namespace {

Framing framing_of(Size size, const CameraSettings& settings) {
    Framing framing{.up = settings.up};
    framing.azimuth = settings.azimuth.value_or(framing.azimuth);
    framing.elevation = settings.elevation.value_or(framing.elevation);
    if (settings.fov_y || settings.orthographic) framing.fov_y = settings.fov_y;
    if (settings.intrinsics) framing.fov_y = lens_from_intrinsics(*settings.intrinsics, size).fov_y;
    return framing;
}

/// Seen from straight above, the model's front is at the bottom of the image.
Vec3 default_up(Vec3 up, Vec3 sight) {
    const double cosine = to_eigen(up).stableNormalized().dot(to_eigen(sight).stableNormalized());
    if (std::abs(cosine) < 1 - 1e-12) return up;
    return std::abs(up.z) > std::abs(up.y) ? Vec3{0, -cosine, 0} : Vec3{0, 0, cosine};
}

Matrix4 aimed_view(const Scene& scene, const Matrix4& view, const CameraSettings& settings) {
    const Matrix4 world_from_view = inverse(view);
    const Vec3 eye = settings.eye.value_or(transform_point(world_from_view, {}));
    Vec3 target = eye + transform_direction(world_from_view, {0, 0, -1});
    if (settings.target || settings.eye) {
        target = settings.target ? *settings.target : fitted_bounds(scene).center();
    }
    return look_at(eye, target,
                   settings.up.value_or(default_up(scene.presentation.up, target - eye)));
}

/// What a perspective lens shows at the distance of the target.
double matching_height(const Scene& scene, const Camera& camera, const CameraSettings& settings) {
    if (const auto* lens = std::get_if<Orthographic>(&camera.lens)) return lens->height;
    const auto* lens = std::get_if<Perspective>(&camera.lens);
    const Angle fov_y = (lens != nullptr ? *lens : Perspective{}).fov_y;
    const Vec3 target = settings.target ? *settings.target : fitted_bounds(scene).center();
    return 2 * std::tan(fov_y.in_radians() / 2) *
           to_eigen(transform_point(camera.view_from_world, target)).stableNorm();
}

DepthRange* range_of(Lens& lens) {
    if (auto* perspective = std::get_if<Perspective>(&lens)) return &perspective->range;
    if (auto* orthographic = std::get_if<Orthographic>(&lens)) return &orthographic->range;
    return nullptr;
}

}  // namespace

std::optional<Camera> file_camera(const Scene& scene, const CameraSettings& settings) {
    if (settings.name == "auto") return std::nullopt;
    const bool aimed = settings.azimuth || settings.elevation;
    if (settings.name && aimed) {
        throw InputError("--azimuth and --elevation turn only the automatic camera");
    }
    const std::vector<NamedCamera> cameras = placed_cameras(scene);
    if (settings.name) return cameras[choose_named(cameras, *settings.name, "camera")].camera;
    if (cameras.empty() || aimed) return std::nullopt;
    return cameras.front().camera;
}

void set_range(Lens& lens, const DepthRange& wanted) {
    if (!wanted.near && !wanted.far) return;
    DepthRange* const range = range_of(lens);
    if (range == nullptr) {
        throw InputError("the camera has its own projection matrix; give --fov or --ortho too");
    }
    if (wanted.near) range->near = wanted.near;
    if (wanted.far) range->far = wanted.far;
    if (std::holds_alternative<Perspective>(lens) &&
        std::min(range->near.value_or(1), range->far.value_or(1)) <= 0) {
        throw InputError("--near and --far must be above 0 in a perspective view");
    }
    if (range->near && range->far && *range->near >= *range->far) {
        throw InputError(
            fmt::format("--near ({}) must be less than --far ({})", *range->near, *range->far));
    }
}

Camera choose_camera(const Scene& scene, Size size, const CameraSettings& settings) {
    return choose_camera(scene, size, settings,
                         [&](const Framing& framing) { return auto_camera(scene, size, framing); });
}

Camera choose_camera(const Scene& scene, Size size, const CameraSettings& settings,
                     const std::function<Camera(const Framing&)>& fit) {
    const std::optional<Camera> own = file_camera(scene, settings);
    Camera camera = own ? *own : settings.eye ? Camera{} : fit(framing_of(size, settings));
    if (settings.eye || settings.target || (own && settings.up)) {
        camera.view_from_world = aimed_view(scene, camera.view_from_world, settings);
    }
    // The file's near and far planes suit only the place and the lens that it gave its camera.
    if (DepthRange* range = range_of(camera.lens); range != nullptr && settings.eye) *range = {};
    if (settings.fov_y) camera.lens = Perspective{*settings.fov_y};
    if (settings.intrinsics) camera.lens = lens_from_intrinsics(*settings.intrinsics, size);
    if (settings.orthographic) {
        camera.lens =
            Orthographic{settings.ortho_height ? *settings.ortho_height
                                               : matching_height(scene, camera, settings)};
    }
    set_range(camera.lens, settings.range);
    return camera;
}

Scene load_posed(const std::filesystem::path& path, const SceneSettings& settings) {
    Scene scene = load(path, settings.load);
    const auto animation =
        naming_errors(path, [&] { return choose_animation(scene, settings.animation); });
    if (animation) scene.pose(*animation, settings.seconds);
    return scene;
}

Shot load_without_camera(const std::filesystem::path& path, const Settings& settings) {
    SceneSettings scene_settings = settings.scene;
    scene_settings.load.size = settings.render.size;
    scene_settings.load.threads = settings.renderer.threads;
    Shot shot{load_posed(path, scene_settings), {}, settings.render};
    shot.options.size = shot.scene.presentation.image_size(shot.options.size);
    return shot;
}

Shot load_shot(const std::filesystem::path& path, const Settings& settings) {
    Shot shot = load_without_camera(path, settings);
    naming_errors(path, [&] {
        shot.camera = choose_camera(shot.scene, *shot.options.size, settings.camera);
        if (settings.edges) add_edges(shot.scene, shot.camera, *shot.options.size);
    });
    return shot;
}

}  // namespace rastrum::cli
