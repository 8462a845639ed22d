#include <rastrum/affine2.hpp>

namespace rastrum {

Matrix4 to_matrix4(const Affine2& transform) {
    const auto [a, b, c, d, x, y] = transform.values;
    return {{a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, x, y, 0, 1}};
}

Affine2 to_affine2(const Matrix4& matrix) {
    return {{matrix(0, 0), matrix(1, 0), matrix(0, 1), matrix(1, 1), matrix(0, 3), matrix(1, 3)}};
}

// Going through Matrix4 gives a flat hierarchy the same bits in two dimensions as in three.
Affine2 operator*(const Affine2& left, const Affine2& right) {
    return to_affine2(to_matrix4(left) * to_matrix4(right));
}

Vec2 transform_point(const Affine2& transform, Vec2 point) {
    const Vec3 moved = transform_point(to_matrix4(transform), {point.x, point.y, 0});
    return {moved.x, moved.y};
}

}  // namespace rastrum
