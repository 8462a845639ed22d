#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include <rastrum/color.hpp>
#include <rastrum/math.hpp>

namespace rastrum {

enum class LightKind : std::uint8_t { ambient, directional, point, spot };

/// A light sits at its node's origin and shines down the node's -Z.
struct Light {
    LightKind kind = LightKind::directional;
    /// What a white matte surface that faces the light shows, before any falloff.
    Color color{1, 1, 1};
    /// At a distance d, point and spot lights are divided by [0] + [1] d + [2] d^2.
    std::array<float, 3> falloff{1, 0, 0};
    /// They fade to nothing at this distance, as in KHR_lights_punctual.
    float range = std::numeric_limits<float>::infinity();
    /// A spot is at full strength within `inner_cone` of its axis, and dark beyond `outer_cone`.
    Angle inner_cone = degrees(0), outer_cone = degrees(45);
};

}  // namespace rastrum
