#pragma once

#ifdef __CUDACC__
#define RASTRUM_HOST_DEVICE __host__ __device__
#else
#define RASTRUM_HOST_DEVICE
#endif

/// Keeps the arrays that a short loop indexes in registers.
#if defined(__CUDA_ARCH__)
#define RASTRUM_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || defined(__clang__)
#define RASTRUM_UNROLL
#else
#define RASTRUM_UNROLL _Pragma("GCC unroll 16")
#endif

/// A pure function over plain data that every backend calls. Vectors must not cross a real call,
/// where they would be passed through memory, so optimised builds always inline it.
#ifdef NDEBUG
#define RASTRUM_STAGE RASTRUM_HOST_DEVICE inline __attribute__((always_inline))
#else
#define RASTRUM_STAGE RASTRUM_HOST_DEVICE inline
#endif

/// A large stage that has many callers, or that many frames never reach.
#if defined(__CUDACC__)
#define RASTRUM_LARGE_STAGE __host__ __device__ __noinline__
#elif defined(NDEBUG)
#define RASTRUM_LARGE_STAGE __attribute__((noinline, flatten))
#else
#define RASTRUM_LARGE_STAGE
#endif

/// Every `*-inl.hpp` header stands between these two. A file that compiles the stages for an
/// instruction set defines them first, to give that copy its own namespace and target.
#ifndef RASTRUM_LANES_BEGIN
#define RASTRUM_LANES_BEGIN \
    namespace rastrum {     \
    inline namespace one_lane {
#define RASTRUM_LANES_END \
    }                     \
    }
#endif
