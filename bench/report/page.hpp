#pragma once

#include <span>
#include <string>

#include "bench/report/machine.hpp"
#include "bench/report/sweeps.hpp"

namespace rastrum::bench {

/// Where a GPU is faster than the CPU in a sweep, as a sentence.
std::string describe_crossover(const Sweep& sweep);

/// One HTML page that loads nothing else.
std::string report_page(const MachineLimits& limits, std::span<const Sweep> sweeps,
                        std::span<const Result> scenes);

}  // namespace rastrum::bench
