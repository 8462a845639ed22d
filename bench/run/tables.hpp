#pragma once

#include <span>
#include <string>

#include "bench/run/race.hpp"

namespace rastrum::bench {

std::string table_heading();
/// The rows of one race. The speed of each is given against the last.
std::string table_rows(std::span<const Result> race_results);

std::string results_as_json(std::span<const Result> results);

}  // namespace rastrum::bench
