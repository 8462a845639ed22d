#pragma once

#include "common/stages/arithmetic-inl.hpp"
#include "common/stages/view.hpp"

/// Stage 3: the divide, the viewport, and snapping to 1/256 pixel.
RASTRUM_LANES_BEGIN

template <class F>
struct ScreenVertex {
    Subpixel<IntOf<F>> at;
    F z;  ///< From +0 to 1.
};

/// Rounds a distance from the image's centre to a whole subpixel inside the guard band.
template <class F>
RASTRUM_STAGE IntOf<F> snap(F subpixels) {
    constexpr auto kLimit = static_cast<float>(kGuardBand * kSubpixelsPerPixel);
    return round_to_int(clamp(subpixels, F(-kLimit), F(kLimit)));
}

template <class F>
RASTRUM_STAGE ScreenVertex<F> to_screen(const View& view, const Vector4<F>& clip) {
    const F inverse_w = F(1.0F) / clip.w;
    // z is divided, not multiplied, so that the near plane is exactly 1.
    return {{snap((clip.x * inverse_w) * view.half_width) + view.width * kHalfPixel,
             IntOf<F>(view.height * kHalfPixel) - snap((clip.y * inverse_w) * view.half_height)},
            saturate(clip.z / clip.w)};
}

template <class I>
RASTRUM_STAGE Subpixel<I> position_in_pixel(I column, I row, Subpixel<std::int32_t> offset) {
    return {(column << kSubpixelBits) + offset.x, (row << kSubpixelBits) + offset.y};
}

template <class I>
RASTRUM_STAGE Subpixel<I> center_of(I column, I row) {
    return position_in_pixel(column, row, {kHalfPixel, kHalfPixel});
}

template <class F>
struct Ndc {
    F x, y;
};

template <class F>
RASTRUM_STAGE Ndc<F> to_ndc(const View& view, const Subpixel<IntOf<F>>& at) {
    return {(to_float(at.x) - view.half_width) * view.ndc_per_subpixel_x,
            (F(view.half_height) - to_float(at.y)) * view.ndc_per_subpixel_y};
}

template <class I>
RASTRUM_STAGE PixelRect<I> intersection(const PixelRect<I>& a, const PixelRect<std::int32_t>& b) {
    return {max(a.x0, I(b.x0)), max(a.y0, I(b.y0)), min(a.x1, I(b.x1)), min(a.y1, I(b.y1))};
}

template <class I>
RASTRUM_STAGE auto is_empty(const PixelRect<I>& rect) {
    return rect.x0 > rect.x1 || rect.y0 > rect.y1;
}

/// From the surface at a point of the view to the eye, of any length.
template <class F>
RASTRUM_STAGE Vector3<F> toward_eye(const View& view, const Ndc<F>& at) {
    return fma(broadcast<F>(view.toward_eye[0]), at.x,
               fma(broadcast<F>(view.toward_eye[1]), at.y, broadcast<F>(view.toward_eye[2])));
}

RASTRUM_LANES_END
