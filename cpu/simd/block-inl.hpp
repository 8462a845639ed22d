#pragma once

#include "common/stages/portable.hpp"
#include "common/stages/view.hpp"

RASTRUM_LANES_BEGIN

/// Tiles are made of square blocks of pixels. A vector holds a block, or some rows of one.
inline constexpr int kBlockSide = 4;
inline constexpr int kBlockPixels = kBlockSide * kBlockSide;

/// The two left columns come first, which is how vectors of depths and ids interleave into keys.
template <class I>
RASTRUM_STAGE I place_in_block(I x, I y) {
    return (x & 1) | (y & 3) << 1 | (x & 2) << 2;
}

/// The reverse. It reads only the lowest four bits.
template <class I>
RASTRUM_STAGE Subpixel<I> pixel_in_block(I place) {
    return {(place & 1) | (place >> 2 & 2), place >> 1 & 3};
}

RASTRUM_LANES_END
