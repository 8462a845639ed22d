#pragma once

#include <functional>
#include <span>
#include <vector>

#include <rastrum/image.hpp>

#include "common/stages/lighting.hpp"

namespace rastrum {

/// A `FloatImage` and the memory that it points into.
struct HostImage {
    HostImage() = default;
    /// The texels are left unset.
    HostImage(std::span<const Size> level_sizes, float inset);

    Size size(int level) const { return {record.width[level], record.height[level]}; }
    Quad<float>& at(int level, int column, int row) const {
        return texels[record.start[level] + static_cast<std::size_t>(row) * record.width[level] +
                      column];
    }

    /// Sets each texel of a level, in parallel, to `texel_at(column, row)`.
    void fill(int level, const std::function<Vector4<float>(int, int)>& texel_at) const;
    /// Makes each later level by blurring and shrinking the one before it.
    void fill_mips() const;

    Buffer<Quad<float>> texels;
    FloatImage record{};
};

/// Sizes that halve, rounding up, until the longer side is at most `least_side`.
std::vector<Size> mip_sizes(Size base, int least_side);

}  // namespace rastrum
