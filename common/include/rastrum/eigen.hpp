#pragma once

#include <Eigen/Core>

#include <rastrum/math.hpp>

/// Conversions for callers who use Eigen. They are inline because the size and alignment of
/// Eigen's types follow the caller's compiler flags.
namespace rastrum {

inline Eigen::Vector3d to_eigen(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
inline Eigen::Matrix4d to_eigen(const Matrix4& matrix) {
    return Eigen::Map<const Eigen::Matrix4d>(matrix.values.data());
}

inline Vec3 to_vec3(const Eigen::Vector3d& vector) { return {vector.x(), vector.y(), vector.z()}; }
inline Matrix4 to_matrix4(const Eigen::Matrix4d& matrix) {
    Matrix4 result;
    Eigen::Map<Eigen::Matrix4d>(result.values.data()) = matrix;
    return result;
}

}  // namespace rastrum
