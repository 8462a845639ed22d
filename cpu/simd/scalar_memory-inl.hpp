#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/stages/key.hpp"
#include "common/stages/lanes-inl.hpp"
#include "cpu/simd/block-inl.hpp"

/// What the tile code needs beyond the stages' operations, for vectors of one lane.
RASTRUM_LANES_BEGIN

using Floats = float;
using Ints = std::int32_t;
using Mask = bool;
inline constexpr int kLanes = 1;

RASTRUM_STAGE std::uint32_t lane_bits(Mask mask) { return mask ? 1 : 0; }
RASTRUM_STAGE Ints lane_index() { return 0; }
RASTRUM_STAGE std::int32_t first_lane(Ints value) { return value; }
RASTRUM_STAGE float least_lane(Floats value) { return value; }

RASTRUM_STAGE Ints permute(Ints values, Ints /*lanes*/) { return values; }
/// From the lanes of two vectors, side by side.
RASTRUM_STAGE Ints permute(Ints low, Ints high, Ints lanes) { return lanes < kLanes ? low : high; }
/// For each lane, the first that has its value.
RASTRUM_STAGE Ints first_equal_lane(Ints /*values*/) { return 0; }
/// For each lane of the mask, how many of them come before it.
RASTRUM_STAGE Ints lanes_before(Mask /*mask*/) { return 0; }

template <Scalar T>
RASTRUM_STAGE T load(const T* values) {
    return *values;
}
template <Scalar T>
RASTRUM_STAGE void store(T value, T* to) {
    *to = value;
}

/// Stores the lanes of the mask side by side. It may write a whole vector.
RASTRUM_STAGE void store_packed(Mask /*mask*/, Ints value, std::int32_t* to) { *to = value; }
/// The reverse. It may read a whole vector, and the other lanes hold anything.
RASTRUM_STAGE Floats load_packed(Mask /*mask*/, const float* values) { return *values; }

/// From a table of 64 words. Higher bits of the index are ignored.
RASTRUM_STAGE Ints lookup_64(const std::int32_t* table, Ints index) { return table[index & 63]; }

/// These take a word as two signed halves: x in the low one, and y in the high one.
template <class Operation>
RASTRUM_STAGE Ints per_half(Ints a, Ints b, Operation operation) {
    return (operation(a << 16 >> 16, b << 16 >> 16) & 0xFFFF) | operation(a >> 16, b >> 16) << 16;
}
RASTRUM_STAGE Ints min_halves(Ints a, Ints b) {
    return per_half(a, b, [](Ints p, Ints q) { return std::min(p, q); });
}
RASTRUM_STAGE Ints max_halves(Ints a, Ints b) {
    return per_half(a, b, [](Ints p, Ints q) { return std::max(p, q); });
}
RASTRUM_STAGE Ints subtract_halves(Ints a, Ints b) {
    return per_half(a, b, [](Ints p, Ints q) { return p - q; });
}
RASTRUM_STAGE Ints shift_halves(Ints value, int bits) {
    return per_half(value, 0, [&](Ints half, Ints) { return half >> bits; });
}
/// a.x b.y - a.y b.x
RASTRUM_STAGE Ints cross_halves(Ints a, Ints b) {
    return (a << 16 >> 16) * (b >> 16) - (a >> 16) * (b << 16 >> 16);
}

/// Three words for each vertex of a cluster.
class VertexTable {
public:
    RASTRUM_STAGE void set(int first, Ints x, Ints y, Ints z) { words_[first] = {x, y, z}; }
    RASTRUM_STAGE std::array<Ints, 3> get(Ints vertex) const { return words_[vertex]; }
    RASTRUM_STAGE std::array<Ints, 3> get_one(std::int32_t vertex) const { return words_[vertex]; }

private:
    std::array<std::array<Ints, 3>, kClusterVertices> words_{};
};

/// The z-test, on the pixels of a block from `first_pixel`, counted row by row.
RASTRUM_STAGE void merge_keys(Key* block, int first_pixel, Mask covered, Floats depth, Ints id) {
    Key& key = block[place_in_block(first_pixel % kBlockSide, first_pixel / kBlockSide)];
    if (covered) key = std::max(key, make_key(depth, static_cast<PrimitiveId>(id)));
}

struct KeyLanes {
    Floats depth;
    Ints id;
};

RASTRUM_STAGE KeyLanes load_keys(const Key* block, int first_pixel) {
    const Key key = block[place_in_block(first_pixel % kBlockSide, first_pixel / kBlockSide)];
    return {depth_of(key), static_cast<Ints>(id_of(key))};
}

/// Writes pixels of a block into rows that are `pitch` pixels apart.
RASTRUM_STAGE void store_pixels(Ints pixels, int first_pixel, std::int32_t* block, int pitch) {
    block[first_pixel / kBlockSide * pitch + first_pixel % kBlockSide] = pixels;
}

RASTRUM_LANES_END
