#pragma once

#include <array>

#include <rastrum/math.hpp>

namespace rastrum {

struct Vec2 {
    double x = 0, y = 0;
    friend bool operator==(const Vec2&, const Vec2&) = default;
};

/// A transform of the plane: the top two rows of a 3x3 matrix, column-major as in SVG and
/// gl-matrix. The identity by default.
struct Affine2 {
    std::array<double, 6> values{1, 0, 0, 1, 0, 0};

    constexpr double operator()(int row, int column) const { return values[column * 2 + row]; }
    friend bool operator==(const Affine2&, const Affine2&) = default;
};

/// Acts on x and y, and keeps z.
Matrix4 to_matrix4(const Affine2& transform);
/// What an affine matrix does to the plane z = 0, seen along Z.
Affine2 to_affine2(const Matrix4& matrix);

Affine2 operator*(const Affine2& left, const Affine2& right);
Vec2 transform_point(const Affine2& transform, Vec2 point);

}  // namespace rastrum
