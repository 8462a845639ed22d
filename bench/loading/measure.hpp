#pragma once

#include <cstddef>
#include <functional>

namespace rastrum::bench {

struct Measurement {
    double seconds = 0;
    std::size_t peak_bytes = 0;  ///< Resident, above what the process held before.
    std::size_t result = 0;
};

/// The fastest of several runs. Each has a fresh process, as a user's has, so that none inherits
/// another's heap. The caller must not have started any thread.
Measurement measure(int runs, const std::function<std::size_t()>& work);

}  // namespace rastrum::bench
