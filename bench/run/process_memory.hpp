#pragma once

#include <cstddef>

namespace rastrum::bench {

/// The most that the process's resident memory has grown since this was made.
class PeakMemory {
public:
    PeakMemory();
    std::size_t bytes() const;

private:
    std::size_t start_;
};

}  // namespace rastrum::bench
