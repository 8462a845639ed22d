#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/prepare/selection.hpp"
#include "common/stages/key.hpp"

namespace rastrum {

/// Instances that are drawn together, in drawing order.
struct Batch {
    std::vector<Run> runs;
    std::int32_t count = 0;
    std::uint32_t slot_end = 1;  ///< One more than the last slot.

    /// See composing.hpp. Either may be empty when a GPU composes its own.
    Buffer<Instance> instances;
    Buffer<std::uint32_t> first_slots;

    BatchData data() const { return {instances.data(), first_slots.data(), count}; }

    /// In the whole scene, from 0.
    std::uint32_t number_of(std::uint32_t index) const { return run_at(index).number_of(index); }

    /// Calls `visit(index, run)` for the instances from `begin` to `end`.
    template <class Visit>
    RASTRUM_STAGE void for_each(std::uint32_t begin, std::uint32_t end, const Visit& visit) const {
        for (std::uint32_t index = begin; index < end;) {
            const Run& run = run_at(index);
            const auto stop = &run == &runs.back() ? end : std::min(end, (&run)[1].first_index);
            for (; index < stop; ++index) visit(index, run);
        }
    }

private:
    const Run& run_at(std::uint32_t index) const { return run_of(runs.data(), runs.size(), index); }
};

/// Cuts a selection into bounded batches, so that a DAG is never expanded whole. The work is for
/// each range, however many instances it has.
class BatchPlanner {
public:
    BatchPlanner(const PreparedHierarchy& hierarchy, Selection selection);

    bool done() const { return range_ == selection_.size(); }

    /// The next instances: up to `most`, and as many as have room for their slots.
    Batch next(std::uint32_t most);

private:
    Selection peek(std::uint32_t most) const;
    void pass(std::uint32_t count);

    const PreparedHierarchy& hierarchy_;
    Selection selection_;
    std::size_t range_ = 0;
};

}  // namespace rastrum
