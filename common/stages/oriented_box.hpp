#pragma once

#include <array>

#include "common/stages/bounds-inl.hpp"

/// A box turned to lie along a cluster. Most clusters of about a pixel have a sample within their
/// upright bounds and none within this. Like those, it allows for all rounding.
namespace rastrum {

struct OrientedBox {
    Quad<float> center;
    std::array<Quad<float>, 3> reaches;  ///< From the centre to three faces.
};

/// Three unit vectors at right angles.
using Axes = std::array<Vector3<float>, 3>;

/// The last axis is the mean normal of the triangles, where they have one.
RASTRUM_STAGE Axes axes_along(const Cluster& cluster, int primitives) {
    Vector3<float> sum{};
    for (int primitive = 0; primitive < primitives; ++primitive) {
        const auto corner = [&](int index) {
            return position_in(cluster, corner_index(cluster.corners[primitive], index));
        };
        sum = sum + cross(corner(1) - corner(0), corner(2) - corner(0));
    }
    sum = rescale(sum);
    const Vector3<float> normal = dot(sum, sum) > 0.5F ? normalize(sum) : Vector3<float>{0, 0, 1};
    const Vector3<float> apart =
        abs(normal.x) < 0.5F ? Vector3<float>{1, 0, 0} : Vector3<float>{0, 1, 0};
    const Vector3<float> first = normalize(cross(normal, apart));
    return {first, cross(normal, first), normal};
}

/// Along each axis, from the cluster's first vertex. They are halved, so that no offset overflows.
struct HalfExtents {
    Vector3<float> low, high;
};

RASTRUM_STAGE HalfExtents half_extents_of(const Cluster& cluster, const Axes& axes) {
    HalfExtents extents{};
    for (int vertex = 1; vertex < kClusterVertices; ++vertex) {
        const Vector3<float> offset =
            fma(position_in(cluster, vertex), 0.5F, position_in(cluster, 0) * -0.5F);
        const Vector3<float> at{dot(offset, axes[0]), dot(offset, axes[1]), dot(offset, axes[2])};
        const auto [low, high] = extents;
        extents = {{min(at.x, low.x), min(at.y, low.y), min(at.z, low.z)},
                   {max(at.x, high.x), max(at.y, high.y), max(at.z, high.z)}};
    }
    return extents;
}

/// Of a few turns round the normal, the one with the least area.
RASTRUM_STAGE Axes snuggest_turn(const Cluster& cluster, Axes axes) {
    constexpr int kTurns = 6;
    constexpr float kCosine = 0.96592583F, kSine = 0.25881905F;  // Of 90 / kTurns degrees.
    Axes best = axes;
    float least_area = __builtin_inff();
    for (int turn = 0; turn < kTurns; ++turn) {
        const auto [low, high] = half_extents_of(cluster, axes);
        if (const float area = (high.x - low.x) * (high.y - low.y); area < least_area) {
            least_area = area;
            best = axes;
        }
        axes[0] = normalize(fma(axes[0], kCosine, axes[1] * kSine));
        axes[1] = cross(axes[2], axes[0]);
    }
    return best;
}

/// Meaningless where a position is not finite, but such a cluster always needs clipping.
RASTRUM_STAGE OrientedBox fit_box(const Cluster& cluster, int primitives) {
    const Axes axes = snuggest_turn(cluster, axes_along(cluster, primitives));
    const auto [low, high] = half_extents_of(cluster, axes);
    const Vector3<float> middle = low + high, half = high - low;
    // The axes are a few roundings of 2^-24 from square.
    const float slack = fma(half.x + half.y + half.z, 0x1p-16F, kTiny);
    const auto quad = [](const Vector3<float>& v) { return Quad<float>{{v.x, v.y, v.z, 0}}; };
    return {quad(fma(axes[0], middle.x,
                     fma(axes[1], middle.y, fma(axes[2], middle.z, position_in(cluster, 0))))),
            {quad(axes[0] * (half.x + slack)), quad(axes[1] * (half.y + slack)),
             quad(axes[2] * (half.z + slack))}};
}

/// The box in clip space, scaled so that the centre's w is 1. Each vector holds x, y and w.
struct ProjectedBox {
    Vector3<float> center;
    std::array<Vector3<float>, 3> reaches;
    Vector3<float> rounding;  ///< The most that a coordinate can be off by.
    float greatest_w;
};

/// For a cluster that needs no clipping.
RASTRUM_STAGE ProjectedBox project_box(const Transform<float>& clip, const OrientedBox& box) {
    const Vector4<float> center = to_clip(clip, xyz(box.center));
    const float scale = 1 / abs(center.w);
    ProjectedBox projected{.center = Vector3<float>{center.x, center.y, center.w} * scale,
                           .greatest_w = 1};
    ObjectBox<float> around{xyz(box.center), {}};
    RASTRUM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const Vector3<float> reach = xyz(box.reaches[axis]);
        projected.reaches[axis] = Vector3<float>{dot(xyz(clip.x), reach), dot(xyz(clip.y), reach),
                                                 dot(xyz(clip.w), reach)} *
                                  scale;
        projected.greatest_w += abs(projected.reaches[axis].z);
        around.reach = around.reach + abs(reach);
    }
    const Vector3<float> rounding{rounding_of(clip.x, around), rounding_of(clip.y, around),
                                  rounding_of(clip.w, around)};
    constexpr float kSubnormalRounding = 0x1p-145F;
    // Once for the vertices, and once for the box and the test.
    projected.rounding = (rounding + splat(kSubnormalRounding)) * (2 * scale);
    return projected;
}

