#pragma once

#include <array>
#include <bit>
#include <span>

#include "common/math/narrow.hpp"
#include "scenes/readers/large_arrays.hpp"
#include "scenes/readers/surface/surface.hpp"

namespace rastrum {

/// Adding zero makes -0 into +0, so that equal points hash alike.
inline std::uint64_t hash_of(Vec3 point) {
    std::uint64_t hash = 0;
    for (const double coordinate : {point.x, point.y, point.z}) {
        const auto bits = std::bit_cast<std::uint64_t>(coordinate + 0.0);
        // 2^64 over the golden ratio carries every bit upwards; folding brings the top ones down.
        hash = (hash ^ bits ^ (bits >> 32) ^ (hash >> 29)) * 0x9E37'79B9'7F4A'7C15;
    }
    return hash;
}

inline std::uint64_t hash_of(const Float3& point) { return hash_of(widened(point)); }

/// For each point, the index of the first one that equals it.
template <class Point>
Indices first_equal_points(std::span<const Point> points) {
    const int bits = std::bit_width(points.size() + points.size() / 2 + 1);
    Indices table = large_array(std::size_t{1} << bits, kNoIndex);
    Indices first = large_array<std::uint32_t>(points.size());
    // A large table misses the cache on every probe, so fetch a batch of slots at once.
    std::array<std::size_t, 32> slots{};
    for (std::size_t start = 0; start < points.size(); start += slots.size()) {
        const std::size_t count = std::min(slots.size(), points.size() - start);
        for (std::size_t i = 0; i < count; ++i) {
            slots[i] = hash_of(points[start + i]) >> (64 - bits);
            __builtin_prefetch(&table[slots[i]]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            std::size_t slot = slots[i];
            while (table[slot] != kNoIndex && points[table[slot]] != points[start + i]) {
                slot = (slot + 1) & (table.size() - 1);
            }
            if (table[slot] == kNoIndex) table[slot] = static_cast<std::uint32_t>(start + i);
            first[start + i] = table[slot];
        }
    }
    return first;
}

}  // namespace rastrum
