#pragma once

#include <cstddef>

#include <rastrum/buffer.hpp>
#include <rastrum/color.hpp>

namespace rastrum {

/// The longest side of a frame or a texture, in pixels.
inline constexpr int kMaxImageSide = 32768;

struct Size {
    int width = 0, height = 0;

    constexpr std::size_t pixel_count() const { return static_cast<std::size_t>(width) * height; }
    constexpr double aspect() const { return static_cast<double>(width) / height; }
    friend bool operator==(const Size&, const Size&) = default;
};

/// Rows run top down, with no padding.
struct Image {
    Size size;
    Buffer<Rgba8> pixels;

    Rgba8& at(int column, int row) const {
        return pixels[static_cast<std::size_t>(row) * size.width + column];
    }
    friend bool operator==(const Image&, const Image&) = default;
};

/// Linear light, which may exceed 1, with straight alpha. Rows run top down.
struct LinearImage {
    Size size;
    Buffer<Color> pixels;

    Color& at(int column, int row) const {
        return pixels[static_cast<std::size_t>(row) * size.width + column];
    }
    friend bool operator==(const LinearImage&, const LinearImage&) = default;
};

}  // namespace rastrum
