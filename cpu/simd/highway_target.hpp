#pragma once

/// Include first, with HWY_BASELINE_TARGETS naming one target. The lane headers that follow are
/// then compiled for that target, in a namespace of its own. Everything else in the file, the
/// standard library included, stays runnable on any processor.

#define HWY_COMPILE_ONLY_STATIC
#include <hwy/highway.h>

#define RASTRUM_VECTOR_LANES
#define RASTRUM_LANES_BEGIN \
    HWY_BEFORE_NAMESPACE(); \
    namespace rastrum {     \
    inline namespace HWY_NAMESPACE {
#define RASTRUM_LANES_END \
    }                     \
    }                     \
    HWY_AFTER_NAMESPACE();
