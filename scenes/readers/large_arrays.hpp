#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace rastrum {

/// Asks for huge pages behind memory that is about to be filled. Taking ordinary pages one fault at
/// a time is a quarter of the cost of loading a large mesh.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t kHugePage = 2 << 20;
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(start) % kHugePage;
    if (size < lead + kHugePage) return;
    ::madvise(static_cast<char*>(start) + lead, (size - lead) / kHugePage * kHugePage,
              MADV_HUGEPAGE);
#endif
}

template <class T>
void reserve_large(std::vector<T>& values, std::size_t count) {
    values.reserve(count);
    prefer_huge_pages(values.data(), count * sizeof(T));
}

template <class T>
std::vector<T> large_array(std::size_t count, const T& value = {}) {
    std::vector<T> values;
    reserve_large(values, count);
    values.resize(count, value);
    return values;
}

/// After a step that freed about `size` bytes in small blocks. The allocator would keep them,
/// although the large arrays of the next step cannot use them.
inline void return_freed_memory([[maybe_unused]] std::size_t size) {
#ifdef __GLIBC__
    constexpr std::size_t kWorthwhile = 16 << 20;
    if (size > kWorthwhile) ::malloc_trim(0);
#endif
}

/// Frees a container's memory, which `clear` keeps.
template <class T>
void release(T& container) {
    container = T();
}

}  // namespace rastrum
