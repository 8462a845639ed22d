#pragma once

#include "common/stages/arithmetic-inl.hpp"
#include "common/stages/view.hpp"

/// Stage 11: from linear light to 8-bit codes.
RASTRUM_LANES_BEGIN

/// 255 times the sRGB encoding of a value from 0 to 1, within 0.04, so every code round-trips.
template <class F>
RASTRUM_STAGE F srgb_code(F linear) {
    // The minimax fit of the curved part, in the square root of its argument.
    const F curved = polynomial(sqrt(linear), -10.769342F, 401.697774F, -484.390184F, 994.171149F,
                                -1275.90614F, 871.832625F, -241.673821F);
    return select(linear <= F(0.0031308F), linear * (12.92F * 255), curved);
}

template <class F>
RASTRUM_STAGE IntOf<F> encode_channel(F linear, Encoding encoding) {
    const F unit = saturate(linear);
    return round_to_int(
        floor((encoding == Encoding::srgb ? srgb_code(unit) : unit * 255.0F) + 0.5F));
}

/// With an opaque background, every pixel is opaque.
template <class F>
RASTRUM_STAGE Vector4<F> with_straight_alpha(const View& view, const Vector4<F>& premultiplied) {
    const bool opaque = view.background.w == 1;
    const Vector3<F> color = opaque
                                 ? xyz(premultiplied)
                                 : xyz(premultiplied) * (F(1.0F) / max(premultiplied.w, F(kTiny)));
    return {color.x, color.y, color.z, opaque ? F(1.0F) : premultiplied.w};
}

/// The bytes of an `Rgba8` in one little-endian word.
template <class F>
RASTRUM_STAGE IntOf<F> encode(const View& view, const Vector4<F>& premultiplied) {
    const Vector4<F> color = with_straight_alpha(view, premultiplied);
    const IntOf<F> alpha =
        view.background.w == 1 ? IntOf<F>(255) : encode_channel(color.w, Encoding::linear);
    return encode_channel(color.x, view.encoding) | encode_channel(color.y, view.encoding) << 8 |
           encode_channel(color.z, view.encoding) << 16 | alpha << 24;
}

RASTRUM_LANES_END
