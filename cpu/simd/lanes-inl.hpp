#pragma once

// The vector operations come first, so that the stages find them.
#ifdef RASTRUM_VECTOR_LANES
#include "cpu/simd/vector_memory-inl.hpp"
#else
#include "cpu/simd/scalar_memory-inl.hpp"
#endif

#include <array>
#include <bit>
#include <span>

#include "common/stages/setup-inl.hpp"
#include "common/support/memory.hpp"
#include "cpu/simd/block-inl.hpp"

/// A function of its own, so that its loop has the registers to itself, with all that it calls
/// inlined.
#ifdef NDEBUG
#define RASTRUM_HOT_LOOP __attribute__((noinline, flatten))
#else
#define RASTRUM_HOT_LOOP
#endif

/// Helpers that are the same for any number of lanes.
RASTRUM_LANES_BEGIN

inline constexpr int kVectorsPerBlock = kBlockPixels / kLanes;

RASTRUM_STAGE int count_of(Mask mask) { return std::popcount(lane_bits(mask)); }
RASTRUM_STAGE Mask first_lanes(std::int32_t count) { return lane_index() < Ints(count); }

/// Calls `visit(lane)` for each lane of the mask.
template <class Visit>
RASTRUM_STAGE void for_each_lane(Mask mask, Visit visit) {
    for (std::uint32_t bits = lane_bits(mask); bits != 0; bits &= bits - 1) {
        visit(std::countr_zero(bits));
    }
}

/// Asks for the items to be brought into the cache.
template <class T>
RASTRUM_STAGE void prefetch(std::span<T> items) {
    const auto* bytes = reinterpret_cast<const char*>(items.data());
    for (std::size_t offset = 0; offset < items.size_bytes(); offset += kCacheLine)
        __builtin_prefetch(bytes + offset);
}

/// A vector, spilled so that its lanes can be read one by one.
template <class T>
struct alignas(64) Spilled : std::array<T, kLanes> {
    RASTRUM_STAGE explicit Spilled(auto vector) {
        store(vector, this->data());
        // Keeps it in memory, where a lane is one load away.
        if constexpr (kLanes > 1) asm("" : "+m"(*this));
    }
};

/// The position within its block of each lane's pixel.
RASTRUM_STAGE Subpixel<Ints> block_pixels(int first_pixel) {
    const Ints pixel = lane_index() + first_pixel;
    return {pixel & (kBlockSide - 1), pixel >> 2};
}

RASTRUM_STAGE Subpixel<Ints> broadcast(const Subpixel<std::int32_t>& at) {
    return {Ints(at.x), Ints(at.y)};
}

RASTRUM_STAGE DepthPlane<Floats> broadcast(const DepthPlane<float>& plane) {
    return {{broadcast(plane.anchor.at), Floats(plane.anchor.z)},
            Floats(plane.per_x),
            Floats(plane.per_y),
            Floats(plane.greatest)};
}

RASTRUM_LANES_END
