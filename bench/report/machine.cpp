#include "bench/report/machine.hpp"

#include <algorithm>
#include <cstring>

#include "common/support/parallel.hpp"
#include "common/support/stage_clock.hpp"

namespace rastrum::bench {
namespace {

/// All cores copy one half of a block onto the other. Both the reads and the writes count.
double host_bandwidth() {
    constexpr std::size_t kHalf = std::size_t{256} << 20, kGrain = std::size_t{1} << 20;
    constexpr int kRuns = 4;
    const Buffer<std::byte> block(2 * kHalf);
    double best = 0;
    for (int run = 0; run < kRuns; ++run) {
        Stopwatch clock;
        parallel_ranges(kHalf, kGrain, [&](std::size_t begin, std::size_t end) {
            std::memcpy(&block[kHalf + begin], &block[begin], end - begin);
        });
        best = std::max(best, 2 * kHalf / clock.lap());
    }
    return best;
}

}  // namespace

MachineLimits measure_machine(int device_index) {
    MachineLimits limits{host_bandwidth()};
    Stopwatch clock;
    try {
        gpu::make_backend(device_index, {});
    } catch (const BackendError&) {
        return limits;
    }
    limits.card_start_ms = clock.lap();
    limits.card = gpu::measure_bandwidth(device_index);
    return limits;
}

}  // namespace rastrum::bench
