#include <cmath>

#include <fmt/core.h>

#include <rastrum/error.hpp>
#include <rastrum/intrinsics.hpp>

namespace rastrum {

Perspective lens_from_intrinsics(const Intrinsics& intrinsics, Size size) {
    const auto [fx, fy, cx, cy] = intrinsics;
    if (!(fx > 0 && fy > 0)) {
        throw InputError(fmt::format("the focal lengths must be above 0, not {} and {}", fx, fy));
    }
    if (!std::isfinite(fx + fy + cx + cy)) throw InputError("the intrinsics are not finite");
    if (size.width < 1 || size.height < 1) throw InputError("the image has no pixels");
    return {.fov_y = radians(2 * std::atan(size.height / (2 * fy))),
            .shift_x = (cx - (size.width - 1) / 2.0) / size.height,
            .shift_y = (cy - (size.height - 1) / 2.0) / size.height,
            .stretch_x = fx / fy};
}

Intrinsics intrinsics_of(const Perspective& lens, Size size) {
    const double fy = size.height / (2 * std::tan(lens.fov_y.in_radians() / 2));
    return {fy * lens.stretch_x, fy, (size.width - 1) / 2.0 + lens.shift_x * size.height,
            (size.height - 1) / 2.0 + lens.shift_y * size.height};
}

Matrix4 view_from_extrinsics(const Matrix4& extrinsics) {
    return scaling({1, -1, -1}) * extrinsics;
}

// A half turn is its own inverse.
Matrix4 extrinsics_of(const Camera& camera) { return view_from_extrinsics(camera.view_from_world); }

}  // namespace rastrum
