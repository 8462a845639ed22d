#pragma once

#include <array>
#include <span>

#include "common/stages/viewport-inl.hpp"

/// Stage 5: which samples a triangle covers, decided exactly in integers.
RASTRUM_LANES_BEGIN

/// Edge values of a triangle no larger than this, in subpixels, fit 32 bits at every sample within
/// 16 pixels of its box: each is a difference of two products below 2^30.
inline constexpr std::int32_t kCompactExtent = 112 * kSubpixelsPerPixel;

/// The interior lies to the right of the direction (dx, dy), with y down.
template <class I>
struct Edge {
    Subpixel<I> from;
    I dx, dy;
};

/// Twice the area of the triangle that `p` makes with the edge. Coordinates are below 2^25, so
/// 64 bits always hold it; W may be 32 bits for a compact triangle.
template <class W, class I>
RASTRUM_STAGE W side_of(const Edge<I>& edge, const Subpixel<I>& p) {
    return W(edge.dx) * W(p.y - edge.from.y) - W(edge.dy) * W(p.x - edge.from.x);
}

/// Not negative where the edge accepts `p`. A sample exactly on it belongs to a top or a left edge
/// alone, so that two triangles that share it never both cover the sample.
template <class W, class I>
RASTRUM_STAGE W edge_value(const Edge<I>& edge, const Subpixel<I>& p) {
    const auto top_or_left = edge.dy < I(0) || (edge.dy == I(0) && edge.dx > I(0));
    return side_of<W>(edge, p) + W(select(top_or_left, I(0), I(-1)));
}

template <class W, class I>
RASTRUM_STAGE auto covers(const std::array<Edge<I>, 3>& edges, const Subpixel<I>& p) {
    return (edge_value<W>(edges[0], p) | edge_value<W>(edges[1], p) | edge_value<W>(edges[2], p)) >=
           W(0);
}

template <class I>
struct SubpixelBox {
    Subpixel<I> low, high;
};

/// The pixels in which a position between offsets `least` and `greatest` lies inside the box.
template <class I>
RASTRUM_STAGE PixelRect<I> pixels_within(const SubpixelBox<I>& box, Subpixel<std::int32_t> least,
                                         Subpixel<std::int32_t> greatest) {
    constexpr std::int32_t kRoundUp = kSubpixelsPerPixel - 1;
    return {(box.low.x + (kRoundUp - greatest.x)) >> kSubpixelBits,
            (box.low.y + (kRoundUp - greatest.y)) >> kSubpixelBits,
            (box.high.x - least.x) >> kSubpixelBits, (box.high.y - least.y) >> kSubpixelBits};
}

/// The pixels whose sample number `sample` lies inside the box.
template <class I>
RASTRUM_STAGE PixelRect<I> pixels_of_sample(const View& view, const SubpixelBox<I>& box,
                                            int sample) {
    return pixels_within(box, view.sample_offsets[sample], view.sample_offsets[sample]);
}

/// The pixels that may have a sample inside the box.
template <class I>
RASTRUM_STAGE PixelRect<I> pixels_of_any_sample(const View& view, const SubpixelBox<I>& box) {
    return pixels_within(box, {view.least_offset, view.least_offset},
                         {view.greatest_offset, view.greatest_offset});
}

RASTRUM_STAGE std::span<const Subpixel<std::int32_t>> offsets_of(const View& view, int samples) {
    return {view.sample_offsets.data(), static_cast<std::size_t>(samples)};
}

/// The side of the smallest square of pixels that holds, for each sample index in turn, all such
/// samples of the window that are inside the box. 0 when there are none.
template <class I>
RASTRUM_STAGE I sample_span(std::span<const Subpixel<std::int32_t>> offsets,
                            const SubpixelBox<I>& box, const PixelRect<std::int32_t>& window) {
    I span(0);
    for (const Subpixel<std::int32_t>& offset : offsets) {
        const PixelRect<I> pixels = intersection(pixels_within(box, offset, offset), window);
        const I across = pixels.x1 - pixels.x0, down = pixels.y1 - pixels.y0;
        span = max(span, select((across | down) < I(0), I(0), max(across, down) + 1));
    }
    return span;
}

/// Samples lie on evenly spaced columns and rows. This numbers the gaps between them, each with
/// the line that ends it, and counts all beyond the window as one. A triangle whose vertices share
/// a gap covers nothing: a sample on the right or the bottom of its box is never its own.
RASTRUM_STAGE Subpixel<std::int32_t> sample_gap(const View& view, Subpixel<std::int32_t> at,
                                                const PixelRect<std::int32_t>& window) {
    const auto gap = [&](std::int32_t position, std::int32_t first, std::int32_t last) {
        const std::int32_t inside =
            clamp(position, first << kSubpixelBits, (last + 1) << kSubpixelBits);
        return ((inside - view.least_offset - 1) * view.samples) >> kSubpixelBits;
    };
    return {gap(at.x, window.x0, window.x1), gap(at.y, window.y0, window.y1)};
}

RASTRUM_LANES_END
