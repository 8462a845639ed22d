#include "api/gpu_handover.hpp"

#include <algorithm>
#include <utility>

#include "common/support/stage_clock.hpp"

namespace rastrum {

void GpuHandover::run(FrameRoutine& cpu, const Work& work) {
    if (try_on_gpu(work)) return;
    // Only now is there more work. A lone slow frame must not wait at exit for a GPU to start.
    if (make_gpu_ && lost_ms_ > costs_.start_ms)
        starting_ = std::async(std::launch::async, std::exchange(make_gpu_, nullptr));
    Stopwatch clock;
    work(cpu);
    lost_ms_ += std::max(clock.lap() - costs_.crossover_ms, 0.0);
}

bool GpuHandover::try_on_gpu(const Work& work) {
    try {
        if (starting_.valid() &&
            starting_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            gpu_ = std::make_unique<FrameRoutine>(starting_.get(), tuning_);
        }
        if (gpu_) work(*gpu_);
    } catch (const BackendError&) {
        gpu_.reset();
    }
    return on_gpu();
}

}  // namespace rastrum
