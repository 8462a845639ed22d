#pragma once

#include "common/stages/key.hpp"
#include "common/stages/viewport-inl.hpp"

/// Stage 6: depth, which is linear on the screen.
RASTRUM_LANES_BEGIN

/// Anchored at the vertex of least depth, where floats are finest.
template <class F>
struct DepthPlane {
    ScreenVertex<F> anchor;
    F per_x, per_y;  ///< The change for one subpixel.
    F greatest;
};

template <class F>
RASTRUM_STAGE ScreenVertex<F> select(MaskOf<F> mask, const ScreenVertex<F>& a,
                                     const ScreenVertex<F>& b) {
    return {{select(mask, a.at.x, b.at.x), select(mask, a.at.y, b.at.y)}, select(mask, a.z, b.z)};
}

/// `doubled_area` is that of (v0, v1, v2), with its sign, and not 0.
template <class F>
RASTRUM_STAGE DepthPlane<F> depth_plane(const ScreenVertex<F>& v0, const ScreenVertex<F>& v1,
                                        const ScreenVertex<F>& v2, F doubled_area) {
    // Rotates the vertices, which keeps the area, until the least depth comes first.
    const MaskOf<F> third = v2.z < min(v0.z, v1.z);
    const MaskOf<F> second = v1.z < v0.z;
    const ScreenVertex<F> a = select(third, v2, select(second, v1, v0));
    const ScreenVertex<F> b = select(third, v0, select(second, v2, v1));
    const ScreenVertex<F> c = select(third, v1, select(second, v0, v2));

    const F bx = to_float(b.at.x - a.at.x), by = to_float(b.at.y - a.at.y), bz = b.z - a.z;
    const F cx = to_float(c.at.x - a.at.x), cy = to_float(c.at.y - a.at.y), cz = c.z - a.z;
    const F inverse_area = F(1.0F) / doubled_area;
    return {a, difference_of_products(bz, cy, cz, by) * inverse_area,
            difference_of_products(cz, bx, bz, cx) * inverse_area, max(b.z, c.z)};
}

/// The plane of a line: level across it. The ends must differ on the screen.
template <class F>
RASTRUM_STAGE DepthPlane<F> depth_plane(const ScreenVertex<F>& from, const ScreenVertex<F>& to) {
    const F dx = to_float(to.at.x - from.at.x), dy = to_float(to.at.y - from.at.y);
    const F slope = (to.z - from.z) / fma(dx, dx, dy * dy);
    return {select(to.z < from.z, to, from), slope * dx, slope * dy, max(from.z, to.z)};
}

/// A closed formula, never a running sum, so that it cannot depend on tiles or lanes.
template <class F>
RASTRUM_STAGE F depth_at(const DepthPlane<F>& plane, const Subpixel<IntOf<F>>& sample) {
    const ScreenVertex<F>& anchor = plane.anchor;
    const F z = fma(plane.per_x, to_float(sample.x - anchor.at.x),
                    fma(plane.per_y, to_float(sample.y - anchor.at.y), anchor.z));
    return clamp(z, anchor.z, plane.greatest);
}

RASTRUM_LANES_END
