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

/// A large stage that many frames never reach. A CPU keeps it out of its callers' loops; a GPU
/// inlines it, since a call would move its arguments from registers to memory.
#ifdef __CUDA_ARCH__
#define RASTRUM_RARE_STAGE RASTRUM_STAGE
#else
#define RASTRUM_RARE_STAGE RASTRUM_HOST_DEVICE __attribute__((noinline, flatten))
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
