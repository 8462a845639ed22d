#pragma once

#include <algorithm>

#include <rastrum/math.hpp>

/// `transform_direction`, `transform_point` and `merged` for hot loops. The public header cannot
/// have them inline, since a caller's flags might fuse their arithmetic.
namespace rastrum {

inline Vec3 inline_transform_direction(const Matrix4& m, Vec3 v) {
    const auto row = [&](int r) { return m(r, 0) * v.x + (m(r, 1) * v.y + m(r, 2) * v.z); };
    return {row(0), row(1), row(2)};
}

inline Vec3 inline_transform_point(const Matrix4& m, Vec3 point) {
    return inline_transform_direction(m, point) + Vec3{m(0, 3), m(1, 3), m(2, 3)};
}

inline Box inline_merged(const Box& a, const Box& b) {
    if (a.empty()) return b;
    if (b.empty()) return a;
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

}  // namespace rastrum
