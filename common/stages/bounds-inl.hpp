#pragma once

#include "common/stages/coverage-inl.hpp"
#include "common/stages/transform-inl.hpp"

/// Where a box of geometry can fall on the screen. Every answer allows for the rounding of the
/// transform and for snapping, so that culling by it never changes a bit.
RASTRUM_LANES_BEGIN

template <class F>
struct ObjectBox {
    Vector3<F> center, reach;
};

template <class F, class Item, class Index>
RASTRUM_STAGE ObjectBox<F> fetch_box(const Item* items, const Bounds& field, Index index) {
    return {xyz(fetch<F>(items, field.center, index)), xyz(fetch<F>(items, field.reach, index))};
}

template <class F>
struct ScreenBounds {
    PixelRect<IntOf<F>> pixels;  ///< Within the window; empty when nothing can be drawn there.
    F nearest;                   ///< No fragment has a greater depth.
    MaskOf<F> unclipped;         ///< No vertex needs clipping.
};

/// Bounds the rounding of one clip coordinate. A vertex takes 3 roundings of 2^-24 and a corner of
/// the box about 8; 16 also covers the divide.
template <class F>
RASTRUM_STAGE F rounding_of(const Vector4<F>& row, const ObjectBox<F>& box) {
    return (dot(abs(xyz(row)), abs(box.center) + box.reach) + abs(row.w)) * 0x1p-20F;
}

/// Whether `row - slope * w`, times `sign`, is negative all over the box.
template <class F>
RASTRUM_STAGE MaskOf<F> beyond_plane(const Vector4<F>& row, const Vector4<F>& w, float slope,
                                     float sign, const ObjectBox<F>& box) {
    const Vector4<F> plane = fma(w, F(-slope), row) * F(sign);
    const F rounding = fma(rounding_of(w, box), F(abs(slope)), rounding_of(row, box));
    return apply_row(plane, box.center) + dot(abs(xyz(plane)), box.reach) + rounding < F(0.0F);
}

/// The test for a box that reaches behind the eye, and so has no rectangle on the screen.
template <class F>
RASTRUM_STAGE MaskOf<F> outside_frustum(const View& view, const Transform<F>& clip,
                                        const ObjectBox<F>& box,
                                        const PixelRect<std::int32_t>& window) {
    const std::int32_t margin = round_to_int((view.bounds_margin + 1) * kSubpixelsPerPixel);
    const auto top_left =
        to_ndc<float>(view, position_in_pixel(window.x0, window.y0, {-margin, -margin}));
    const auto bottom_right =
        to_ndc<float>(view, position_in_pixel(window.x1 + 1, window.y1 + 1, {margin, margin}));
    return beyond_plane(clip.z, clip.w, 1, -1, box) ||
           beyond_plane(clip.x, clip.w, top_left.x, 1, box) ||
           beyond_plane(clip.x, clip.w, bottom_right.x, -1, box) ||
           beyond_plane(clip.y, clip.w, bottom_right.y, 1, box) ||
           beyond_plane(clip.y, clip.w, top_left.y, -1, box);
}

template <class F>
struct NdcBox {
    Vector3<F> low, high;
    MaskOf<F> valid;  ///< The box is wholly in front of the eye.
};

template <class F>
RASTRUM_STAGE NdcBox<F> project_corners(const Transform<F>& clip, const ObjectBox<F>& box) {
    const Vector4<F> center = to_clip(clip, box.center);
    const auto x = Vector4<F>{clip.x.x, clip.y.x, clip.z.x, clip.w.x} * box.reach.x;
    const auto y = Vector4<F>{clip.x.y, clip.y.y, clip.z.y, clip.w.y} * box.reach.y;
    const auto z = Vector4<F>{clip.x.z, clip.y.z, clip.z.z, clip.w.z} * box.reach.z;
    const F infinity(__builtin_inff());
    Vector3<F> low{infinity, infinity, infinity}, high{-infinity, -infinity, -infinity};
    RASTRUM_UNROLL
    for (int index = 0; index < 8; ++index) {
        const auto sign = [&](int bit) { return F((index & bit) != 0 ? 1.0F : -1.0F); };
        const Vector4<F> corner = fma(x, sign(1), fma(y, sign(2), fma(z, sign(4), center)));
        const Vector3<F> ndc = xyz(corner) * (F(1.0F) / corner.w);
        low = {min(ndc.x, low.x), min(ndc.y, low.y), min(ndc.z, low.z)};
        high = {max(ndc.x, high.x), max(ndc.y, high.y), max(ndc.z, high.z)};
    }

    const F w_rounding = rounding_of(clip.w, box);
    const F least_w = center.w - abs(x.w) - abs(y.w) - abs(z.w) - w_rounding;
    const Vector3<F> rounding{rounding_of(clip.x, box), rounding_of(clip.y, box),
                              rounding_of(clip.z, box)};
    const Vector3<F> farthest{max(-low.x, high.x), max(-low.y, high.y), max(-low.z, high.z)};
    const Vector3<F> margin = fma(farthest, w_rounding, rounding) * (F(1.0F) / least_w);
    // The second test fails for a box or a matrix that is not finite.
    const MaskOf<F> valid = least_w > w_rounding && abs(margin.x + margin.y + margin.z) < infinity;
    return {low - margin, high + margin, valid};
}

template <class F>
RASTRUM_STAGE ScreenBounds<F> project_bounds(const View& view, const Transform<F>& clip,
                                             const ObjectBox<F>& box,
                                             const PixelRect<std::int32_t>& window) {
    using I = IntOf<F>;
    const auto [low, high, valid] = project_corners(clip, box);
    const std::int32_t margin = round_to_int(view.bounds_margin * kSubpixelsPerPixel);
    const auto snapped = [&](F ndc, float half, float fallback) {
        return snap(select(valid, ndc, F(fallback)) * half) + round_to_int(half);
    };
    const SubpixelBox<I> subpixels{{snapped(low.x, view.half_width, -1) - margin,
                                    snapped(-high.y, view.half_height, -1) - margin},
                                   {snapped(high.x, view.half_width, 1) + margin,
                                    snapped(-low.y, view.half_height, 1) + margin}};
    PixelRect<I> pixels = intersection(pixels_of_any_sample(view, subpixels), window);

    MaskOf<F> culled = valid && (high.z < F(0.0F) || low.z > F(1.0F));
    if (!all(valid)) culled = culled || (!valid && outside_frustum(view, clip, box, window));
    pixels.x1 = select(culled, I(-1), pixels.x1);
    return {pixels, select(valid, saturate(high.z), F(1.0F)),
            valid && low.z >= F(0.0F) && high.z <= F(1.0F) &&
                max(-low.x, high.x) < F(view.band_x) && max(-low.y, high.y) < F(view.band_y)};
}

RASTRUM_LANES_END
