#pragma once

#include <cstddef>

#include <rastrum/buffer.hpp>
#include <rastrum/color.hpp>
#include <rastrum/limits.hpp>

namespace rastrum {

struct Size {
    int width = 0, height = 0;

    constexpr std::size_t pixel_count() const { return static_cast<std::size_t>(width) * height; }
    constexpr double aspect() const { return static_cast<double>(width) / height; }
    /// Whether each side is 1 to `kMaxImageSide`.
    constexpr bool is_supported() const {
        return width >= 1 && height >= 1 && width <= kMaxImageSide && height <= kMaxImageSide;
    }
    friend bool operator==(const Size&, const Size&) = default;
};

inline constexpr Size kDefaultSize{1024, 768};

/// Rows run top down, with no padding.
template <class Pixel>
struct BasicImage {
    Size size;
    Buffer<Pixel> pixels;

    Pixel& at(int column, int row) const {
        return pixels[static_cast<std::size_t>(row) * size.width + column];
    }
    friend bool operator==(const BasicImage&, const BasicImage&) = default;
};

using Image = BasicImage<Rgba8>;
/// Linear light, which may exceed 1, with straight alpha.
using LinearImage = BasicImage<Color>;

}  // namespace rastrum
