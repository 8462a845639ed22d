#include <cmath>

#include <fmt/core.h>

#include <rastrum/error.hpp>
#include <rastrum/math.hpp>

namespace rastrum {
namespace {

void check_window(double left, double right, double bottom, double top) {
    const double area = (right - left) * (top - bottom);
    if (area == 0 || !std::isfinite(area)) {
        throw InputError("the view needs a finite width and height that are not zero");
    }
}

void check_order(double near, double far) {
    if (!std::isfinite(near) || !(near < far)) {
        throw InputError(fmt::format("near ({}) must be less than far ({})", near, far));
    }
}

}  // namespace

Matrix4 perspective(Angle fov_y, double aspect, double near, double far) {
    if (!(fov_y > degrees(0) && fov_y < degrees(180))) {
        throw InputError(fmt::format(
            "the field of view must lie between 0 and 180 degrees, not {:g}", fov_y.in_degrees()));
    }
    if (!(near > 0)) throw InputError(fmt::format("near must be above 0, not {}", near));
    const double top = near * std::tan(fov_y.in_radians() / 2);
    return frustum(-top * aspect, top * aspect, -top, top, near, far);
}

Matrix4 frustum(double left, double right, double bottom, double top, double near, double far) {
    check_window(left, right, bottom, top);
    check_order(near, far);
    if (!(near > 0)) throw InputError(fmt::format("near must be above 0, not {}", near));
    Matrix4 matrix;
    matrix(0, 0) = 2 * near / (right - left);
    matrix(0, 2) = (right + left) / (right - left);
    matrix(1, 1) = 2 * near / (top - bottom);
    matrix(1, 2) = (top + bottom) / (top - bottom);
    matrix(2, 2) = std::isinf(far) ? 0 : near / (far - near);
    matrix(2, 3) = std::isinf(far) ? near : near * far / (far - near);
    matrix(3, 2) = -1;
    matrix(3, 3) = 0;
    return matrix;
}

Matrix4 ortho(double left, double right, double bottom, double top, double near, double far) {
    check_window(left, right, bottom, top);
    check_order(near, far);
    if (std::isinf(far)) throw InputError("an orthographic view needs a finite far plane");
    Matrix4 matrix;
    matrix(0, 0) = 2 / (right - left);
    matrix(0, 3) = -(right + left) / (right - left);
    matrix(1, 1) = 2 / (top - bottom);
    matrix(1, 3) = -(top + bottom) / (top - bottom);
    matrix(2, 2) = 1 / (far - near);
    matrix(2, 3) = far / (far - near);
    return matrix;
}

}  // namespace rastrum
