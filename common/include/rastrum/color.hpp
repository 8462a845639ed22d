#pragma once

#include <cstdint>

namespace rastrum {

/// Linear light with the sRGB primaries, and straight alpha.
struct Color {
    float r = 0, g = 0, b = 0, a = 1;
    friend bool operator==(const Color&, const Color&) = default;
};

/// A pixel as files store it: sRGB codes and straight alpha.
struct Rgba8 {
    std::uint8_t r = 0, g = 0, b = 0, a = 255;
    friend bool operator==(const Rgba8&, const Rgba8&) = default;
};

/// The transfer function of IEC 61966-2-1 and its inverse, on 0 to 1.
double linear_from_srgb(double encoded);
double srgb_from_linear(double linear);

}  // namespace rastrum
