#pragma once

#include <optional>

#include "cuda/cuda_backend.hpp"

namespace rastrum::bench {

/// What no renderer can outrun on this machine. Rates are in bytes a millisecond.
struct MachineLimits {
    double host_bandwidth = 0;
    std::optional<gpu::Bandwidth> card;
    double card_start_ms = 0;
};

/// Must come before any other use of the card, so as to time its start.
MachineLimits measure_machine(int device_index);

}  // namespace rastrum::bench
