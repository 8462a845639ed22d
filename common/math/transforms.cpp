#include <algorithm>
#include <cmath>

#include <Eigen/Geometry>

#include <rastrum/eigen.hpp>
#include <rastrum/error.hpp>
#include <rastrum/math.hpp>

#include "common/math/affine.hpp"

namespace rastrum {
namespace {

Matrix4 from_linear(const Eigen::Matrix3d& linear) {
    Eigen::Matrix4d matrix = Eigen::Matrix4d::Identity();
    matrix.topLeftCorner<3, 3>() = linear;
    return to_matrix4(matrix);
}

Eigen::Vector3d unit(const Eigen::Vector3d& vector, const char* complaint) {
    const double length = vector.stableNorm();
    if (!(length > 0) || !std::isfinite(length)) throw InputError(complaint);
    return vector / length;
}

/// Pi is not a double, so the sine of a half turn comes out near 1e-16 rather than 0, and that of
/// many turns larger still.
double without_residue(double sine, Angle angle) {
    return std::abs(sine) < 4e-16 * std::clamp(std::abs(angle.in_radians()), 2.5, 1e6) ? 0 : sine;
}

}  // namespace

Matrix4 operator*(const Matrix4& left, const Matrix4& right) {
    return to_matrix4(to_eigen(left) * to_eigen(right));
}

Matrix4 inverse(const Matrix4& matrix) {
    Eigen::Matrix4d result = to_eigen(matrix).inverse();
    if (!result.allFinite()) throw InputError("the matrix has no inverse");
    if (const Eigen::RowVector4d last = to_eigen(matrix).row(3);
        last == Eigen::RowVector4d::UnitW())
        result.row(3) = last;
    return to_matrix4(result);
}

Vec3 transform_direction(const Matrix4& matrix, Vec3 direction) {
    return inline_transform_direction(matrix, direction);
}

Vec3 transform_point(const Matrix4& matrix, Vec3 point) {
    return inline_transform_point(matrix, point);
}

Matrix4 translation(Vec3 offset) {
    return to_matrix4(Eigen::Affine3d(Eigen::Translation3d(to_eigen(offset))).matrix());
}

Matrix4 scaling(Vec3 factors) { return from_linear(to_eigen(factors).asDiagonal()); }

Matrix4 rotation(Angle angle, Vec3 axis) {
    const Eigen::Vector3d k = unit(to_eigen(axis), "the axis of rotation has no direction");
    const double sine = without_residue(std::sin(angle.in_radians()), angle);
    const double cosine = without_residue(std::cos(angle.in_radians()), angle);
    Eigen::Matrix3d cross;
    cross << 0, -k.z(), k.y(), k.z(), 0, -k.x(), -k.y(), k.x(), 0;
    // Rodrigues' formula, in the form that leaves a coordinate axis exactly in place.
    const Eigen::Matrix3d along = k * k.transpose();
    return from_linear(along + cosine * (Eigen::Matrix3d::Identity() - along) + sine * cross);
}

Matrix4 rotation(Quaternion orientation) {
    const Eigen::Quaterniond turn(orientation.w, orientation.x, orientation.y, orientation.z);
    if (!(turn.norm() > 0)) throw InputError("the quaternion has no length");
    return from_linear(turn.normalized().toRotationMatrix());
}

Matrix4 look_at(Vec3 eye, Vec3 target, Vec3 up) {
    const Eigen::Vector3d back =
        unit(to_eigen(eye - target), "look-at has no direction: the eye is at the target");
    const Eigen::Vector3d side =
        unit(to_eigen(up), "look-at has no direction: up is zero").cross(back);
    // Below this sine, rounding alone would decide how the picture is rolled.
    constexpr double kLeastSine = 1e-12;
    if (side.norm() < kLeastSine) {
        throw InputError("look-at has no direction: up lies along the line of sight");
    }
    Eigen::Matrix3d axes;
    axes.row(0) = side.normalized();
    axes.row(1) = back.cross(side.normalized());
    axes.row(2) = back;
    return from_linear(axes) * translation(eye * -1);
}

Box merged(const Box& a, const Box& b) { return inline_merged(a, b); }

Box transform_box(const Matrix4& matrix, const Box& box) {
    if (box.empty()) return box;
    const Vec3 center = transform_point(matrix, box.center());
    const Vec3 reach = to_vec3(to_eigen(matrix).topLeftCorner<3, 3>().cwiseAbs() *
                               to_eigen((box.max - box.min) * 0.5));
    return {center - reach, center + reach};
}

}  // namespace rastrum
