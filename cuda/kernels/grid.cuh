#pragma once

#ifdef RASTRUM_EMULATED
#include "cuda/emulator/intrinsics.hpp"
#else
#include "cuda/runtime/intrinsics.cuh"
#endif
#include "cuda/kernels/launches.hpp"

/// How threads find their work.
namespace rastrum::RASTRUM_GPU {

inline constexpr int kWarpSize = 32;

RASTRUM_DEVICE int lane_in_warp() { return static_cast<int>(thread_in_block() % kWarpSize); }
RASTRUM_DEVICE unsigned thread_in_grid() {
    return block_in_grid() * block_size() + thread_in_block();
}
RASTRUM_DEVICE unsigned warp_in_grid() { return thread_in_grid() / kWarpSize; }
RASTRUM_DEVICE unsigned warps_in_grid() { return grid_size() * block_size() / kWarpSize; }

inline unsigned blocks_for(std::size_t items, unsigned threads) {
    return static_cast<unsigned>(divide_up<std::size_t>(items, threads));
}

template <class T>
RASTRUM_DEVICE std::uint32_t size_of(const Queue<T>& queue) {
    return *queue.count < queue.capacity ? static_cast<std::uint32_t>(*queue.count)
                                         : queue.capacity;
}

/// False when the queue is full.
template <class T>
RASTRUM_DEVICE bool try_push(const Queue<T>& queue, const T& item) {
    const std::uint64_t index = atomic_add(queue.count, std::uint64_t{1});
    if (index < queue.capacity) queue.items[index] = item;
    return index < queue.capacity;
}

RASTRUM_DEVICE std::int32_t pixel_index(const DeviceDraw& draw, std::int32_t view,
                                        std::int32_t column, std::int32_t row) {
    return (view * height_of(draw.window) + row - draw.window.y0) * draw.pitch +
           (column - draw.window.x0);
}

RASTRUM_DEVICE Source source_of(const DeviceDraw& draw, const ClusterJob& job,
                                std::int32_t primitive) {
    return {make_id(job.slot, primitive), job.style,
            static_cast<std::uint16_t>(draw.data.instances[job.instance].view())};
}

}  // namespace rastrum::RASTRUM_GPU
