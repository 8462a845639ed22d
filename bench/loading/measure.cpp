#include "bench/loading/measure.hpp"

#include <chrono>
#include <cstdio>
#include <stdexcept>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rastrum::bench {
namespace {

std::size_t peak_resident_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

[[noreturn]] void run_and_report(const std::function<std::size_t()>& work, int pipe_end) {
    try {
        const std::size_t before = peak_resident_bytes();
        const auto start = std::chrono::steady_clock::now();
        const std::size_t result = work();
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        const Measurement measurement{elapsed.count(), peak_resident_bytes() - before, result};
        _exit(write(pipe_end, &measurement, sizeof measurement) == sizeof measurement ? 0 : 1);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        _exit(1);
    }
}

Measurement measure_once(const std::function<std::size_t()>& work) {
    int ends[2];
    if (pipe(ends) != 0) throw std::runtime_error("cannot make a pipe");
    const pid_t child = fork();
    if (child == 0) run_and_report(work, ends[1]);
    close(ends[1]);
    Measurement measurement;
    const bool reported = read(ends[0], &measurement, sizeof measurement) == sizeof measurement;
    close(ends[0]);
    waitpid(child, nullptr, 0);
    if (!reported) throw std::runtime_error("a measurement failed");
    return measurement;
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
