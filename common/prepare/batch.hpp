#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "common/prepare/frame_view.hpp"
#include "common/prepare/selection.hpp"
#include "common/stages/key.hpp"
#include "common/support/memory.hpp"

namespace rastrum {

/// Instances with their composed matrices, in drawing order.
struct Batch {
    Buffer<Instance> instances;
    Buffer<std::uint32_t> first_slots;
    Buffer<std::uint32_t> numbers;  ///< Of each instance in the whole scene, from 0.
    std::int32_t count = 0;

    BatchData data() const { return {instances.data(), first_slots.data(), count}; }
    /// One more than the last slot.
    std::uint32_t slot_end() const { return first_slots[count]; }
};

/// Walks the hierarchy for a selection, a bounded batch at a time, so that a DAG is never
/// expanded whole. Matrices are composed in double from the root down, and narrowed once.
class BatchPlanner {
public:
    BatchPlanner(const PreparedHierarchy& hierarchy, const FrameView& frame, Selection selection);

    bool done() const { return remaining_ == 0; }

    /// Told how many of a batch's instances are ready, a few times while it is composed.
    using Progress = std::function<void(const Batch& batch, std::size_t count)>;

    /// The next instances: up to `most`, and as many as have room for their slots.
    Batch next(std::uint32_t most, MemoryPool& memory, const Progress& progress = {});

private:
    /// Writes the numbers of the next instances, without passing them.
    void peek(std::span<std::uint32_t> numbers) const;
    void pass(std::uint32_t count);

    const PreparedHierarchy& hierarchy_;
    const FrameView& frame_;
    Selection selection_;
    std::size_t range_ = 0;
    std::uint64_t remaining_;
};

}  // namespace rastrum
