#pragma once

#include "common/stages/arithmetic-inl.hpp"

/// Stage 1: from object space to clip space.
RASTRUM_LANES_BEGIN

/// A matrix by rows.
template <class F>
struct Transform {
    Vector4<F> x, y, z, w;
};

/// `index` is one instance for all lanes, or an instance for each.
template <class F, class Index>
RASTRUM_STAGE Transform<F> fetch_transform(const Instance* instances, Index index) {
    const auto& rows = instances->clip_from_object;
    return {fetch<F>(instances, rows[0], index), fetch<F>(instances, rows[1], index),
            fetch<F>(instances, rows[2], index), fetch<F>(instances, rows[3], index)};
}

template <class F>
RASTRUM_STAGE Transform<F> broadcast(const std::array<Quad<float>, 4>& rows) {
    return {broadcast<F>(rows[0]), broadcast<F>(rows[1]), broadcast<F>(rows[2]),
            broadcast<F>(rows[3])};
}

template <class F>
RASTRUM_STAGE F apply_row(const Vector4<F>& row, const Vector3<F>& point) {
    return fma(row.x, point.x, fma(row.y, point.y, fma(row.z, point.z, row.w)));
}

template <class F>
RASTRUM_STAGE Vector4<F> to_clip(const Transform<F>& clip_from_object, const Vector3<F>& point) {
    return {apply_row(clip_from_object.x, point), apply_row(clip_from_object.y, point),
            apply_row(clip_from_object.z, point), apply_row(clip_from_object.w, point)};
}

/// A list of a cluster's primitives holds their corners, each with its index in the spare byte.
inline constexpr int kIndexShift = 24;

/// The index within its cluster of a primitive's corner 0, 1 or 2.
template <class I>
RASTRUM_STAGE I corner_index(I corners, int corner) {
    return (corners >> (8 * corner)) & (kClusterVertices - 1);
}

RASTRUM_STAGE Vector3<float> position_in(const Cluster& cluster, std::int32_t vertex) {
    return {cluster.x[vertex], cluster.y[vertex], cluster.z[vertex]};
}

using ClipCorners = std::array<Vector4<float>, 3>;

RASTRUM_STAGE ClipCorners transform_primitive(const Transform<float>& clip_from_object,
                                              const Cluster& cluster, std::int32_t primitive) {
    const std::int32_t corners = cluster.corners[primitive];
    return {to_clip(clip_from_object, position_in(cluster, corner_index(corners, 0))),
            to_clip(clip_from_object, position_in(cluster, corner_index(corners, 1))),
            to_clip(clip_from_object, position_in(cluster, corner_index(corners, 2)))};
}

RASTRUM_LANES_END
