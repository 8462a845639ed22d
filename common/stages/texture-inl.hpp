#pragma once

#include "common/stages/interpolate-inl.hpp"
#include "common/stages/texels-inl.hpp"

/// Stage 8: texture filtering, in linear light and in 15-bit integers.
RASTRUM_LANES_BEGIN

template <class F>
struct TexCoord {
    Varying<F> u, v;
};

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

template <class F>
RASTRUM_STAGE F squared_texels(const TextureRecord& texture, F u, F v) {
    const F x = u * to_float(texture.width), y = v * to_float(texture.height);
    return fma(x, x, y * y);
}

/// log2 of the longer of the two gradients, in texels a pixel. Negative under magnification.
template <class F>
RASTRUM_STAGE F level_of_detail(const TextureRecord& texture, const TexCoord<F>& at) {
    const F longer = max(squared_texels(texture, at.u.per_x, at.v.per_x),
                         squared_texels(texture, at.u.per_y, at.v.per_y));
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

/// The four texels of one level that a sample blends.
template <class I>
struct Footprint {
    I top, bottom;  ///< The index of the left texel in each row.
    I across, down;
};

template <class I>
struct MipLevel {
    I start, width, height;
    I to_next_blocks;  ///< About how far the texels of the next row of blocks are, in memory.
};

/// What the samples of one pixel share.
template <class F>
struct MipChoice {
    MipLevel<IntOf<F>> finer, coarser;  ///< The second only where `blends`.
    IntOf<F> blend;
    MaskOf<F> nearest;
    bool blends;
};

template <class F>
RASTRUM_STAGE MipLevel<IntOf<F>> mip_level(const TextureRecord& texture, IntOf<F> index,
                                           const TexCoord<F>& at) {
    using I = IntOf<F>;
    MipLevel<I> level{lookup(texture.level_start, index), max(I(texture.width) >> index, I(1)),
                      max(I(texture.height) >> index, I(1)), I(0)};
    if constexpr (!std::same_as<F, float>) {
        constexpr float kRowsAhead = 6;  // One block and a half.
        const auto texels = [](const Varying<F>& coordinate, I size) {
            return round_to_int(coordinate.per_y * kRowsAhead * to_float(size));
        };
        level.to_next_blocks =
            texels(at.u, level.width) + texels(at.v, level.height) * (level.width + 2);
    }
    return level;
}

template <class F>
RASTRUM_STAGE MipChoice<F> choose_mips(const TextureRecord& texture, const Sampler& sampler,
                                       const TexCoord<F>& at, F detail) {
    using I = IntOf<F>;
    MipChoice<F> mips{};
    mips.nearest = select(detail > F(0.0F), I(std::int32_t{sampler.minify == Filter::nearest}),
                          I(std::int32_t{sampler.magnify == Filter::nearest})) != I(0);
    const std::int32_t last_level = sampler.mip == MipFilter::none ? 0 : texture.levels - 1;
    F level = clamp(detail, F(0.0F), F(to_float(last_level)));
    if (sampler.mip == MipFilter::nearest) level = floor(level + 0.5F);
    const F finer = floor(level);
    mips.blend = weight_of(level - finer);
    mips.blends = any(mips.blend != I(0));
    mips.finer = mip_level(texture, round_to_int(finer), at);
    if (mips.blends)
        mips.coarser = mip_level(texture, min(round_to_int(finer) + 1, I(last_level)), at);
    return mips;
}

/// A vector mostly waits for texels, so this also asks the cache for those that the blocks below
/// will need.
template <class F>
RASTRUM_STAGE Footprint<IntOf<F>> footprint_in(const TextureRecord& texture,
                                               const MipLevel<IntOf<F>>& level, F u, F v,
                                               MaskOf<F> nearest) {
    using I = IntOf<F>;
    const Tap<I> x = tap_at(u, level.width, nearest), y = tap_at(v, level.height, nearest);
    const I pitch = level.width + 2;
    const I top = level.start + y.index * pitch + x.index;
    expect_words(texture.words, texture.format == TexelFormat::wide ? 2 : 1,
                 top + level.to_next_blocks);
    return {top, top + pitch, x.weight, y.weight};
}

/// Where a sample reads. Finding that is apart from reading it, so that the CPU can do each for
/// many vectors in turn.
template <class I>
struct TexturePlan {
    Footprint<I> finer, coarser;  ///< The second only where some lane blends it in.
    I blend;
};

template <class F>
RASTRUM_STAGE void plan_sample(const TextureRecord& texture, const Sampler& sampler,
                               const MipChoice<F>& mips, F u, F v, TexturePlan<IntOf<F>>& plan) {
    u = wrap(u, sampler.wrap_u);
    v = wrap(v, sampler.wrap_v);
    plan.blend = mips.blend;
    plan.finer = footprint_in(texture, mips.finer, u, v, mips.nearest);
    if (mips.blends) plan.coarser = footprint_in(texture, mips.coarser, u, v, mips.nearest);
}

/// One trilinear sample.
template <class F>
RASTRUM_STAGE void plan_sample(const TextureRecord& texture, const Sampler& sampler,
                               const TexCoord<F>& at, TexturePlan<IntOf<F>>& plan) {
    plan_sample(texture, sampler, choose_mips(texture, sampler, at, level_of_detail(texture, at)),
                at.u.value, at.v.value, plan);
}

template <class I>
RASTRUM_STAGE Texel<I> blend_footprint(const TextureRecord& texture, const Footprint<I>& at) {
    const auto top = fetch_pair(texture, at.top), bottom = fetch_pair(texture, at.bottom);
    return lerp(lerp(top[0], top[1], at.across), lerp(bottom[0], bottom[1], at.across), at.down);
}

/// Linear RGBA from 0 to 1.
template <class F>
RASTRUM_STAGE Vector4<F> read_sample(const TextureRecord& texture,
                                     const TexturePlan<IntOf<F>>& plan) {
    using I = IntOf<F>;
    Texel<I> texel = blend_footprint(texture, plan.finer);
    if (any(plan.blend != I(0)))
        texel = lerp(texel, blend_footprint(texture, plan.coarser), plan.blend);
    const float scale = texture.unit_scale;
    return {
        to_float(texel.red_green & 0xFFFF) * scale, to_float(texel.red_green >> 16) * scale,
        to_float(texel.blue_alpha & 0xFFFF) * scale,
        texture.format == TexelFormat::wide ? to_float(texel.blue_alpha >> 16) * scale : F(1.0F)};
}

template <class F>
RASTRUM_STAGE Vector4<F> sample_texture(const TextureRecord& texture, const Sampler& sampler,
                                        const TexCoord<F>& at) {
    TexturePlan<IntOf<F>> plan{};
    plan_sample(texture, sampler, at, plan);
    return read_sample<F>(texture, plan);
}

/// The most trilinear samples that an anisotropic one takes.
inline constexpr float kMostTaps = 8;

/// Spreads samples along the longer gradient, each as wide as the shorter, so that a surface seen
/// at a slant stays sharp (EXT_texture_filter_anisotropic). It needs a sampler that is linear
/// throughout.
template <class F>
RASTRUM_LARGE_STAGE Vector4<F> sample_anisotropic(const TextureRecord& texture, Sampler sampler,
                                                  TexCoord<F> at) {
    const F across = squared_texels(texture, at.u.per_x, at.v.per_x),
            down = squared_texels(texture, at.u.per_y, at.v.per_y);
    const F longer = max(across, down);
    const bool linear = sampler.minify == Filter::linear && sampler.mip == MipFilter::linear;
    const F taps = clamp(floor(sqrt(longer / max(min(across, down), F(1.0F))) + 0.5F), F(1.0F),
                         F(linear ? kMostTaps : 1));
    const F share = F(1.0F) / taps;
    const F detail = log2(max(longer * (share * share), F(kTiny))) * 0.5F;
    const F along_u = select(across > down, at.u.per_x, at.u.per_y),
            along_v = select(across > down, at.v.per_x, at.v.per_y);

    const MipChoice<F> mips = choose_mips(texture, sampler, at, detail);
    Vector4<F> sum = broadcast<F>(Vector4<float>{0, 0, 0, 0});
    for (int tap = 0; any(F(to_float(tap)) < taps); ++tap) {
        const F offset = fma(F(to_float(tap) + 0.5F), share, F(-0.5F));
        TexturePlan<IntOf<F>> plan{};
        plan_sample(texture, sampler, mips, fma(along_u, offset, at.u.value),
                    fma(along_v, offset, at.v.value), plan);
        sum = select(F(to_float(tap)) < taps, sum + read_sample<F>(texture, plan), sum);
    }
    return sum * share;
}

RASTRUM_LANES_END
