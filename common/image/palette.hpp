#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <rastrum/color.hpp>

namespace rastrum {

/// Chooses one palette for many pictures. Pixels that are less than half opaque are left out.
class Palette {
public:
    static constexpr bool is_visible(Rgba8 pixel) { return pixel.a >= 128; }

    Palette();

    void count(std::span<const Rgba8> pixels);
    /// Ends the counting. There are 1 to `most` colours, and pictures of no more keep them all.
    std::vector<Rgba8> choose(std::size_t most);
    /// The nearest of those to a pixel that was counted.
    std::uint8_t index_of(Rgba8 pixel) const {
        return static_cast<std::uint8_t>(table_[key_of(pixel)]);
    }

private:
    static constexpr std::uint32_t key_of(Rgba8 pixel) {
        return static_cast<std::uint32_t>(pixel.r << 16 | pixel.g << 8 | pixel.b);
    }

    /// For each of the 2^24 colours, its count, and after `choose` its index.
    std::unique_ptr<std::uint32_t[], void (*)(void*)> table_;
    std::vector<Rgba8> seen_;
};

}  // namespace rastrum
