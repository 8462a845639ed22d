#include "cuda/device.hpp"

#include <cstring>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "cuda/cuda_backend.hpp"
#include "cuda/emulator/threads.hpp"

namespace rastrum::emulated_gpu {
namespace {

void copy(void* target, std::size_t target_pitch, const void* source, std::size_t source_pitch,
          HostRows shape) {
    for (std::size_t row = 0; row < shape.rows; ++row) {
        std::memcpy(static_cast<std::byte*>(target) + row * target_pitch,
                    static_cast<const std::byte*>(source) + row * source_pitch, shape.row_bytes);
    }
}

}  // namespace

std::string describe_device(int index) {
    if (index != 0) throw BackendError(fmt::format("the emulator has no device {}", index));
    return "the CUDA kernels on the CPU, for testing";
}

struct Device::State {
    std::uint32_t seed;
};

Device::Device(int index, const Tuning& tuning)
    : state_(std::make_unique<State>(tuning.schedule_seed)) {
    describe_device(index);
}

Device::~Device() = default;

void Device::activate() {}

// A small card, so that small scenes fill its queues and take every path.
int Device::multiprocessors() const { return 1; }
std::size_t Device::memory_bytes() const { return std::size_t{4} << 30; }

Memory Device::allocate(std::size_t bytes) {
    Memory memory = allocate_pages(bytes);
    std::memset(memory.get(), emulator::kPoison, bytes);
    return memory;
}

Allocator Device::pinned_allocator() const { return allocate_pages; }

void Device::clear(void* target, std::size_t bytes) { std::memset(target, 0, bytes); }

void Device::upload(void* target, const void* source, HostRows shape) {
    copy(target, shape.row_bytes, source, shape.pitch, shape);
}

void Device::download(void* target, const void* source, HostRows shape) {
    copy(target, shape.pitch, source, shape.row_bytes, shape);
}

// The emulator's times say nothing of a GPU, so it reports none.
void Device::mark(const char* /*stage*/) {}
void Device::finish(std::vector<StageTime>& /*times*/) {}

void Device::launch(const void* kernel, unsigned blocks, unsigned threads, const void* argument) {
    const auto call = *static_cast<const std::function<void(const void*)>*>(kernel);
    emulator::run_grid({blocks, threads}, state_->seed++, [&] { call(argument); });
}

}  // namespace rastrum::emulated_gpu
