#include <tuple>

#include <nanobind/stl/array.h>
#include <nanobind/stl/tuple.h>

#include <rastrum/intrinsics.hpp>

#include "api/python/bindings.hpp"
#include "api/python/results.hpp"

namespace rastrum::python {
namespace {

using Distance = std::optional<double>;

/// A frame would find these mistakes too, but far from the line that made them.
DepthRange to_range(Distance near, Distance far) {
    if (near) to_finite(*near, "near");
    if (far) require(*far > near.value_or(0), "far", "beyond near");
    return {near, far};
}

DepthRange to_perspective_range(Distance near, Distance far) {
    require(near.value_or(1) > 0, "near", "above 0 in a perspective view");
    return to_range(near, far);
}

Lens to_lens(std::optional<double> fov, std::optional<double> ortho, Distance near, Distance far) {
    if (!ortho) return Perspective{to_fov(fov), to_perspective_range(near, far)};
    require(to_finite(*ortho, "ortho") > 0 && !fov, "ortho", "a height above 0, with no fov");
    return Orthographic{*ortho, to_range(near, far)};
}

Matrix4 to_affine(nb::handle value, std::string_view name) {
    Matrix4 matrix = to_matrix(value, name);
    const double slack = 1e-6;  // Of a matrix that was inverted in float32.
    const double error = std::hypot(matrix(3, 0), matrix(3, 1), matrix(3, 2));
    require(error < slack && std::abs(matrix(3, 3) - 1) < slack, name,
            "affine, with 0 0 0 1 in its last row");
    for (int column = 0; column < 4; ++column) matrix(3, column) = column == 3 ? 1 : 0;
    return matrix;
}

Matrix4 view_from(const OptionalArray& pose) {
    return pose ? inverse(to_affine(*pose, "pose")) : Matrix4{};
}

void create(SizedCamera* self, const OptionalArray& pose, std::optional<double> fov,
            std::optional<double> ortho, Distance near, Distance far) {
    new (self) SizedCamera{{view_from(pose), to_lens(fov, ortho, near, far)}};
}

SizedCamera looking_at(const ArrayLike& eye, const ArrayLike& target, const ArrayLike& up,
                       std::optional<double> fov, std::optional<double> ortho, Distance near,
                       Distance far) {
    return {{look_at(to_vec3(eye, "eye"), to_vec3(target, "target"), to_vec3(up, "up")),
             to_lens(fov, ortho, near, far)}};
}

SizedCamera from_intrinsics(double fx, double fy, double cx, double cy, const SizePair& size,
                            const OptionalArray& pose, const OptionalArray& extrinsics,
                            Distance near, Distance far) {
    require(!pose || !extrinsics, "pose", "given without extrinsics");
    const std::optional<Size> image = to_size(size);
    Perspective lens = lens_from_intrinsics({fx, fy, cx, cy}, *image);
    lens.range = to_perspective_range(near, far);
    const Matrix4 view =
        extrinsics ? view_from_extrinsics(to_affine(*extrinsics, "extrinsics")) : view_from(pose);
    return {{view, lens}, image};
}

SizedCamera from_projection(const ArrayLike& projection, const OptionalArray& pose) {
    return {{view_from(pose), ProjectionMatrix{to_matrix(projection, "projection")}}};
}

SizedCamera moved(const SizedCamera& self, const ArrayLike& pose) {
    return {{view_from(pose), self.camera.lens}, self.size};
}

auto intrinsics(const SizedCamera& self, const std::optional<SizePair>& size) {
    const auto* lens = std::get_if<Perspective>(&self.camera.lens);
    require(lens != nullptr, "the camera", "a perspective one");
    const std::optional<Size> image = size ? to_size(size) : self.size;
    require(image.has_value(), "size", "given for a camera that has none");
    const auto [fx, fy, cx, cy] = intrinsics_of(*lens, *image);
    return to_array<double>(std::vector<double>{fx, 0, cx, 0, fy, cy, 0, 0, 1}, {3, 3});
}

std::optional<SizePair> size_of(const SizedCamera& self) {
    if (!self.size) return std::nullopt;
    return SizePair{self.size->width, self.size->height};
}

/// What a pickle holds: the view, the size, the lens's numbers, and its near and far planes. The
/// count of numbers tells the kind of lens.
using Numbers16 = std::array<double, 16>;
using Pickle =
    std::tuple<Numbers16, std::optional<SizePair>, std::vector<double>, Distance, Distance>;

Pickle pickled(const SizedCamera& self) {
    const auto with = [&](const std::vector<double>& numbers, const DepthRange& range) {
        return Pickle{self.camera.view_from_world.values, size_of(self), numbers, range.near,
                      range.far};
    };
    if (const auto* lens = std::get_if<Perspective>(&self.camera.lens)) {
        return with({lens->fov_y.in_radians(), lens->shift_x, lens->shift_y, lens->stretch_x},
                    lens->range);
    }
    if (const auto* lens = std::get_if<Orthographic>(&self.camera.lens))
        return with({lens->height, lens->min_width}, lens->range);
    const Numbers16& values = std::get<ProjectionMatrix>(self.camera.lens).clip_from_view.values;
    return with({values.begin(), values.end()}, {});
}

Lens unpickled(const std::vector<double>& v, const DepthRange& range) {
    if (v.size() == 4) return Perspective{radians(v[0]), range, v[1], v[2], v[3]};
    if (v.size() == 2) return Orthographic{v[0], range, v[1]};
    require(v.size() == 16, "the pickle", "that of a camera");
    ProjectionMatrix lens;
    std::ranges::copy(v, lens.clip_from_view.values.begin());
    return lens;
}

void restore(SizedCamera* self, const Pickle& state) {
    const auto& [view, size, numbers, near, far] = state;
    new (self) SizedCamera{{Matrix4{view}, unpickled(numbers, {near, far})}, to_size(size)};
}

}  // namespace

Angle to_fov(std::optional<double> fov) {
    if (!fov) return Perspective{}.fov_y;
    require(*fov > 0 && *fov < 180, "fov", "between 0 and 180 degrees");
    return degrees(*fov);
}

void bind_camera(nb::module_& module) {
    const auto none = nb::none();
    const auto pose = "pose"_a = none;
    const auto near = "near"_a = none;
    const auto far = "far"_a = none;
    nb::class_<SizedCamera>(module, "Camera", "Looks down its -Z, with +Y up. It never changes.")
        .def("__init__", create, pose, nb::kw_only(), "fov"_a = none, "ortho"_a = none, near, far,
             "`pose` takes the camera to the world. `fov` is vertical, and `ortho` is a height.")
        .def_static("look_at", looking_at, "eye"_a, "target"_a = nb::make_tuple(0, 0, 0),
                    "up"_a = nb::make_tuple(0, 1, 0), nb::kw_only(), "fov"_a = none,
                    "ortho"_a = none, near, far)
        .def_static("from_intrinsics", from_intrinsics, "fx"_a, "fy"_a, "cx"_a, "cy"_a, "size"_a,
                    nb::kw_only(), pose, "extrinsics"_a = none, near, far,
                    "OpenCV's pinhole. `extrinsics` takes the world to x right, y down, z forward.")
        .def_static("from_projection", from_projection, "projection"_a, pose,
                    "Any matrix whose z/w is 1 at the near plane and 0 at the far one.")
        .def("with_pose", moved, "pose"_a, "The same lens in another place.")
        .def("intrinsics", intrinsics, "size"_a = none, "OpenCV's 3x3 camera matrix.")
        .def_prop_ro(
            "pose",
            [](const SizedCamera& self) { return to_array(inverse(self.camera.view_from_world)); })
        .def_prop_ro("extrinsics",
                     [](const SizedCamera& self) { return to_array(extrinsics_of(self.camera)); })
        .def_prop_ro("size", size_of, "What it was made for, and what `render` then defaults to.")
        .def("__getstate__", pickled)
        .def("__setstate__", restore);
}

}  // namespace rastrum::python
