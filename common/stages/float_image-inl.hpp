#pragma once

#include "common/stages/viewport-inl.hpp"

RASTRUM_LANES_BEGIN

/// Bilinear, clamped at the edges. v runs down.
template <class F>
RASTRUM_LARGE_STAGE Vector4<F> sample_level(const FloatImage& image, F u, F v, IntOf<F> level) {
    using I = IntOf<F>;
    const I width = lookup(image.width, level), height = lookup(image.height, level);
    const auto position = [&](F coordinate, I size) {
        const F last = to_float(size - 1);
        return clamp(fma(coordinate, last + 2 * image.inset, F(-image.inset)), F(0.0F), last);
    };
    const F x = position(u, width), y = position(v, height);
    const I left = round_to_int(floor(x)), top = round_to_int(floor(y));
    const auto row = [&](I index) {
        const I first = lookup(image.start, level) + index * width;
        return mix(fetch<F>(image.texels, *image.texels, first + left),
                   fetch<F>(image.texels, *image.texels, first + min(left + 1, width - 1)),
                   x - floor(x));
    };
    return mix(row(top), row(min(top + 1, height - 1)), y - floor(y));
}

/// Blends the two levels round `level`.
template <class F>
RASTRUM_STAGE Vector4<F> sample_image(const FloatImage& image, F u, F v, F level) {
    const F bounded = clamp(level, F(0.0F), F(to_float(image.levels - 1)));
    const IntOf<F> finer = round_to_int(floor(bounded));
    const Vector4<F> color = sample_level(image, u, v, finer);
    const MaskOf<F> between = bounded > floor(bounded);
    if (!any(between)) return color;
    const Vector4<F> coarser =
        sample_level(image, u, v, min(finer + 1, IntOf<F>(image.levels - 1)));
    return select(between, mix(color, coarser, bounded - floor(bounded)), color);
}

/// For an image that spans the view.
template <class F>
RASTRUM_STAGE Vector4<F> sample_view(const FloatImage& image, const Ndc<F>& at, F level) {
    return sample_image(image, fma(at.x, F(0.5F), F(0.5F)), fma(at.y, F(-0.5F), F(0.5F)), level);
}

RASTRUM_LANES_END
