#pragma once

#include <array>

#include "common/stages/coverage-inl.hpp"
#include "common/stages/depth-inl.hpp"

/// Stage 4: culling by facing, and the edges and depth plane that scan conversion evaluates.
RASTRUM_LANES_BEGIN

template <class F>
struct ScreenTriangle {
    ScreenVertex<F> v0, v1, v2;
};

template <class F>
struct TriangleSetup {
    std::array<Edge<IntOf<F>>, 3> edges;
    DepthPlane<F> depth;
    SubpixelBox<IntOf<F>> box;
};

template <class I>
RASTRUM_STAGE Edge<I> edge_between(const Subpixel<I>& from, const Subpixel<I>& to) {
    return {from, to.x - from.x, to.y - from.y};
}

/// Negative when the triangle is counter-clockwise as displayed.
template <class W, class F>
RASTRUM_STAGE W doubled_area(const ScreenTriangle<F>& triangle) {
    return side_of<W>(edge_between(triangle.v0.at, triangle.v1.at), triangle.v2.at);
}

/// True also for a triangle with no area.
template <class W>
RASTRUM_STAGE auto is_culled(W area, std::int32_t instance_style) {
    if (!has_any(instance_style, style::kDrawsClockwise)) return area >= W(0);
    if (!has_any(instance_style, style::kDrawsCounterClockwise)) return area <= W(0);
    return area == W(0);
}

template <class F>
RASTRUM_STAGE SubpixelBox<IntOf<F>> box_of(const ScreenTriangle<F>& triangle) {
    const auto &a = triangle.v0.at, &b = triangle.v1.at, &c = triangle.v2.at;
    return {{min(a.x, b.x, c.x), min(a.y, b.y, c.y)}, {max(a.x, b.x, c.x), max(a.y, b.y, c.y)}};
}

template <class I>
RASTRUM_STAGE I extent_of(const SubpixelBox<I>& box) {
    return max(box.high.x - box.low.x, box.high.y - box.low.y);
}

/// Turns an edge round where `reversed`, which is what swapping two vertices would do.
template <class I, class Mask>
RASTRUM_STAGE Edge<I> oriented(const Edge<I>& edge, Mask reversed) {
    return {edge.from, select(reversed, -edge.dx, edge.dx), select(reversed, -edge.dy, edge.dy)};
}

/// `area` is `doubled_area`, which must not be 0, rounded to a float.
template <class F>
RASTRUM_STAGE TriangleSetup<F> set_up(const ScreenTriangle<F>& triangle, F area) {
    const auto &a = triangle.v0.at, &b = triangle.v1.at, &c = triangle.v2.at;
    const MaskOf<F> reversed = area < F(0.0F);
    return {{oriented(edge_between(a, b), reversed), oriented(edge_between(b, c), reversed),
             oriented(edge_between(c, a), reversed)},
            depth_plane(triangle.v0, triangle.v1, triangle.v2, area),
            box_of(triangle)};
}

RASTRUM_LANES_END
