#pragma once

#include <cstdint>

namespace rastrum {

/// The instruction set of the CPU backend.
enum class Simd : std::uint8_t { automatic, avx512, avx2, neon, scalar };

/// How many threads run when so many are asked for, where 0 is all cores. Throws InputError below
/// 0.
int thread_count(int asked);

/// How the work is divided. 0 lets the backend choose. No value changes a bit of any frame.
struct Tuning {
    std::uint32_t batch_instances = 0;    ///< Instances that are planned and drawn together.
    int tile_size = 0;                    ///< Side of the CPU's tiles: 8, 16, 32, 64 or 128.
    std::uint32_t queue_capacity = 0;     ///< Entries in each of the GPU's triangle queues.
    std::uint32_t fragment_capacity = 0;  ///< Blended fragments held before a region is split.
    std::uint32_t schedule_seed = 0;      ///< Shuffles the emulator's threads.
    bool occlusion_culling = true;
    bool graphs = false;                   ///< The GPU takes a frame's kernels as one graph.
    std::uint32_t emulated_kilobytes = 0;  ///< The memory of the emulator's card.
    /// A GPU composes the matrices of a scene with at least so many instances, and the host those
    /// of a smaller one.
    std::uint32_t gpu_composes_from = 0;
};

}  // namespace rastrum
