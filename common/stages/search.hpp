#pragma once

#include "common/stages/portable.hpp"

namespace rastrum {

/// The last index from `low` and below `high` that passes the test. `low` must pass, and none after
/// one that fails. It stands in for `std::partition_point`, which nvcc silently compiles into an
/// endless loop.
template <class Index, class Test>
RASTRUM_STAGE Index last_passing(Index low, Index high, const Test& passes) {
    while (high - low > 1) {
        const Index middle = low + (high - low) / 2;
        if (passes(middle)) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

}  // namespace rastrum
