#pragma once

#include "common/stages/lanes-inl.hpp"

/// The layouts of `TexelFormat`.
RASTRUM_LANES_BEGIN

/// Two channels a word, the first in the low half.
template <class I>
struct Texel {
    I red_green, blue_alpha;
};

/// The top 10 bits of each half's 15.
inline constexpr std::int32_t kTenBitHalves = 0x7FE0'7FE0;

/// Channels from 0 to 1023. Blue takes the five bits that are left under each of the others.
RASTRUM_STAGE std::int32_t pack_texel(std::int32_t red, std::int32_t green, std::int32_t blue) {
    return red << 5 | green << 21 | blue >> 5 | (blue & 31) << 16;
}

template <class I>
RASTRUM_STAGE Texel<I> unpack_texel(I word, TexelFormat format) {
    const Texel<I> texel{word & kTenBitHalves, (word & 31) << 10 | (word >> 11 & 31 << 5)};
    if (format == TexelFormat::packed) return texel;
    return {square_halves(texel.red_green), square_halves(texel.blue_alpha)};
}

/// What a channel at its brightest unpacks to.
RASTRUM_STAGE std::int32_t unit_of(TexelFormat format) {
    if (format == TexelFormat::wide) return kTexelOne;
    return unpack_texel(pack_texel(1023, 0, 0), format).red_green;
}

/// Texels `index` and `index + 1`.
template <class I>
RASTRUM_STAGE std::array<Texel<I>, 2> fetch_pair(const TextureRecord& texture, I index) {
    if (texture.format == TexelFormat::wide) {
        const auto words = fetch_words<4, 2>(texture.words, index);
        return {{{words[0], words[1]}, {words[2], words[3]}}};
    }
    const auto words = fetch_words<2, 1>(texture.words, index);
    return {unpack_texel(words[0], texture.format), unpack_texel(words[1], texture.format)};
}

template <class I>
RASTRUM_STAGE Texel<I> lerp(const Texel<I>& a, const Texel<I>& b, I weight) {
    return {lerp_halves(a.red_green, b.red_green, weight),
            lerp_halves(a.blue_alpha, b.blue_alpha, weight)};
}

RASTRUM_LANES_END
