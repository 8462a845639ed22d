#ifdef __x86_64__

#define HWY_BASELINE_TARGETS HWY_AVX3
#include "cpu/simd/highway_target.hpp"

// Every processor of this target has conflict detection, which Highway 1.0 leaves out.
#undef HWY_TARGET_STR
#define HWY_TARGET_STR HWY_TARGET_STR_AVX3 ",avx512cd"

#include "cpu/simd/worker-inl.hpp"

namespace rastrum {

std::unique_ptr<Worker> make_avx512_worker() { return std::make_unique<TileWorker>(); }

}  // namespace rastrum

#endif
