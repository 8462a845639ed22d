#pragma once

#include <array>

#include "common/stages/transform-inl.hpp"
#include "common/stages/view.hpp"

/// Stage 2: clipping to 0 <= z <= w and the guard band, before the divide.
RASTRUM_LANES_BEGIN

template <class F>
RASTRUM_STAGE MaskOf<F> is_finite(const Vector4<F>& p) {
    const F infinity(__builtin_inff());
    return abs(p.x) < infinity && abs(p.y) < infinity && abs(p.z) < infinity && abs(p.w) < infinity;
}

/// Whether a vertex can be projected as it is. The fused products have the exact sign, so this
/// agrees with the clipper's own test in double.
template <class F>
RASTRUM_STAGE MaskOf<F> needs_no_clipping(const View& view, const Vector4<F>& p) {
    const F zero(0.0F);
    return p.w > zero && p.w < F(__builtin_inff()) && p.z >= zero && p.z <= p.w &&
           fma(F(view.band_x), p.w, -abs(p.x)) >= zero &&
           fma(F(view.band_y), p.w, -abs(p.y)) >= zero;
}

/// One bit for each plane of the visible volume that the point is outside of.
RASTRUM_STAGE int outcode(const Vector4<float>& p) {
    return int{p.z > p.w} | int{p.z < 0} << 1 | int{p.x < -p.w} << 2 | int{p.x > p.w} << 3 |
           int{p.y > p.w} << 4 | int{p.y < -p.w} << 5;
}

/// In the order in which they cut.
enum class ClipPlane : std::uint8_t { near, far, left, right, top, bottom };
inline constexpr int kClipPlanes = 6;

using ClipVertex = Vector4<double>;

RASTRUM_STAGE ClipVertex widen(const Vector4<float>& p) { return {p.x, p.y, p.z, p.w}; }
RASTRUM_STAGE Vector4<float> narrow(const ClipVertex& p) {
    return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z),
            static_cast<float>(p.w)};
}

/// Not negative inside.
RASTRUM_STAGE double distance_to(const View& view, ClipPlane plane, const ClipVertex& p) {
    switch (plane) {
        case ClipPlane::near:
            return p.w - p.z;
        case ClipPlane::far:
            return p.z;
        case ClipPlane::left:
            return view.band_x * p.w + p.x;
        case ClipPlane::right:
            return view.band_x * p.w - p.x;
        case ClipPlane::top:
            return view.band_y * p.w - p.y;
        default:
            return view.band_y * p.w + p.y;
    }
}

/// Always runs from the inside end, so that the triangles on both sides of an edge get the same
/// point, and then puts that point exactly on the plane.
RASTRUM_STAGE ClipVertex intersect(const View& view, ClipPlane plane, const ClipVertex& inside,
                                   const ClipVertex& outside) {
    const double inside_distance = distance_to(view, plane, inside);
    const double t = inside_distance / (inside_distance - distance_to(view, plane, outside));
    ClipVertex p{inside.x + t * (outside.x - inside.x), inside.y + t * (outside.y - inside.y),
                 inside.z + t * (outside.z - inside.z), inside.w + t * (outside.w - inside.w)};
    // At the near plane w is the difference of large numbers, and z is the more exact of the two.
    if (plane == ClipPlane::near) p.w = p.z;
    if (plane == ClipPlane::far) p.z = 0;
    if (plane == ClipPlane::left) p.x = -view.band_x * p.w;
    if (plane == ClipPlane::right) p.x = view.band_x * p.w;
    if (plane == ClipPlane::top) p.y = view.band_y * p.w;
    if (plane == ClipPlane::bottom) p.y = -view.band_y * p.w;
    return p;
}

struct ClipPolygon {
    /// Six planes give at most 9 vertices in exact arithmetic. Rounding can break convexity.
    static constexpr int kCapacity = 16;
    std::array<ClipVertex, kCapacity> vertices;
    int count = 0;

    RASTRUM_STAGE void add(const ClipVertex& vertex) {
        if (count < kCapacity) vertices[count++] = vertex;
    }
};

/// One step of Sutherland and Hodgman's algorithm.
RASTRUM_STAGE void cut(const View& view, ClipPlane plane, const ClipPolygon& polygon,
                       ClipPolygon& result) {
    result.count = 0;
    for (int index = 0; index < polygon.count; ++index) {
        const ClipVertex& from = polygon.vertices[index];
        const ClipVertex& to = polygon.vertices[index + 1 == polygon.count ? 0 : index + 1];
        const double from_distance = distance_to(view, plane, from);
        const double to_distance = distance_to(view, plane, to);
        if (from_distance >= 0) result.add(from);
        if (from_distance > 0 && to_distance < 0) result.add(intersect(view, plane, from, to));
        if (from_distance < 0 && to_distance > 0) result.add(intersect(view, plane, to, from));
    }
}

/// The corners must be finite.
RASTRUM_HOST_DEVICE inline ClipPolygon clip_triangle(const View& view, const ClipCorners& corners) {
    ClipPolygon polygon, scratch;
    for (const Vector4<float>& corner : corners) polygon.add(widen(corner));
    for (int plane = 0; plane < kClipPlanes; plane += 2) {
        cut(view, static_cast<ClipPlane>(plane), polygon, scratch);
        cut(view, static_cast<ClipPlane>(plane + 1), scratch, polygon);
    }
    return polygon;
}

/// Moves the ends of a line, which must be finite, into the volume. False when nothing is left.
RASTRUM_HOST_DEVICE inline bool clip_line(const View& view, Vector4<float>& from,
                                          Vector4<float>& to) {
    ClipVertex a = widen(from), b = widen(to);
    for (int index = 0; index < kClipPlanes; ++index) {
        const auto plane = static_cast<ClipPlane>(index);
        const bool a_outside = distance_to(view, plane, a) < 0;
        const bool b_outside = distance_to(view, plane, b) < 0;
        if (a_outside && b_outside) return false;
        if (a_outside) a = intersect(view, plane, b, a);
        if (b_outside) b = intersect(view, plane, a, b);
    }
    from = narrow(a);
    to = narrow(b);
    return from.w > 0 && to.w > 0;
}

RASTRUM_LANES_END
