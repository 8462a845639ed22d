#ifdef __x86_64__

#define HWY_BASELINE_TARGETS HWY_AVX3
#include "cpu/simd/highway_target.hpp"

#include "cpu/simd/worker-inl.hpp"

namespace rastrum {

std::unique_ptr<Worker> make_avx512_worker() { return std::make_unique<TileWorker>(); }

}  // namespace rastrum

#endif
