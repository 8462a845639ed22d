#pragma once

#include <cstdint>

#include "cuda/device.hpp"

/// All of CUDA C++ that the kernels use. The emulator has the same in its intrinsics.hpp. Blocks
/// are one-dimensional, and a warp operation takes every lane.
#define RASTRUM_KERNEL(threads, blocks_per_multiprocessor) \
    __global__ void __launch_bounds__(threads, resident_blocks(threads, blocks_per_multiprocessor))
/// Lets a kernel pass its argument on by reference without a copy for each thread.
#define RASTRUM_ARGUMENT const __grid_constant__
#define RASTRUM_DEVICE __device__ __forceinline__
#define RASTRUM_DEVICE_CALL __device__ __noinline__

namespace rastrum::gpu {

/// As many of the wanted blocks as the architecture holds at once.
constexpr unsigned resident_blocks(unsigned threads, unsigned wanted) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
    constexpr unsigned kResidentThreads = 1024;
#else
    constexpr unsigned kResidentThreads = 1536;
#endif
    return threads * wanted > kResidentThreads ? kResidentThreads / threads : wanted;
}

RASTRUM_DEVICE unsigned thread_in_block() { return threadIdx.x; }
RASTRUM_DEVICE unsigned block_in_grid() { return blockIdx.x; }
RASTRUM_DEVICE unsigned block_size() { return blockDim.x; }
RASTRUM_DEVICE unsigned grid_size() { return gridDim.x; }

RASTRUM_DEVICE std::uint32_t ballot(bool predicate) { return __ballot_sync(~0U, predicate); }
RASTRUM_DEVICE void sync_warp() { __syncwarp(); }
RASTRUM_DEVICE void sync_block() { __syncthreads(); }

RASTRUM_DEVICE int count_bits(std::uint32_t bits) { return __popc(bits); }
RASTRUM_DEVICE int lowest_bit(std::uint32_t bits) { return __ffs(static_cast<int>(bits)) - 1; }

RASTRUM_DEVICE int highest_bit(std::uint32_t bits) { return 31 - __clz(static_cast<int>(bits)); }

/// The block's one uninitialised T. A kernel uses a single type.
template <class T>
RASTRUM_DEVICE T& shared_memory() {
    __shared__ T storage;
    return storage;
}

RASTRUM_DEVICE std::uint32_t atomic_add(std::uint32_t* target, std::uint32_t value) {
    return atomicAdd(target, value);
}
RASTRUM_DEVICE std::uint64_t atomic_add(std::uint64_t* target, std::uint64_t value) {
    return atomicAdd(reinterpret_cast<unsigned long long*>(target), value);
}
RASTRUM_DEVICE std::uint64_t atomic_load(std::uint64_t* source) { return __ldcg(source); }
RASTRUM_DEVICE void atomic_max(std::uint64_t* target, std::uint64_t value) {
    atomicMax(reinterpret_cast<unsigned long long*>(target), value);
}

template <class Argument>
void launch(Device& device, void (*kernel)(Argument), unsigned blocks, unsigned threads,
            const Argument& argument) {
    device.launch(reinterpret_cast<const void*>(kernel), blocks, threads, &argument);
}

}  // namespace rastrum::gpu
