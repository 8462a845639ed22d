#include "common/prepare/mip_chain.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "common/stages/texels-inl.hpp"
#include "common/support/memory.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

/// A texel as it is filtered.
using Channels = std::array<std::int16_t, 4>;

/// How a format's texels are made from an image's codes and from filtered channels, and read back.
template <TexelFormat Format>
class Codec {
public:
    using Stored = std::conditional_t<Format == TexelFormat::wide, Channels, std::int32_t>;

    explicit Codec(Encoding encoding) {
        for (int code = 0; code < 256; ++code) {
            const double value = linear_of_code(code, encoding);
            alphas_[code] = static_cast<std::int16_t>(std::lround(code * (kTexelOne / 255.0)));
            const double stored = Format == TexelFormat::roots ? std::sqrt(value) : value;
            const auto field = static_cast<std::int32_t>(
                std::lround(stored * (Format == TexelFormat::wide ? kTexelOne : 1023)));
            fields_[code] = field;
            blues_[code] = pack_texel(0, 0, field & 1023);
        }
    }

    Stored from_codes(Rgba8 pixel) const {
        if constexpr (Format == TexelFormat::wide) {
            const auto channel = [&](std::uint8_t code) {
                return static_cast<std::int16_t>(fields_[code]);
            };
            return {channel(pixel.r), channel(pixel.g), channel(pixel.b), alphas_[pixel.a]};
        } else {
            return pack_texel(fields_[pixel.r], fields_[pixel.g], 0) | blues_[pixel.b];
        }
    }

    static Stored from_channels(Channels channels) {
        if constexpr (Format == TexelFormat::wide) {
            return channels;
        } else {
            const auto field = [&](int index) {
                const float value = channels[index];
                const float code =
                    Format == TexelFormat::roots ? std::sqrt(value * 32) : value / 32;
                // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is slow.
                return static_cast<std::int32_t>(code + 0.5F);
            };
            return pack_texel(field(0), field(1), field(2));
        }
    }

    static Channels channels_of(Stored texel) {
        if constexpr (Format == TexelFormat::wide) {
            return texel;
        } else {
            return std::bit_cast<Channels>(unpack_texel(texel, Format));
        }
    }

private:
    std::array<std::int32_t, 256> fields_{}, blues_{};
    std::array<std::int16_t, 256> alphas_{};
};

template <class Stored>
struct Level {
    Stored* origin;
    int width, height;

    /// Rows -1 and `height`, and columns -1 and `width`, are the border.
    Stored* row(std::ptrdiff_t y) const { return origin + y * (width + 2); }
};

Size level_size(Size base, int level) {
    return {std::max(base.width >> level, 1), std::max(base.height >> level, 1)};
}

/// Fills each row by `fill(y, row)`, and then the border.
template <class Stored, class Fill>
void fill_level(const Level<Stored>& level, const MipFormat& format, Fill fill) {
    constexpr int kGrainTexels = 65536;
    const int right = level.width - 1, bottom = level.height - 1;
    parallel_each(level.height, kGrainTexels / level.width, [&](std::size_t y) {
        Stored* row = level.row(static_cast<int>(y));
        fill(static_cast<int>(y), row);
        row[-1] = row[format.repeats_u ? right : 0];
        row[level.width] = row[format.repeats_u ? 0 : right];
    });
    std::copy_n(level.row(format.repeats_v ? bottom : 0) - 1, level.width + 2, level.row(-1) - 1);
    std::copy_n(level.row(format.repeats_v ? 0 : bottom) - 1, level.width + 2,
                level.row(level.height) - 1);
}

/// Sums alternate channels in the halves of a 64-bit word, where they cannot overflow.
Channels mean_of_four(Channels a, Channels b, Channels c, Channels d) {
    constexpr std::uint64_t kAlternate = 0x0000'FFFF'0000'FFFF, kRounding = 0x0000'0002'0000'0002;
    const auto top = std::bit_cast<std::uint64_t>(a) + std::bit_cast<std::uint64_t>(b);
    const auto bottom = std::bit_cast<std::uint64_t>(c) + std::bit_cast<std::uint64_t>(d);
    const auto mean = [&](int shift) {
        const std::uint64_t sum = (top >> shift & kAlternate) + (bottom >> shift & kAlternate);
        return ((sum + kRounding) >> 2 & kAlternate) << shift;
    };
    return std::bit_cast<Channels>(mean(0) | mean(16));
}

