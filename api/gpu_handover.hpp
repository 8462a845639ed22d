#pragma once

#include <functional>
#include <future>
#include <memory>

#include "common/render/frame_routine.hpp"

namespace rastrum {

/// Measured by `rastrum bench --report`; docs/performance.md has the figures.
struct GpuCosts {
    double start_ms = 250;       ///< Loading the driver and making a context.
    double crossover_ms = 0.08;  ///< The CPU wins a call that it finishes sooner than this.
};

/// What `BackendKind::automatic` does. Nobody knows how much work is still to come, so it starts a
/// GPU once the CPU has lost as much time as starting takes, and goes on drawing meanwhile. Since
/// the bits are the same, only the speed shows the change.
class GpuHandover {
public:
    using Factory = std::function<std::unique_ptr<Backend>()>;
    using Work = std::function<void(FrameRoutine&)>;

    GpuHandover(Factory make_gpu, const Tuning& tuning, GpuCosts costs = {})
        : make_gpu_(std::move(make_gpu)), tuning_(tuning), costs_(costs) {}

    /// Should the GPU fail, the work is done again on `cpu`, as is all that follows.
    void run(FrameRoutine& cpu, const Work& work);

    bool on_gpu() const { return gpu_ != nullptr; }

private:
    bool try_on_gpu(const Work& work);

    Factory make_gpu_;  ///< Empty once it has been called.
    Tuning tuning_;
    GpuCosts costs_;
    double lost_ms_ = 0;
    std::future<std::unique_ptr<Backend>> starting_;
    std::unique_ptr<FrameRoutine> gpu_;
};

}  // namespace rastrum
