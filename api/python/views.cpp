// Cameras that come from a scene or from a file.

#include <rastrum/auto_camera.hpp>
#include <rastrum/camera_files.hpp>
#include <rastrum/choice.hpp>
#include <rastrum/edges.hpp>
#include <rastrum/scene_queries.hpp>

#include "api/python/bindings.hpp"
#include "api/python/results.hpp"

namespace rastrum::python {
namespace {

using Path = std::filesystem::path;

Framing to_framing(std::optional<double> azimuth, std::optional<double> elevation,
                   std::optional<double> fov, bool ortho) {
    require(!fov || !ortho, "fov", "given without ortho");
    require(std::abs(elevation.value_or(0)) <= 90, "elevation", "from -90 to 90 degrees");
    Framing framing{.fov_y = ortho ? std::nullopt : std::optional(to_fov(fov))};
    if (azimuth) framing.azimuth = to_angle(*azimuth, "azimuth");
    if (elevation) framing.elevation = degrees(*elevation);
    return framing;
}

SizedCamera framed(const SharedScene& scene, const std::optional<SizePair>& size,
                   std::optional<double> azimuth, std::optional<double> elevation,
                   std::optional<double> fov, bool ortho) {
    const Framing framing = to_framing(azimuth, elevation, fov, ortho);
    return scene.read([&, asked = to_size(size)](const Scene& own) {
        const Size image = own.presentation.image_size(asked);
        return SizedCamera{auto_camera(own, image, framing), image};
    });
}

std::vector<SizedCamera> turntable(const SharedScene& scene, int count,
                                   const std::optional<SizePair>& size,
                                   std::optional<double> azimuth, std::optional<double> elevation,
                                   std::optional<double> fov, bool ortho) {
    require(count > 0, "count", "above 0");
    const Framing framing = to_framing(azimuth, elevation, fov, ortho);
    return scene.read([&, asked = to_size(size)](const Scene& own) {
        const Size image = own.presentation.image_size(asked);
        std::vector<SizedCamera> views;
        for (const Camera& camera : turntable_cameras(own, image, count, framing))
            views.push_back({camera, image});
        return views;
    });
}

SizedCamera own_camera(const SharedScene& scene, const NameOrIndex& name) {
    const std::vector<NamedCamera> cameras = scene.read(placed_cameras);
    return {cameras[choose_named(cameras, *to_name(name), "camera")].camera};
}

std::vector<nb::str> camera_names(const SharedScene& scene) {
    std::vector<nb::str> names;
    for (const NamedCamera& camera : scene.read(placed_cameras))
        names.push_back(to_text(camera.name));
    return names;
}

void draw_edges(const SharedScene& scene, const SizedCamera& view,
                const std::optional<SizePair>& size) {
    const std::optional<Size> asked = size ? to_size(size) : view.size;
    scene.write(
        [&](Scene& own) { add_edges(own, view.camera, own.presentation.image_size(asked)); });
}

std::vector<SizedCamera> read_cameras(const Path& path, const std::optional<SizePair>& size,
                                      bool strict) {
    std::vector<SizedCamera> views;
    for (const CameraPose& pose :
         reading(path, {.strict = strict, .size = to_size(size)}, load_cameras))
        views.push_back({pose.camera, pose.size});
    return views;
}

void write_cameras(const std::vector<SizedCamera>& views, const Path& path,
                   const std::string& format, const std::optional<SizePair>& size) {
    const auto chosen = to_choice<CameraFormat>(format, "format", {"nerf", "opencv"});
    std::vector<CameraPose> poses;
    poses.reserve(views.size());
    for (const SizedCamera& view : views) {
        require(size || view.size, "size", "given for a camera that has none");
        poses.push_back({view.camera, size ? *to_size(size) : *view.size});
    }
    const ReleasedGil released;
    save_cameras(poses, path, chosen);
}

}  // namespace

void bind_views(Classes& classes) {
    const auto size = "size"_a = nb::none();
    const auto azimuth = "azimuth"_a = nb::none();
    const auto elevation = "elevation"_a = nb::none();
    const auto fov = "fov"_a = nb::none();
    classes.scene
        .def("auto_camera", framed, size, nb::kw_only(), azimuth, elevation, fov, "ortho"_a = false,
             "Shows the whole scene as it is now posed, by default from 35 and 20 degrees.")
        .def("turntable", turntable, "count"_a, size, nb::kw_only(), azimuth, elevation, fov,
             "ortho"_a = false, "Cameras round the up axis, at one distance that fits every side.")
        .def("camera", own_camera, "name"_a = 0, "One of the file's cameras, where it is now.")
        .def_prop_ro("camera_names", camera_names)
        .def("add_edges", draw_edges, "camera"_a, size,
             "Adds lines along creases and outlines. They suit only this pose, camera and size.");
    classes.module
        .def("load_cameras", read_cameras, "path"_a, nb::kw_only(), size, "strict"_a = false,
             "Reads a NeRF-style transforms.json, or OpenCV's intrinsics and extrinsics.")
        .def("save_cameras", write_cameras, "cameras"_a, "path"_a, nb::kw_only(),
             "format"_a = "nerf", size, "The format is nerf or opencv.");
}

}  // namespace rastrum::python
