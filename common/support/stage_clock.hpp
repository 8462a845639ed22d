#pragma once

#include <algorithm>
#include <chrono>
#include <string_view>
#include <utility>
#include <vector>

#include <rastrum/frame.hpp>

namespace rastrum {

class Stopwatch {
public:
    /// The milliseconds since the last lap, or since construction.
    double lap() {
        const auto previous = std::exchange(start_, Clock::now());
        return std::chrono::duration<double, std::milli>(start_ - previous).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// Adds to a stage's total. Stages are listed in the order in which they first ran.
inline void add_time(std::vector<StageTime>& times, std::string_view name, double milliseconds) {
    const auto found = std::ranges::find(times, name, &StageTime::name);
    if (found == times.end()) {
        times.push_back({std::string(name), milliseconds});
    } else {
        found->milliseconds += milliseconds;
    }
}

}  // namespace rastrum
