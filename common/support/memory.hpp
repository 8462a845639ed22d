#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>

#include <rastrum/buffer.hpp>

namespace rastrum {

using Memory = std::shared_ptr<std::byte[]>;
using Allocator = std::function<Memory(std::size_t bytes)>;

inline constexpr std::size_t kCacheLine = 64;

/// For memory that is about to be filled. Huge pages make its first use several times cheaper.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Uninitialised, and aligned for any vector. A large block is in huge pages.
Memory allocate_pages(std::size_t bytes);
Memory allocate_zeros(std::size_t bytes);

template <class T>
Buffer<T> buffer_in(const Memory& memory, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {std::shared_ptr<T[]>(memory, reinterpret_cast<T*>(memory.get())), count};
}

template <class T>
Buffer<T> uninitialized_buffer(std::size_t count) {
    return buffer_in<T>(allocate_pages(count * sizeof(T)), count);
}

template <class T>
Buffer<T> zeroed_buffer(std::size_t count) {
    return buffer_in<T>(allocate_zeros(count * sizeof(T)), count);
}

/// Makes room for `count` elements, and keeps none of the old ones when it has to grow.
template <class T>
void reserve_scratch(Buffer<T>& buffer, std::size_t count) {
    if (buffer.size() >= count) return;
    buffer = {};
    buffer = uninitialized_buffer<T>(count);
}

/// Hands out blocks, and takes each back when its last owner lets go, on any thread. A sequence
/// of frames so allocates, pins and faults in its pages only once.
class MemoryPool {
public:
    explicit MemoryPool(Allocator allocate);

    template <class T>
    Buffer<T> take(std::size_t count) {
        return buffer_in<T>(take_bytes(count * sizeof(T)), count);
    }

private:
    struct Shelf;

    Memory take_bytes(std::size_t bytes);

    Allocator allocate_;
    std::shared_ptr<Shelf> shelf_;
};

}  // namespace rastrum
