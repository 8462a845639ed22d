#pragma once

/// Include first, with HWY_BASELINE_TARGETS naming one target. The lane headers that follow are
/// then compiled for that target, in a namespace of its own. Everything else in the file, the
/// standard library included, stays runnable on any processor.

#define HWY_COMPILE_ONLY_STATIC
#include <hwy/highway.h>

#define RASTRUM_VECTOR_LANES
// The pragmas come last, since GCC 16 drops whatever follows one of them in a macro.
#define RASTRUM_LANES_BEGIN          \
    namespace rastrum {              \
    inline namespace HWY_NAMESPACE { \
    HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR)
#define RASTRUM_LANES_END \
    }                     \
    }                     \
    HWY_POP_ATTRIBUTES
