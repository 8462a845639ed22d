#pragma once

#include "common/stages/setup-inl.hpp"

/// Points, and the lines that are wide or multisampled: each is two triangles on one depth plane.
RASTRUM_LANES_BEGIN

/// Reaches `side` either way from the segment.
template <class F>
struct Band {
    Subpixel<IntOf<F>> from, to, side;
    DepthPlane<F> depth;
};

/// Whether lines follow the diamond-exit rule, and are no bands.
RASTRUM_STAGE bool draws_thin_lines(const View& view, float width) {
    return view.samples == 1 && width <= 1;
}

/// Of a line, or of a triangle in wireframe.
RASTRUM_STAGE int stroked_edges(std::int32_t instance_style) {
    return has_any(instance_style, style::kLines) ? 1 : 3;
}

/// Half of a width or a size, in subpixels.
RASTRUM_STAGE std::int32_t reach_of(float pixels) { return round_to_int(pixels * kHalfPixel); }

/// It has no area where the ends are equal on the screen.
template <class F>
RASTRUM_STAGE Band<F> band_of_line(const ScreenVertex<F>& from, const ScreenVertex<F>& to,
                                   float width) {
    const F dx = to_float(to.at.x - from.at.x), dy = to_float(to.at.y - from.at.y);
    const F scale = F(width * kHalfPixel) / sqrt(max(fma(dx, dx, dy * dy), F(1.0F)));
    return {from.at,
            to.at,
            {round_to_int(-dy * scale), round_to_int(dx * scale)},
            depth_plane(from, to)};
}

template <class F>
RASTRUM_STAGE Band<F> band_of_point(const ScreenVertex<F>& center, float size) {
    using I = IntOf<F>;
    const I reach(reach_of(size));
    return {{center.at.x - reach, center.at.y},
            {center.at.x + reach, center.at.y},
            {I(0), reach},
            {center, F(0.0F), F(0.0F), center.z}};
}

/// The half on the side of `sign`, which is -1 or 1. Its depths are not set.
template <class F>
RASTRUM_STAGE ScreenTriangle<F> half_of(const Band<F>& band, std::int32_t sign) {
    const auto corner = [&](const Subpixel<IntOf<F>>& end, std::int32_t way) {
        return ScreenVertex<F>{{end.x + band.side.x * way, end.y + band.side.y * way}, F(0.0F)};
    };
    return {corner(band.from, -1), corner(band.to, 1),
            corner(sign < 0 ? band.to : band.from, sign)};
}

/// `area` is the half's `doubled_area`.
template <class F>
RASTRUM_STAGE TriangleSetup<F> set_up(const Band<F>& band, const ScreenTriangle<F>& half, F area) {
    TriangleSetup<F> setup = set_up(half, area);
    setup.depth = band.depth;
    return setup;
}

RASTRUM_LANES_END
