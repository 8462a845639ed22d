#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <utility>

#include "common/stages/portable.hpp"
#include "common/stages/records.hpp"

/// The stages are templates over a lane type F. This file defines what they may do with it, for
/// F = float; cpu/simd/vectors-inl.hpp does the same for vectors. Each operation is exact or
/// correctly rounded, which is why all backends agree.
RASTRUM_LANES_BEGIN

template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, std::int32_t>;

template <Scalar T>
RASTRUM_STAGE T select(bool condition, T if_true, T if_false) {
    return condition ? if_true : if_false;
}

/// A NaN in either argument gives `b`, as on x86.
template <Scalar T>
RASTRUM_STAGE T min(T a, T b) {
    return a < b ? a : b;
}
template <Scalar T>
RASTRUM_STAGE T max(T a, T b) {
    return a > b ? a : b;
}

RASTRUM_STAGE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
RASTRUM_STAGE float sqrt(float value) { return __builtin_sqrtf(value); }
RASTRUM_STAGE float abs(float value) { return __builtin_fabsf(value); }
RASTRUM_STAGE float floor(float value) { return __builtin_floorf(value); }

/// To nearest, ties to even. The result must fit.
RASTRUM_STAGE std::int32_t round_to_int(float value) {
#ifdef __CUDA_ARCH__
    return __float2int_rn(value);
#else
    return static_cast<std::int32_t>(__builtin_lrintf(value));
#endif
}
RASTRUM_STAGE float to_float(std::int32_t value) { return static_cast<float>(value); }
RASTRUM_STAGE std::int32_t bits_of(float value) { return std::bit_cast<std::int32_t>(value); }
RASTRUM_STAGE float from_bits(std::int32_t bits) { return std::bit_cast<float>(bits); }

RASTRUM_STAGE bool any(bool mask) { return mask; }
RASTRUM_STAGE bool all(bool mask) { return mask; }
/// The value in the first lane of `mask`, which has at least one.
RASTRUM_STAGE std::int32_t first_where(bool /*mask*/, std::int32_t value) { return value; }

RASTRUM_STAGE std::int32_t lookup(const std::array<std::int32_t, kMaxMipLevels>& table,
                                  std::int32_t index) {
    return table[index];
}

/// Blends each 15-bit half of `a` toward that of `b` by weight / 2^15, rounding to nearest.
RASTRUM_STAGE std::int32_t lerp_halves(std::int32_t a, std::int32_t b, std::int32_t weight) {
    const std::int32_t low = (((b & 0xFFFF) - (a & 0xFFFF)) * weight + 0x4000) >> 15;
    const std::int32_t high = (((b >> 16) - (a >> 16)) * weight + 0x4000) >> 15;
    return a + low + high * 0x10000;
}

/// Squares each 15-bit half as a fraction of 2^15, rounding to nearest.
RASTRUM_STAGE std::int32_t square_halves(std::int32_t value) {
    const std::int32_t low = value & 0xFFFF, high = value >> 16;
    return (low * low + 0x4000) >> 15 | ((high * high + 0x4000) >> 15) << 16;
}

template <class F>
using IntOf = decltype(bits_of(std::declval<F>()));
template <class F>
using MaskOf = decltype(std::declval<F>() < std::declval<F>());

/// Reads `field`, a member of items[0], from items[index] instead, into every lane of L.
template <class L, class Item, class T>
RASTRUM_STAGE Vector4<L> fetch(const Item* items, const Quad<T>& field, std::int32_t index) {
    const auto* first = reinterpret_cast<const char*>(&field);
    const Quad<T> quad = *reinterpret_cast<const Quad<T>*>(first + index * sizeof(*items));
    return {L(quad.x), L(quad.y), L(quad.z), L(quad.w)};
}

/// `Count` words from words[Stride * index] on.
template <int Count, int Stride>
RASTRUM_STAGE std::array<std::int32_t, Count> fetch_words(const std::int32_t* words,
                                                          std::int32_t index) {
    const auto* first = static_cast<const std::int32_t*>(
        __builtin_assume_aligned(words + std::ptrdiff_t{Stride} * index, Stride * sizeof(*words)));
    std::array<std::int32_t, Count> result{};
    RASTRUM_UNROLL
    for (int word = 0; word < Count; ++word) result[word] = first[word];
    return result;
}

/// Tells a cache that `fetch_words` will follow. One lane has nothing to overlap that with.
RASTRUM_STAGE void expect_words(const std::int32_t* /*words*/, std::size_t /*stride*/,
                                std::int32_t /*index*/) {}

RASTRUM_STAGE std::int32_t fetch_corners(const Cluster* clusters, std::int32_t cluster,
                                         std::int32_t primitive) {
    return clusters[cluster].corners[primitive];
}

RASTRUM_LANES_END
