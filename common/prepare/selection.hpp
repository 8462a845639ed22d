#pragma once

#include <cstdint>
#include <vector>

#include "common/prepare/frame_view.hpp"
#include "common/prepare/hierarchy.hpp"

namespace rastrum {

/// Instances by their numbers, counted from 0 in drawing order.
struct InstanceRange {
    std::uint32_t first, count;
};

/// Sorted, and without overlaps.
using Selection = std::vector<InstanceRange>;

void append(Selection& selection, InstanceRange range);
std::uint64_t count_of(const Selection& selection);

Selection select_all(const PreparedHierarchy& hierarchy);

/// Leaves out the large subtrees that cannot reach the window. Small ones are cheaper to compose
/// and leave to the backend.
Selection select_visible(const PreparedHierarchy& hierarchy, const FrameView& frame,
                         const PixelRect<std::int32_t>& window);

}  // namespace rastrum
