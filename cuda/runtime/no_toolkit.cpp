#include <rastrum/error.hpp>

#include "cuda/cuda_backend.hpp"

namespace rastrum::gpu {
namespace {

constexpr const char* kReason = "this program was built without the CUDA toolkit";

}  // namespace

Bandwidth measure_bandwidth(int /*index*/) { throw BackendError(kReason); }

std::string describe_device(int /*index*/) { throw BackendError(kReason); }

std::unique_ptr<Backend> make_backend(int /*device_index*/, const Tuning& /*tuning*/) {
    throw BackendError(kReason);
}

}  // namespace rastrum::gpu
