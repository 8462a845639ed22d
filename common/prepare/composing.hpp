#pragma once

#include "common/prepare/batch.hpp"
#include "common/prepare/frame_view.hpp"
#include "common/support/memory.hpp"

/// Fills in a batch's arrays on the host's threads.
namespace rastrum {

/// Both of them. Matrices are composed in double from the root down, and narrowed once.
void compose(const PreparedHierarchy& hierarchy, const FrameView& frame, MemoryPool& memory,
             Batch& batch);

/// Only `first_slots`, which is enough to tell the instance of a key.
void number_slots(const PreparedHierarchy& hierarchy, MemoryPool& memory, Batch& batch);

}  // namespace rastrum
