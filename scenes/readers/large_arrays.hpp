#pragma once

#include <cstddef>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "common/support/memory.hpp"

namespace rastrum {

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
