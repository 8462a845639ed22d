#include "cuda/device.hpp"

#include <map>

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/render/backend.hpp"
#include "common/support/stage_clock.hpp"
#include "cuda/cuda_backend.hpp"

namespace rastrum::gpu {
namespace {

/// Turing, the oldest architecture that the kernels are compiled for.
constexpr int kLeastCapability = 75;

void check(cudaError_t status, std::string_view doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Clears it, so that a later call is not blamed.
    const std::string message =
        fmt::format("CUDA failed while {}: {}", doing, cudaGetErrorString(status));
    if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(message);
    throw BackendError(message);
}

/// For releasing, where nothing can be done about a failure. It means that the context is lost,
/// which the next checked call reports, or that the process is ending.
void release(cudaError_t status) {
    if (status != cudaSuccess) cudaGetLastError();
}

cudaDeviceProp properties_of(int index) {
    int driver = 0, count = 0;
    check(cudaDriverGetVersion(&driver), "looking for a driver");
    if (driver == 0) throw BackendError("no NVIDIA driver is installed");
    check(cudaGetDeviceCount(&count), "looking for a GPU");
    if (index < 0 || index >= count) {
        throw BackendError(fmt::format("there is no GPU {}; this machine has {}", index, count));
    }
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "reading the GPU's properties");
    if (properties.major * 10 + properties.minor < kLeastCapability) {
        throw BackendError(
            fmt::format("{} is older than sm_{}", properties.name, kLeastCapability));
    }
    return properties;
}

void copy(void* target, std::size_t target_pitch, const void* source, std::size_t source_pitch,
          HostRows shape, cudaMemcpyKind kind, cudaStream_t stream) {
    check(shape.pitch == shape.row_bytes
              ? cudaMemcpyAsync(target, source, shape.row_bytes * shape.rows, kind, stream)
              : cudaMemcpy2DAsync(target, target_pitch, source, source_pitch, shape.row_bytes,
                                  shape.rows, kind, stream),
          "copying");
}

}  // namespace

std::string describe_device(int index) {
    const cudaDeviceProp properties = properties_of(index);
    return fmt::format("{}, sm_{}{}, {} GiB", properties.name, properties.major, properties.minor,
                       properties.totalGlobalMem >> 30);
}

struct Device::State {
    ~State() {
        for (cudaEvent_t event : events) release(cudaEventDestroy(event));
        for (const auto& [nodes, graph] : graphs) release(cudaGraphExecDestroy(graph));
        if (handover != nullptr) release(cudaEventDestroy(handover));
        for (cudaStream_t owned : {stream, transfers}) {
            if (owned != nullptr) release(cudaStreamDestroy(owned));
        }
    }

    void make_wait(cudaStream_t waiting, cudaStream_t awaited) const {
        check(cudaEventRecord(handover, awaited), "recording an event");
        check(cudaStreamWaitEvent(waiting, handover), "ordering two streams");
    }

    /// Updates the graph that last had as many nodes, or else makes one.
    cudaGraphExec_t executable(cudaGraph_t graph) {
        std::size_t nodes = 0;
        check(cudaGraphGetNodes(graph, nullptr, &nodes), "reading a graph");
        if (const auto found = graphs.find(nodes); found != graphs.end()) {
            cudaGraphExecUpdateResultInfo result{};
            if (cudaGraphExecUpdate(found->second, graph, &result) == cudaSuccess)
                return found->second;
            cudaGetLastError();
            release(cudaGraphExecDestroy(graphs.extract(found).mapped()));
        }
        cudaGraphExec_t made = nullptr;
        check(cudaGraphInstantiate(&made, graph), "making a graph");
        return graphs[nodes] = made;
    }

    int index = 0;
    cudaDeviceProp properties{};
    cudaStream_t stream = nullptr, transfers = nullptr;
    cudaEvent_t handover = nullptr;
    bool capturing = false;
    std::map<std::size_t, cudaGraphExec_t> graphs;

    std::vector<cudaEvent_t> events;
    std::vector<const char*> stages;  ///< One for each event that is in use.
};