/// Seen along the ray through the sample, the box is a hexagon. The sample is outside it when it
/// lies beyond a pair of its sides by more than snapping can move a vertex.
RASTRUM_STAGE bool misses(const View& view, const ProjectedBox& box,
                          Subpixel<std::int32_t> sample) {
    const Ndc<float> ray = to_ndc<float>(view, sample);
    const auto from_ray = [&](const Vector3<float>& v) {
        return Ndc<float>{fma(-ray.x, v.z, v.x), fma(-ray.y, v.z, v.y)};
    };
    const Ndc<float> margin{fma(view.ndc_per_subpixel_x, box.greatest_w,
                                fma(abs(ray.x), box.rounding.z, box.rounding.x)),
                            fma(view.ndc_per_subpixel_y, box.greatest_w,
                                fma(abs(ray.y), box.rounding.z, box.rounding.y))};
    const auto beyond = [&, center = from_ray(box.center)](Ndc<float> side, Ndc<float> a,
                                                           Ndc<float> b) {
        const auto across = [&](Ndc<float> v) {
            return abs(difference_of_products(v.x, side.y, v.y, side.x));
        };
        return across(center) > across(a) + across(b) +
                                    fma(margin.x, abs(side.y), fma(margin.y, abs(side.x), kTiny));
    };
    const Ndc<float> a = from_ray(box.reaches[0]), b = from_ray(box.reaches[1]),
                     c = from_ray(box.reaches[2]);
    return beyond(a, b, c) || beyond(b, c, a) || beyond(c, a, b);
}

RASTRUM_STAGE bool misses_all(const View& view, const ProjectedBox& box,
                              const PixelRect<std::int32_t>& pixels) {
    // One flat loop keeps the lanes of a warp together.
    for (int sample = 0, column = pixels.x0, row = pixels.y0; row <= pixels.y1;) {
        if (!misses(view, box, position_in_pixel(column, row, view.sample_offsets[sample])))
            return false;
        if (++sample < view.samples) continue;
        sample = 0;
        row += column == pixels.x1 ? 1 : 0;
        column = column == pixels.x1 ? pixels.x0 : column + 1;
    }
    return true;
}

}  // namespace rastrum
