#pragma once

#include <cstdint>

#include "cuda/namespace.hpp"

namespace rastrum::RASTRUM_GPU {

/// Whether to draw a batch in waves. Each wave is another pass over all its clusters, which pays
/// only where many are hidden. Draws that follow one policy should be alike, since the last one
/// decides for the next.
class WavePolicy {
public:
    static constexpr int kRestingDraws = 15;

    WavePolicy(bool allowed, int multiprocessors)
        : least_slots_(allowed ? kLeastSlotsPerMultiprocessor * multiprocessors : UINT64_MAX) {}

    bool is_large(std::uint64_t slots) const { return slots >= least_slots_; }

    /// Counts a draw, and says whether it takes waves.
    bool next_draw(std::uint64_t slots) {
        if (!is_large(slots)) return false;
        if (resting_ == 0) return true;
        --resting_;
        return false;
    }

    void learn(std::uint64_t slots, std::uint64_t hidden) {
        if (hidden * kSlotsForEachHidden < slots) resting_ = kRestingDraws;
    }

private:
    /// With fewer clusters than this, the extra launches cost more than the waves save.
    static constexpr std::uint64_t kLeastSlotsPerMultiprocessor = 1024;
    static constexpr std::uint64_t kSlotsForEachHidden = 4;

    std::uint64_t least_slots_;
    int resting_ = 0;
};

}  // namespace rastrum::RASTRUM_GPU
