#include "common/prepare/float_image.hpp"

#include "common/stages/float_image-inl.hpp"
#include "common/support/memory.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {

HostImage::HostImage(std::span<const Size> level_sizes, float inset) : record{.inset = inset} {
    std::size_t total = 0;
    for (const Size size : level_sizes) {
        record.start.at(record.levels) = static_cast<std::int32_t>(total);
        record.width[record.levels] = size.width;
        record.height[record.levels++] = size.height;
        total += size.pixel_count();
    }
    texels = uninitialized_buffer<Quad<float>>(total);
    record.texels = texels.data();
}

void HostImage::fill(int level, const std::function<Vector4<float>(int, int)>& texel_at) const {
    parallel_each(record.height[level], 1, [&](std::size_t index) {
        const int row = static_cast<int>(index);
        for (int column = 0; column < record.width[level]; ++column)
            at(level, column, row) = {texel_at(column, row)};
    });
}

void HostImage::fill_mips() const {
    const auto coordinate = [&](int index, float offset, int size) {
        return (to_float(index) + offset + record.inset) / (to_float(size - 1) + 2 * record.inset);
    };
    // Four bilinear samples this far out make the binomial filter 1 3 3 1, or 1 2 1 where the
    // texels of the two levels line up.
    const float reach = record.inset > 0 ? 0.375F : 0.25F;
    for (int level = 1; level < record.levels; ++level) {
        fill(level, [&](int column, int row) {
            Vector4<float> sum{0, 0, 0, 0};
            for (const float down : {-reach, reach}) {
                for (const float across : {-reach, reach}) {
                    sum =
                        sum + sample_level(record, coordinate(column, across, record.width[level]),
                                           coordinate(row, down, record.height[level]), level - 1);
                }
            }
            return sum * 0.25F;
        });
    }
}

std::vector<Size> mip_sizes(Size base, int least_side) {
    std::vector<Size> sizes{base};
    while (std::max(sizes.back().width, sizes.back().height) > least_side) {
        sizes.push_back({divide_up(sizes.back().width, 2), divide_up(sizes.back().height, 2)});
    }
    return sizes;
}

}  // namespace rastrum
