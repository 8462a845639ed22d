#pragma once

#include <span>
#include <string>

#include "bench/run/race.hpp"

namespace rastrum::bench {

struct MachineNames {
    std::string processor;
    int cores;
    std::string_view simd;
    std::string gpu;  ///< Empty when there is none.
};

MachineNames describe_machine();

/// The time of a GPU's kernels, by device events.
double kernel_ms(const Result& result);

std::string table_heading();
/// The rows of one race. The speed of each is given against the last.
std::string table_rows(std::span<const Result> race_results);

std::string results_as_json(std::span<const Result> results);

}  // namespace rastrum::bench
