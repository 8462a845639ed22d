#pragma once

#include <cmath>
#include <numbers>

#include <rastrum/affine2.hpp>

namespace rastrum {

/// Steps of the golden angle, which spread any number of samples evenly round a circle.
inline Vec2 spiral_direction(int index) {
    const double turn = index * 2 * std::numbers::pi * std::numbers::phi;
    return {std::cos(turn), std::sin(turn)};
}

}  // namespace rastrum
