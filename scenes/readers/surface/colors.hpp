#pragma once

#include <vector>

#include <rastrum/math.hpp>

namespace rastrum {

/// Makes a file's sRGB colours linear. They run from 0 to 1, or to 255 if any is plainly above 1.
/// A negative alpha marks one that the file left out, and `kNoColor` becomes white.
/// Alphas that are all zero were never filled in, and become opaque.
void linearize_colors(std::vector<Float4>& colors);

inline constexpr Float4 kNoColor{-1, -1, -1, -1};

}  // namespace rastrum
