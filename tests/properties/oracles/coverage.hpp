#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

/// The answers that the rules demand, found by other means than the renderer's. Nothing in this
/// folder includes a production header.
namespace oracle {

using Wide = __int128;

/// In 1/256 pixel from the top-left corner, y down.
struct Point {
    std::int64_t x = 0, y = 0;
};
using Triangle = std::array<Point, 3>;

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, std::int64_t scale) { return {a.x * scale, a.y * scale}; }

inline Point corner_of(int column, int row) { return {256 * column, 256 * row}; }
inline Point center_of(int column, int row) { return corner_of(column, row) + Point{128, 128}; }

/// Vulkan's standard locations, from the pixel's corner.
inline std::vector<Point> sample_offsets(int samples) {
    std::vector<Point> offsets{{8, 8}};
    if (samples == 2) offsets = {{12, 12}, {4, 4}};
    if (samples == 4) offsets = {{6, 2}, {14, 6}, {2, 10}, {10, 14}};
    if (samples == 8)
        offsets = {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}};
    for (Point& offset : offsets) offset = offset * 16;
    return offsets;
}

inline std::int64_t round_to_even(double value) {
    const auto below = static_cast<std::int64_t>(std::floor(value));
    const double excess = value - static_cast<double>(below);
    return below + (excess > 0.5 || (excess == 0.5 && below % 2 != 0) ? 1 : 0);
}

/// Where a vertex with w = 1 lands.
inline Point snap(float x, float y, int width, int height) {
    return {128 * width + round_to_even(x * static_cast<float>(128 * width)),
            128 * height - round_to_even(y * static_cast<float>(128 * height))};
}

inline bool is_counter_clockwise(const Triangle& corners) {
    const Point u = corners[1] - corners[0], v = corners[2] - corners[0];
    return Wide{u.y} * v.x > Wide{u.x} * v.y;
}

/// Knows nothing of top and left edges. It moves the sample by (e, e^2), which takes it off every
/// edge, and asks whether it is strictly inside. e = 2^-27 is small enough for edges up to 2^26.
inline bool covers(const Triangle& corners, Point sample) {
    constexpr Wide kInverseE = Wide{1} << 27;
    int on_the_right = 0, on_the_left = 0;
    Point from = corners[2];
    for (const Point to : corners) {
        const Wide x = (sample.x - from.x) * kInverseE * kInverseE + kInverseE;
        const Wide y = (sample.y - from.y) * kInverseE * kInverseE + 1;
        const Wide side = (to.x - from.x) * y - (to.y - from.y) * x;
        on_the_right += side > 0;
        on_the_left += side < 0;
        from = to;
    }
    return on_the_right == 3 || on_the_left == 3;
}

}  // namespace oracle
