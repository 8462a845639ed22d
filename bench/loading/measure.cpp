#include "bench/loading/measure.hpp"

#include <stdexcept>

#include <sys/resource.h>

#include "common/support/isolation.hpp"
#include "common/support/stage_clock.hpp"

namespace rastrum::bench {
namespace {

std::size_t peak_resident_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

Measurement measure_once(const std::function<std::size_t()>& work) {
    constexpr Allowance kAmple{std::size_t{1} << 40, 3600};
    const Buffer<Measurement> shared =
        buffer_in<Measurement>(shared_memory(sizeof(Measurement)), 1);
    const auto finished = run_isolated(kAmple, [&] {
        const std::size_t before = peak_resident_bytes();
        Stopwatch clock;
        const std::size_t result = work();
        shared[0] = {clock.lap() / 1000, peak_resident_bytes() - before, result};
        return std::string();
    });
    if (!finished) throw std::runtime_error("a measurement failed");
    return shared[0];
}

}  // namespace

Measurement measure(int runs, const std::function<std::size_t()>& work) {
    Measurement best = measure_once(work);
    for (int run = 1; run < runs; ++run) {
        if (const Measurement next = measure_once(work); next.seconds < best.seconds) best = next;
    }
    return best;
}

}  // namespace rastrum::bench
