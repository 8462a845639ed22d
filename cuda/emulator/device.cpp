#include "cuda/device.hpp"

#include <cstring>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/render/backend.hpp"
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
    std::size_t memory_bytes;
    std::shared_ptr<std::size_t> used_bytes = std::make_shared<std::size_t>();
    std::vector<std::function<void()>> transfers;
};

Device::Device(int index, const Tuning& tuning)
    : state_(new State{tuning.schedule_seed, tuning.emulated_kilobytes != 0
                                                 ? std::size_t{tuning.emulated_kilobytes} << 10
                                                 : std::size_t{4} << 30}) {
    describe_device(index);
}

Device::~Device() = default;

void Device::activate() {}

// A small card, so that small scenes fill its queues and take every path.
int Device::multiprocessors() const { return 1; }
std::size_t Device::memory_bytes() const { return state_->memory_bytes; }

Memory Device::allocate(std::size_t bytes) {
    if (bytes > state_->memory_bytes - *state_->used_bytes)
        throw OutOfDeviceMemory(
            fmt::format("the emulated GPU has no room for {} more bytes", bytes));
    const Memory memory = allocate_pages(bytes);
    std::memset(memory.get(), emulator::kPoison, bytes);
    *state_->used_bytes += bytes;
    return {memory.get(),
            [memory, bytes, used = state_->used_bytes](std::byte*) { *used -= bytes; }};
}

Allocator Device::pinned_allocator() const { return allocate_pages; }

void Device::clear(void* target, std::size_t bytes) { std::memset(target, 0, bytes); }

void Device::upload(void* target, const void* source, HostRows shape) {
    copy(target, shape.row_bytes, source, shape.pitch, shape);
}

// An overlapped transfer happens as late as it may, which shows work that overwrites its source.
void Device::download(void* target, const void* source, HostRows shape, Transfer transfer) {
    const auto run = [=] { copy(target, shape.pitch, source, shape.row_bytes, shape); };
    if (transfer == Transfer::in_order) return run();
    state_->transfers.emplace_back(run);
}

void Device::await_transfers() {
    for (const auto& run : std::exchange(state_->transfers, {})) run();
}

// The emulator's times say nothing of a GPU, so it reports none.
void Device::mark(const char* /*stage*/) {}
void Device::finish(std::vector<StageTime>& /*times*/) {}

void Device::launch(const void* kernel, unsigned blocks, unsigned threads, const void* argument) {
    const auto call = *static_cast<const std::function<void(const void*)>*>(kernel);
    emulator::run_grid({blocks, threads}, state_->seed++, [&] { call(argument); });
}

void Device::queue_as_graph(const std::function<void()>& queue) { queue(); }

}  // namespace rastrum::emulated_gpu
