#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "cuda/device.hpp"
#include "cuda/emulator/threads.hpp"

/// cuda/runtime/intrinsics.cuh for the emulator.
#define RASTRUM_KERNEL(threads, blocks_per_multiprocessor) void
#define RASTRUM_ARGUMENT const
#define RASTRUM_DEVICE inline
#define RASTRUM_DEVICE_CALL __attribute__((noinline))

namespace rastrum::emulated_gpu {

inline unsigned thread_in_block() { return emulator::current_thread().thread; }
inline unsigned block_in_grid() { return emulator::current_thread().block; }
inline unsigned block_size() { return emulator::current_thread().grid.threads; }
inline unsigned grid_size() { return emulator::current_thread().grid.blocks; }

inline std::uint32_t ballot(bool predicate, int site = __builtin_LINE()) {
    return emulator::vote(predicate, site);
}
inline void sync_warp(int site = __builtin_LINE()) { emulator::vote(false, site); }
inline void sync_block(int site = __builtin_LINE()) { emulator::wait_for_block(site); }

inline int count_bits(std::uint32_t bits) { return __builtin_popcount(bits); }
inline int lowest_bit(std::uint32_t bits) { return __builtin_ctz(bits); }
inline int highest_bit(std::uint32_t bits) { return 31 - __builtin_clz(bits); }

template <class T>
T& shared_memory() {
    static_assert(sizeof(T) <= emulator::kSharedBytes);
    return *reinterpret_cast<T*>(emulator::shared_bytes());
}

template <class T>
T atomic_add(T* target, T value) {
    return std::atomic_ref(*target).fetch_add(value, std::memory_order_relaxed);
}

inline std::uint64_t atomic_load(std::uint64_t* source) {
    return std::atomic_ref(*source).load(std::memory_order_relaxed);
}

inline void atomic_max(std::uint64_t* target, std::uint64_t value) {
    std::uint64_t seen = atomic_load(target);
    while (seen < value && !std::atomic_ref(*target).compare_exchange_weak(
                               seen, value, std::memory_order_relaxed)) {
    }
}

template <class Argument>
void launch(Device& device, void (*kernel)(Argument), unsigned blocks, unsigned threads,
            const Argument& argument) {
    const std::function<void(const void*)> call = [kernel](const void* erased) {
        kernel(*static_cast<const Argument*>(erased));
    };
    device.launch(&call, blocks, threads, static_cast<const void*>(&argument));
}

}  // namespace rastrum::emulated_gpu
