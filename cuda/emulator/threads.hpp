#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

/// Runs a kernel on the CPU, with a fiber for each of a block's threads. It shows a kernel's logic,
/// never its speed or its memory ordering.
namespace rastrum::emulator {

inline constexpr unsigned kWarpSize = 32;
inline constexpr std::size_t kSharedBytes = std::size_t{48} << 10;
/// Fills memory that a GPU would leave uninitialised, so that reading it shows.
inline constexpr int kPoison = 0xA5;

struct Grid {
    unsigned blocks, threads;
};

struct ThreadPlace {
    Grid grid;
    unsigned block, thread;
};

/// Blocks, warps and lanes run in an order that `seed` shuffles. Throws BackendError when the lanes
/// of a warp do not all reach the same warp operation, or a block's threads the same barrier.
void run_grid(Grid grid, std::uint32_t seed, const std::function<void()>& kernel);

// For the kernel to call. `site` tells one call from another.

const ThreadPlace& current_thread();
std::byte* shared_bytes();
/// Waits for the warp, and returns the votes of its lanes.
std::uint32_t vote(bool predicate, int site);
void wait_for_block(int site);

}  // namespace rastrum::emulator
