#pragma once

#include "common/stages/coverage-inl.hpp"
#include "common/stages/depth-inl.hpp"

/// Lines one pixel wide at one sample, by the diamond-exit rule (Direct3D 11.3, section 3.4.3).
RASTRUM_LANES_BEGIN

struct ThinLine {
    Subpixel<std::int32_t> from, to;  ///< Not equal.
    DepthPlane<float> depth;
};

RASTRUM_STAGE std::int32_t magnitude(std::int32_t value) { return max(value, -value); }

RASTRUM_STAGE bool is_y_major(const ThinLine& line) {
    return magnitude(line.to.x - line.from.x) < magnitude(line.to.y - line.from.y);
}

/// A diamond owns its two lower edges and bottom corner, and for a y-major line its right corner.
RASTRUM_STAGE bool in_diamond(const ThinLine& line, Subpixel<std::int32_t> p,
                              Subpixel<std::int32_t> center) {
    const std::int32_t dx = p.x - center.x, dy = p.y - center.y;
    const std::int32_t distance = magnitude(dx) + magnitude(dy);
    if (distance != kHalfPixel) return distance < kHalfPixel;
    return dy > 0 || (dx == kHalfPixel && is_y_major(line));
}

/// Calls `visit(column, row)` for each pixel of `window` whose diamond the line leaves.
template <class Visit>
RASTRUM_STAGE void for_each_pixel(const ThinLine& line, const PixelRect<std::int32_t>& window,
                                  Visit visit) {
    // Below, x is the major axis. Swapping is its own inverse.
    const bool swapped = is_y_major(line);
    const auto major_first = [&](Subpixel<std::int32_t> p) {
        return swapped ? Subpixel<std::int32_t>{p.y, p.x} : p;
    };
    const auto from = major_first(line.from), to = major_first(line.to);
    const auto low = from.x < to.x ? from : to, high = from.x < to.x ? to : from;
    const auto first = major_first({window.x0, window.y0});
    const auto last = major_first({window.x1, window.y1});
    const std::int64_t run = high.x - low.x, rise = high.y - low.y;

    const std::int32_t end = min(high.x >> kSubpixelBits, last.x);
    for (std::int32_t x = max((low.x - 1) >> kSubpixelBits, first.x); x <= end; ++x) {
        // Of each column, only the diamond that holds the line at the column's centre is met.
        const std::int32_t center_x = x * kSubpixelsPerPixel + kHalfPixel;
        const std::int64_t scaled_y = low.y * run + (center_x - low.x) * rise;
        if (scaled_y <= 0) continue;
        const auto y = static_cast<std::int32_t>((scaled_y - 1) / (run * kSubpixelsPerPixel));
        if (y < first.y || y > last.y) continue;

        const auto pixel = major_first({x, y});
        const auto center = center_of(pixel.x, pixel.y);
        const bool enters =
            (low.x <= center_x && center_x <= high.x) || in_diamond(line, line.from, center);
        if (enters && !in_diamond(line, line.to, center)) visit(pixel.x, pixel.y);
    }
}

RASTRUM_LANES_END
