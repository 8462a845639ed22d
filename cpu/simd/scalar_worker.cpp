#include "cpu/simd/worker-inl.hpp"

namespace rastrum {

std::unique_ptr<Worker> make_scalar_worker() { return std::make_unique<TileWorker>(); }

}  // namespace rastrum
