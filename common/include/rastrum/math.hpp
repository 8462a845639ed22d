#pragma once

#include <array>
#include <numbers>

/// Right-handed coordinates and column vectors: in `a * b`, `b` acts first.
namespace rastrum {

/// A point or a direction on the host, where everything is composed in double.
struct Vec3 {
    double x = 0, y = 0, z = 0;
    friend bool operator==(const Vec3&, const Vec3&) = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }

constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Vertex attributes, as meshes store them.
using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;

/// Made by `degrees` or `radians`, so that a bare number is never taken for an angle.
class Angle {
public:
    constexpr Angle() = default;
    constexpr double in_radians() const { return radians_; }
    constexpr double in_degrees() const { return radians_ * (180 / std::numbers::pi); }
    friend constexpr Angle radians(double value);
    friend constexpr auto operator<=>(const Angle&, const Angle&) = default;

private:
    double radians_ = 0;
};

constexpr Angle radians(double value) {
    Angle angle;
    angle.radians_ = value;
    return angle;
}
constexpr Angle degrees(double value) { return radians(value * (std::numbers::pi / 180)); }

struct Quaternion {
    double x = 0, y = 0, z = 0, w = 1;
};

/// Column-major, as in glTF and OpenGL. The identity by default.
struct Matrix4 {
    std::array<double, 16> values{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    constexpr double& operator()(int row, int column) { return values[column * 4 + row]; }
    constexpr double operator()(int row, int column) const { return values[column * 4 + row]; }
    friend bool operator==(const Matrix4&, const Matrix4&) = default;
};

Matrix4 operator*(const Matrix4& left, const Matrix4& right);
/// That of an affine matrix is exactly affine. Throws InputError for a singular matrix.
Matrix4 inverse(const Matrix4& matrix);
/// Both take the matrix to be affine.
Vec3 transform_point(const Matrix4& matrix, Vec3 point);
Vec3 transform_direction(const Matrix4& matrix, Vec3 direction);

Matrix4 translation(Vec3 offset);
Matrix4 scaling(Vec3 factors);
/// Counter-clockwise as seen from the tip of `axis`. Whole quarter turns are exact.
/// Throws InputError for an axis or a quaternion of zero length.
Matrix4 rotation(Angle angle, Vec3 axis);
Matrix4 rotation(Quaternion orientation);

/// The view-from-world matrix of an eye that looks down its own -Z at `target`. Throws InputError
/// when the eye is at the target, or `up` lies along the line of sight.
Matrix4 look_at(Vec3 eye, Vec3 target, Vec3 up);

/// Clip-from-view matrices, with OpenGL's arguments but reversed depth: z/w is 1 at `near` and 0
/// at `far`. `far` may be infinite for the first two. They throw InputError for an empty volume.
Matrix4 perspective(Angle fov_y, double aspect, double near, double far);
Matrix4 frustum(double left, double right, double bottom, double top, double near, double far);
Matrix4 ortho(double left, double right, double bottom, double top, double near, double far);

/// An axis-aligned box, empty by default.
struct Box {
    Vec3 min{1, 1, 1}, max{-1, -1, -1};

    constexpr bool empty() const { return min.x > max.x; }
    constexpr Vec3 center() const { return (min + max) * 0.5; }
    /// Bits 0, 1 and 2 of `index` choose the upper x, y and z.
    constexpr Vec3 corner(int index) const {
        return {index & 1 ? max.x : min.x, index & 2 ? max.y : min.y, index & 4 ? max.z : min.z};
    }
};

Box merged(const Box& a, const Box& b);
/// The box around an affine image of `box`.
Box transform_box(const Matrix4& matrix, const Box& box);

}  // namespace rastrum
