#pragma once

#include <cstddef>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// Stores that go past the caches, for memory that a device reads next. A GPU copies lines that
/// are still in a core's cache at about a quarter of its usual rate.
namespace rastrum {

template <class T>
void stream(const T& value, T& target) {
#ifdef __SSE2__
    constexpr std::size_t kPartBytes = 16;
    static_assert(alignof(T) % kPartBytes == 0);
    const auto* parts = reinterpret_cast<const __m128i*>(&value);
    for (std::size_t part = 0; part < sizeof(T) / kPartBytes; ++part)
        _mm_stream_si128(reinterpret_cast<__m128i*>(&target) + part, _mm_load_si128(parts + part));
#else
    target = value;
#endif
}

/// To be called by a thread that has streamed, before anything reads what it wrote.
inline void finish_streaming() {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

}  // namespace rastrum
