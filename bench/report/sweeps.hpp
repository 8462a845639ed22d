#pragma once

#include <string>
#include <vector>

#include "bench/run/race.hpp"

namespace rastrum::bench {

struct SweepPoint {
    double value = 0;
    std::uint64_t stored_triangles = 0;  ///< Each mesh counts once, however often it is drawn.
    std::vector<Result> results;
};

/// One quantity grows while the rest stay as they are.
struct Sweep {
    std::string quantity, scene;
    std::vector<SweepPoint> points;
};

/// Races on triangle count, triangle size, resolution and instances. A `scale` below 1 shrinks
/// the images, and leaves out each sweep's largest points.
std::vector<Sweep> run_sweeps(const RaceSettings& settings, double scale);

}  // namespace rastrum::bench
