#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/scene/primitives.hpp"

namespace rastrum {

/// Renumbers `indices` to count only the vertices in use, and returns the old number of each.
/// The cost follows the indices, so that many small parts of one large array stay cheap.
std::vector<std::uint32_t> compact_indices(std::vector<std::uint32_t>& indices);

}  // namespace rastrum