/// How much of each of the source texels from 2 * index lies under texel `index`. They sum to
/// `source_size`.
std::array<std::int64_t, 3> footprint(int index, int source_size) {
    const int size = source_size / 2;
    if (source_size == 1) return {1, 0, 0};
    if (source_size % 2 == 0) return {size, size, 0};
    return {size - index, size, index + 1};
}

template <class Format>
Channels mean_by_area(const Level<typename Format::Stored>& source, int x, int y) {
    const auto across = footprint(x, source.width), down = footprint(y, source.height);
    std::array<std::int64_t, 4> sum{};
    for (int dy = 0; dy < 3 && down[dy] != 0; ++dy) {
        for (int dx = 0; dx < 3 && across[dx] != 0; ++dx) {
            const Channels texel = Format::channels_of(source.row(2 * y + dy)[2 * x + dx]);
            for (int channel = 0; channel < 4; ++channel)
                sum[channel] += texel[channel] * across[dx] * down[dy];
        }
    }
    const double scale = 1 / (static_cast<double>(source.width) * source.height);
    const auto mean = [&](int channel) {
        return static_cast<std::int16_t>(std::lrint(static_cast<double>(sum[channel]) * scale));
    };
    return {mean(0), mean(1), mean(2), mean(3)};
}

template <class Format, class Stored>
void reduce(const Level<Stored>& source, const Level<Stored>& level, const MipFormat& format) {
    const bool halves_exactly = source.width % 2 == 0 && source.height % 2 == 0;
    fill_level(level, format, [&](int y, Stored* __restrict row) {
        const int width = level.width;
        if (!halves_exactly) {
            for (int x = 0; x < width; ++x)
                row[x] = Format::from_channels(mean_by_area<Format>(source, x, y));
            return;
        }
        const Stored *top = source.row(2 * y), *bottom = source.row(2 * y + 1);
        for (int x = 0; x < width; ++x) {
            row[x] = Format::from_channels(mean_of_four(
                Format::channels_of(top[2 * x]), Format::channels_of(top[2 * x + 1]),
                Format::channels_of(bottom[2 * x]), Format::channels_of(bottom[2 * x + 1])));
        }
    });
}

template <TexelFormat Format>
MipChain build_chain(const Image& image, const MipFormat& format) {
    using Stored = typename Codec<Format>::Stored;
    const auto longer_side = static_cast<unsigned>(std::max(image.size.width, image.size.height));
    TextureRecord record{
        .width = image.size.width,
        .height = image.size.height,
        .levels = format.has_mips ? static_cast<int>(std::bit_width(longer_side)) : 1,
        .unit_scale = 1 / to_float(unit_of(Format)),
        .format = Format};
    std::size_t total = 0;  // Below 2^31 for the largest image.
    for (int index = 0; index < record.levels; ++index) {
        const auto [width, height] = level_size(image.size, index);
        record.level_start[index] = static_cast<std::int32_t>(total + width + 3);
        total += Size{width + 2, height + 2}.pixel_count();
    }
    const auto words =
        uninitialized_buffer<std::int32_t>(total * sizeof(Stored) / sizeof(std::int32_t));
    record.words = words.data();

    const auto level = [&](int index) {
        const auto [width, height] = level_size(image.size, index);
        return Level<Stored>{reinterpret_cast<Stored*>(words.data()) + record.level_start[index],
                             width, height};
    };
    const Codec<Format> codec(format.encoding);
    fill_level(level(0), format, [&](int y, Stored* row) {
        std::transform(&image.at(0, y), &image.at(0, y) + image.size.width, row,
                       [&](Rgba8 pixel) { return codec.from_codes(pixel); });
    });
    for (int index = 1; index < record.levels; ++index)
        reduce<Codec<Format>>(level(index - 1), level(index), format);
    return {words, record};
}

}  // namespace

MipChain build_mip_chain(const Image& image, const MipFormat& format) {
    if (format.has_alpha) return build_chain<TexelFormat::wide>(image, format);
    return format.encoding == Encoding::srgb ? build_chain<TexelFormat::roots>(image, format)
                                             : build_chain<TexelFormat::packed>(image, format);
}

}  // namespace rastrum
