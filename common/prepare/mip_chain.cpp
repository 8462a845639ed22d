#include "common/prepare/mip_chain.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "common/support/memory.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

using CodeTable = std::array<std::int16_t, 256>;

CodeTable make_table(Encoding encoding) {
    CodeTable table{};
    for (int code = 0; code < 256; ++code) {
        const double value =
            encoding == Encoding::srgb ? linear_from_srgb(code / 255.0) : code / 255.0;
        table[code] = static_cast<std::int16_t>(std::lround(value * kTexelOne));
    }
    return table;
}

struct Level {
    Texel* origin;
    int width, height;

    /// Rows -1 and `height`, and columns -1 and `width`, are the border.
    Texel* row(std::ptrdiff_t y) const { return origin + y * (width + 2); }
};

Size level_size(Size base, int level) {
    return {std::max(base.width >> level, 1), std::max(base.height >> level, 1)};
}

/// Fills each row by `fill(y, row)`, and then the border.
template <class Fill>
void fill_level(const Level& level, const MipFormat& format, Fill fill) {
    constexpr int kGrainTexels = 65536;
    const int right = level.width - 1, bottom = level.height - 1;
    parallel_each(level.height, kGrainTexels / level.width, [&](std::size_t y) {
        Texel* row = level.row(static_cast<int>(y));
        fill(static_cast<int>(y), row);
        row[-1] = row[format.repeats_u ? right : 0];
        row[level.width] = row[format.repeats_u ? 0 : right];
    });
    std::copy_n(level.row(format.repeats_v ? bottom : 0) - 1, level.width + 2, level.row(-1) - 1);
    std::copy_n(level.row(format.repeats_v ? 0 : bottom) - 1, level.width + 2,
                level.row(level.height) - 1);
}

/// Sums alternate channels in the halves of a 64-bit word, where they cannot overflow.
Texel mean_of_four(Texel a, Texel b, Texel c, Texel d) {
    constexpr std::uint64_t kAlternate = 0x0000'FFFF'0000'FFFF, kRounding = 0x0000'0002'0000'0002;
    const auto top = std::bit_cast<std::uint64_t>(a) + std::bit_cast<std::uint64_t>(b);
    const auto bottom = std::bit_cast<std::uint64_t>(c) + std::bit_cast<std::uint64_t>(d);
    const auto mean = [&](int shift) {
        const std::uint64_t sum = (top >> shift & kAlternate) + (bottom >> shift & kAlternate);
        return ((sum + kRounding) >> 2 & kAlternate) << shift;
    };
    return std::bit_cast<Texel>(mean(0) | mean(16));
}

/// How much of each of the source texels from 2 * index lies under texel `index`. They sum to
/// `source_size`.
std::array<std::int64_t, 3> footprint(int index, int source_size) {
    const int size = source_size / 2;
    if (source_size == 1) return {1, 0, 0};
    if (source_size % 2 == 0) return {size, size, 0};
    return {size - index, size, index + 1};
}

Texel mean_by_area(const Level& source, int x, int y) {
    const auto across = footprint(x, source.width), down = footprint(y, source.height);
    std::array<std::int64_t, 4> sum{};
    for (int dy = 0; dy < 3 && down[dy] != 0; ++dy) {
        for (int dx = 0; dx < 3 && across[dx] != 0; ++dx) {
            const Texel texel = source.row(2 * y + dy)[2 * x + dx];
            const std::int64_t weight = across[dx] * down[dy];
            sum = {sum[0] + texel.r * weight, sum[1] + texel.g * weight, sum[2] + texel.b * weight,
                   sum[3] + texel.a * weight};
        }
    }
    const double scale = 1 / (static_cast<double>(source.width) * source.height);
    const auto mean = [&](int channel) {
        return static_cast<std::int16_t>(std::lrint(static_cast<double>(sum[channel]) * scale));
    };
    return {mean(0), mean(1), mean(2), mean(3)};
}

void reduce(const Level& source, const Level& level, const MipFormat& format) {
    const bool halves_exactly = source.width % 2 == 0 && source.height % 2 == 0;
    fill_level(level, format, [&, width = level.width](int y, Texel* row) {
        if (!halves_exactly) {
            for (int x = 0; x < width; ++x) row[x] = mean_by_area(source, x, y);
            return;
        }
        const Texel *top = source.row(2 * y), *bottom = source.row(2 * y + 1);
        for (int x = 0; x < width; ++x) {
            row[x] = mean_of_four(top[2 * x], top[2 * x + 1], bottom[2 * x], bottom[2 * x + 1]);
        }
    });
}

void decode(const Image& image, const Level& level, const MipFormat& format) {
    static const CodeTable srgb = make_table(Encoding::srgb), linear = make_table(Encoding::linear);
    const CodeTable& color = format.encoding == Encoding::srgb ? srgb : linear;
    fill_level(level, format, [&, width = level.width](int y, Texel* row) {
        const Rgba8* pixels = &image.at(0, y);
        for (int x = 0; x < width; ++x) {
            const Rgba8 pixel = pixels[x];
            row[x] = {color[pixel.r], color[pixel.g], color[pixel.b], linear[pixel.a]};
        }
    });
}

}  // namespace

MipChain build_mip_chain(const Image& image, const MipFormat& format) {
    const auto longer_side = static_cast<unsigned>(std::max(image.size.width, image.size.height));
    TextureRecord record{
        .width = image.size.width,
        .height = image.size.height,
        .levels = format.has_mips ? static_cast<int>(std::bit_width(longer_side)) : 1};
    std::size_t total = 0;  // Below 2^31 for the largest image.
    for (int index = 0; index < record.levels; ++index) {
        const auto [width, height] = level_size(image.size, index);
        record.level_start[index] = static_cast<std::int32_t>(total + width + 3);
        total += Size{width + 2, height + 2}.pixel_count();
    }
    const auto texels = uninitialized_buffer<Texel>(total);
    record.texels = texels.data();

    const auto level = [&](int index) {
        const auto [width, height] = level_size(image.size, index);
        return Level{texels.data() + record.level_start[index], width, height};
    };
    decode(image, level(0), format);
    for (int index = 1; index < record.levels; ++index)
        reduce(level(index - 1), level(index), format);
    return {texels, record};
}

}  // namespace rastrum
