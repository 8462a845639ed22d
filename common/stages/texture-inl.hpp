#pragma once

#include "common/stages/interpolate-inl.hpp"

/// Stage 8: texture filtering, in linear light and in 15-bit integers.
RASTRUM_LANES_BEGIN

template <class F>
struct TexCoord {
    Varying<F> u, v;
};

/// Two channels a word.
template <class I>
struct PackedTexel {
    I red_green, blue_alpha;
};

template <class I>
RASTRUM_STAGE PackedTexel<I> lerp(const PackedTexel<I>& a, const PackedTexel<I>& b, I weight) {
    return {lerp_halves(a.red_green, b.red_green, weight),
            lerp_halves(a.blue_alpha, b.blue_alpha, weight)};
}

template <class F>
RASTRUM_STAGE IntOf<F> weight_of(F fraction) {
    return round_to_int(fraction * static_cast<float>(kTexelOne));
}

template <class F>
RASTRUM_STAGE TexCoord<F> transformed(const std::array<float, 6>& m, const TexCoord<F>& at) {
    const auto row = [&](float a, float b, float offset) {
        return Varying<F>{fma(at.u.value, F(a), fma(at.v.value, F(b), F(offset))),
                          fma(at.u.per_x, F(a), at.v.per_x * b),
                          fma(at.u.per_y, F(a), at.v.per_y * b)};
    };
    return {row(m[0], m[1], m[2]), row(m[3], m[4], m[5])};
}

/// Brings a coordinate into 0 to 1. One that is not finite gives 0.
template <class F>
RASTRUM_STAGE F wrap(F coordinate, Wrap mode) {
    if (mode == Wrap::repeat) return max(coordinate - floor(coordinate), F(0.0F));
    if (mode == Wrap::clamp) return saturate(coordinate);
    const F half = coordinate * 0.5F;
    return max(F(1.0F) - abs(fma(half - floor(half), F(2.0F), F(-1.0F))), F(0.0F));
}

/// log2 of the longer of the two gradients, in texels a pixel. Negative under magnification.
template <class F>
RASTRUM_STAGE F level_of_detail(const TextureRecord& texture, const TexCoord<F>& at) {
    const auto squared_length = [&](F u, F v) {
        const F x = u * to_float(texture.width), y = v * to_float(texture.height);
        return fma(x, x, y * y);
    };
    const F longer =
        max(squared_length(at.u.per_x, at.v.per_x), squared_length(at.u.per_y, at.v.per_y));
    return log2(max(longer, F(kTiny))) * 0.5F;
}

/// The first of two neighbouring texels, from -1, and the weight of the second.
template <class I>
struct Tap {
    I index, weight;
};

template <class F>
RASTRUM_STAGE Tap<IntOf<F>> tap_at(F coordinate, IntOf<F> size, MaskOf<F> nearest) {
    using I = IntOf<F>;
    // Texel centres are at half-integers.
    const F position = fma(coordinate, to_float(size), select(nearest, F(0.0F), F(-0.5F)));
    const F whole = floor(position);
    return {min(round_to_int(whole), size - 1), select(nearest, I(0), weight_of(position - whole))};
}

template <class F>
RASTRUM_STAGE PackedTexel<IntOf<F>> sample_level(const TextureRecord& texture, F u, F v,
                                                 IntOf<F> level, MaskOf<F> nearest) {
    using I = IntOf<F>;
    const I width = max(I(texture.width) >> level, I(1));
    const Tap<I> x = tap_at(u, width, nearest);
    const Tap<I> y = tap_at(v, max(I(texture.height) >> level, I(1)), nearest);
    const I pitch = width + 2;
    const I first = lookup(texture.level_start, level) + y.index * pitch + x.index;
    const Vector4<I> top = fetch_pair(texture.texels, first);
    const Vector4<I> bottom = fetch_pair(texture.texels, first + pitch);
    return lerp(lerp<I>({top.x, top.y}, {top.z, top.w}, x.weight),
                lerp<I>({bottom.x, bottom.y}, {bottom.z, bottom.w}, x.weight), y.weight);
}

/// Linear RGBA from 0 to 1.
template <class F>
RASTRUM_STAGE Vector4<F> sample_texture(const TextureRecord& texture, const Sampler& sampler,
                                        const TexCoord<F>& at) {
    using I = IntOf<F>;
    const F u = wrap(at.u.value, sampler.wrap_u), v = wrap(at.v.value, sampler.wrap_v);
    const F detail = level_of_detail(texture, at);
    const MaskOf<F> nearest =
        select(detail > F(0.0F), I(std::int32_t{sampler.minify == Filter::nearest}),
               I(std::int32_t{sampler.magnify == Filter::nearest})) != I(0);

    const std::int32_t last_level = sampler.mip == MipFilter::none ? 0 : texture.levels - 1;
    F level = clamp(detail, F(0.0F), F(to_float(last_level)));
    if (sampler.mip == MipFilter::nearest) level = floor(level + 0.5F);
    const F finer = floor(level);
    const I blend = weight_of(level - finer);

    PackedTexel<I> texel = sample_level(texture, u, v, round_to_int(finer), nearest);
    if (any(blend != I(0))) {
        const I coarser = min(round_to_int(finer) + 1, I(last_level));
        texel = lerp(texel, sample_level(texture, u, v, coarser, nearest), blend);
    }
    return Vector4<F>{to_float(texel.red_green & 0xFFFF), to_float(texel.red_green >> 16),
                      to_float(texel.blue_alpha & 0xFFFF), to_float(texel.blue_alpha >> 16)} *
           F(1.0F / kTexelOne);
}

RASTRUM_LANES_END
