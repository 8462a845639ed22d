#pragma once

#include <memory>
#include <string>

#include <rastrum/tuning.hpp>

#include "common/render/backend.hpp"

/// The same source, built by nvcc and built for the emulator. Each function throws BackendError,
/// with the reason, when the device cannot be used.
namespace rastrum {

namespace gpu {
/// In bytes a millisecond.
struct Bandwidth {
    double memory, download, upload;
};

Bandwidth measure_bandwidth(int index);

std::string describe_device(int index);
std::unique_ptr<Backend> make_backend(int device_index, const Tuning& tuning);
}  // namespace gpu

namespace emulated_gpu {
std::string describe_device(int index);
std::unique_ptr<Backend> make_backend(int device_index, const Tuning& tuning);
}  // namespace emulated_gpu

}  // namespace rastrum
