#pragma once

#include <vector>

#include "scenes/readers/import.hpp"

namespace rastrum {

/// A file's positions in order, in the pieces that they were read in.
using PositionBlocks = std::vector<std::vector<Vec3>>;

/// Narrows positions to float. Those far from the origin for their spread are first moved to it,
/// and tiny or huge ones are scaled by a power of two. Ordinary ones stay as they are.
/// The transform of the model's top node is set to undo that.
std::vector<Float3> recentre_model(PositionBlocks blocks, Import& import);

}  // namespace rastrum
