#pragma once

#include "common/stages/portable.hpp"

RASTRUM_LANES_BEGIN

/// Tiles are made of square blocks of pixels. A vector holds a block, or some rows of one.
inline constexpr int kBlockSide = 4;
inline constexpr int kBlockPixels = kBlockSide * kBlockSide;

/// The two left columns come first, which is how vectors of depths and ids interleave into keys.
template <class I>
RASTRUM_STAGE I place_in_block(I x, I y) {
    return (x & 1) | (y & 3) << 1 | (x & 2) << 2;
}

RASTRUM_LANES_END
