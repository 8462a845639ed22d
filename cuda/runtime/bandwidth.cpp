#include <algorithm>

#include "cuda/cuda_backend.hpp"
#include "cuda/device.hpp"

namespace rastrum::gpu {

Bandwidth measure_bandwidth(int index) {
    // Several times any card's cache.
    constexpr std::size_t kBytes = std::size_t{256} << 20;
    constexpr HostRows kShape{kBytes, 1, kBytes};
    constexpr int kRuns = 4;
    Device device(index, {});
    const Memory on_card = device.allocate(kBytes), pinned = device.pinned_allocator()(kBytes);
    const auto best_rate = [&](const auto& queue) {
        double best = 0;
        for (int run = 0; run < kRuns; ++run) {
            std::vector<StageTime> times;
            device.mark(nullptr);
            queue();
            device.mark("run");
            device.finish(times);
            best = std::max(best, kBytes / times.front().milliseconds);
        }
        return best;
    };
    return {.memory = best_rate([&] { device.clear(on_card.get(), kBytes); }),
            .download = best_rate(
                [&] { device.download(pinned.get(), on_card.get(), kShape, Transfer::in_order); }),
            .upload = best_rate([&] { device.upload(on_card.get(), pinned.get(), kShape); })};
}

}  // namespace rastrum::gpu