Device::Device(int index, const Tuning& /*tuning*/) : state_(std::make_unique<State>()) {
    state_->index = index;
    state_->properties = properties_of(index);
    activate();
    for (cudaStream_t* stream : {&state_->stream, &state_->transfers})
        check(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking), "creating a stream");
    check(cudaEventCreateWithFlags(&state_->handover, cudaEventDisableTiming), "creating an event");
}

Device::~Device() = default;

void Device::activate() { check(cudaSetDevice(state_->index), "choosing the GPU"); }
int Device::multiprocessors() const { return state_->properties.multiProcessorCount; }
std::size_t Device::memory_bytes() const { return state_->properties.totalGlobalMem; }

Memory Device::allocate(std::size_t bytes) {
    void* block = nullptr;
    check(cudaMalloc(&block, bytes), fmt::format("allocating {} MiB on the GPU", bytes >> 20));
    return {static_cast<std::byte*>(block), [](std::byte* freed) { release(cudaFree(freed)); }};
}

Allocator Device::pinned_allocator() const {
    return [](std::size_t bytes) -> Memory {
        void* block = nullptr;
        check(cudaHostAlloc(&block, bytes, cudaHostAllocPortable),
              fmt::format("pinning {} MiB", bytes >> 20));
        return {static_cast<std::byte*>(block),
                [](std::byte* freed) { release(cudaFreeHost(freed)); }};
    };
}

void Device::clear(void* target, std::size_t bytes) {
    check(cudaMemsetAsync(target, 0, bytes, state_->stream), "clearing");
}

void Device::upload(void* target, const void* source, HostRows shape) {
    copy(target, shape.row_bytes, source, shape.pitch, shape, cudaMemcpyHostToDevice,
         state_->stream);
}

void Device::download(void* target, const void* source, HostRows shape, Transfer transfer) {
    const bool overlapped = transfer == Transfer::overlapped;
    if (overlapped) state_->make_wait(state_->transfers, state_->stream);
    copy(target, shape.pitch, source, shape.row_bytes, shape, cudaMemcpyDefault,
         overlapped ? state_->transfers : state_->stream);
}

void Device::await_transfers() { state_->make_wait(state_->stream, state_->transfers); }

void Device::mark(const char* stage) {
    State& state = *state_;
    if (state.stages.size() == state.events.size()) {
        cudaEvent_t event = nullptr;
        check(cudaEventCreate(&event), "creating an event");
        state.events.push_back(event);
    }
    check(cudaEventRecordWithFlags(
              state.events[state.stages.size()], state.stream,
              state.capturing ? cudaEventRecordExternal : cudaEventRecordDefault),
          "recording an event");
    state.stages.push_back(stage);
}

void Device::finish(std::vector<StageTime>& times) {
    const std::vector<const char*> stages = std::exchange(state_->stages, {});
    check(cudaStreamSynchronize(state_->stream), "drawing");
    for (std::size_t index = 1; index < stages.size(); ++index) {
        if (stages[index] == nullptr) continue;
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, state_->events[index - 1], state_->events[index]),
              "reading an event");
        add_time(times, stages[index], milliseconds);
    }
}

void Device::launch(const void* kernel, unsigned blocks, unsigned threads, const void* argument) {
    void* arguments = const_cast<void*>(argument);
    check(cudaLaunchKernel(kernel, {blocks, 1, 1}, {threads, 1, 1}, &arguments, 0, state_->stream),
          "launching a kernel");
}

void Device::queue_as_graph(const std::function<void()>& queue) {
    State& state = *state_;
    check(cudaStreamBeginCapture(state.stream, cudaStreamCaptureModeRelaxed), "starting a graph");
    state.capturing = true;
    const std::size_t marks_before = state.stages.size();
    const auto end_capture = [&] {
        cudaGraph_t graph = nullptr;
        state.capturing = false;
        check(cudaStreamEndCapture(state.stream, &graph), "ending a graph");
        return std::shared_ptr<CUgraph_st>(
            graph, [](cudaGraph_t ended) { release(cudaGraphDestroy(ended)); });
    };
    try {
        queue();
    } catch (...) {
        state.stages.resize(marks_before);  // The others will never be recorded.
        end_capture();
        throw;
    }
    check(cudaGraphLaunch(state.executable(end_capture().get()), state.stream),
          "launching a graph");
}

}  // namespace rastrum::gpu
