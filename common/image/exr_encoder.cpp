/// Scan lines in ZIP blocks, as "OpenEXR File Layout" describes them. tinyexr would compress them
/// on one thread, and hold five copies of the image.

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <new>
#include <vector>

#include <libdeflate.h>

#include "common/image/encoders.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kBlockRows = 16;

std::string packed(const auto&... values) {
    return (... + std::string(reinterpret_cast<const char*>(&values), sizeof values));
}

std::string attribute(const std::string& name, const char* type, const std::string& value) {
    return name + '\0' + type + '\0' + packed(static_cast<std::int32_t>(value.size())) + value;
}

template <class T>
std::string header_of(Size size, std::string_view letters) {
    constexpr std::int32_t kMagic = 20000630, kVersion = 2, kType = std::is_integral_v<T> ? 0 : 2;
    constexpr char kZip = 3, kRisingY = 0;
    std::string channels;
    for (const char letter : letters) channels += packed(letter, '\0', kType, 0, 1, 1);
    const std::string window = packed(0, 0, size.width - 1, size.height - 1);
    return packed(kMagic, kVersion) + attribute("channels", "chlist", channels + '\0') +
           attribute("compression", "compression", packed(kZip)) +
           attribute("dataWindow", "box2i", window) + attribute("displayWindow", "box2i", window) +
           attribute("lineOrder", "lineOrder", packed(kRisingY)) +
           attribute("pixelAspectRatio", "float", packed(1.0F)) +
           attribute("screenWindowCenter", "v2f", packed(0.0F, 0.0F)) +
           attribute("screenWindowWidth", "float", packed(1.0F)) + '\0';
}

/// Differences of the even bytes and then the odd ones, deflated. Unchanged if that is no shorter.
std::string zipped(std::string_view raw) {
    std::string steps(raw.size(), '\0');
    char* next = steps.data();
    int previous = 128;
    for (const std::size_t first : {0, 1}) {
        for (std::size_t index = first; index < raw.size(); index += 2) {
            const int value = static_cast<unsigned char>(raw[index]);
            *next++ = static_cast<char>(value - previous + 128);
            previous = value;
        }
    }
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    std::string result(raw.size() - 1, '\0');
    const std::size_t length = libdeflate_zlib_compress(compressor.get(), steps.data(),
                                                        steps.size(), result.data(), result.size());
    return length == 0 ? std::string(raw) : result.substr(0, length);
}

/// `value_at` takes a pixel's index, and a channel's place among the `letters`.
template <class T>
std::string exr_of(Size size, std::string_view letters, const auto& value_at) {
    std::string sorted(letters);
    std::ranges::sort(sorted);  // The format orders channels by name.
    const std::size_t width = size.width;
    std::vector<std::string> blocks(divide_up(size.height, kBlockRows));
    parallel_each(blocks.size(), 1, [&](std::size_t index) {
        const int top = static_cast<int>(index) * kBlockRows,
                  rows = std::min(kBlockRows, size.height - top);
        std::vector<T> values(rows * sorted.size() * width);
        T* next = values.data();
        for (int row = top; row < top + rows; ++row) {
            for (const char letter : sorted) {
                const std::size_t channel = letters.find(letter);
                for (std::size_t column = 0; column < width; ++column)
                    *next++ = value_at(row * width + column, channel);
            }
        }
        const std::string data =
            zipped({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
        blocks[index] = packed(top, static_cast<std::int32_t>(data.size())) + data;
    });

    std::string file = header_of<T>(size, sorted);
    std::uint64_t offset = file.size() + blocks.size() * sizeof offset;
    for (const std::string& block : blocks) {
        file += packed(offset);
        offset += block.size();
    }
    file.reserve(offset);
    for (const std::string& block : blocks) file += block;
    return file;
}

template <class T>
std::string exr_of_interleaved(Size size, std::span<const T> values, std::string_view letters) {
    return exr_of<T>(size, letters, [&](std::size_t pixel, std::size_t channel) {
        return values[pixel * letters.size() + channel];
    });
}

}  // namespace

std::string encode_exr(const LinearImage& image) {
    check_pixel_count(image.size, image.pixels.size());
    return exr_of<float>(image.size, "RGBA", [&](std::size_t pixel, std::size_t channel) {
        constexpr std::array kColors{&Color::r, &Color::g, &Color::b};
        const Color& color = image.pixels[pixel];
        return channel < kColors.size() ? color.*kColors[channel] * color.a : color.a;
    });
}

std::string encode_exr(Size size, std::span<const float> values, std::string_view channels) {
    return exr_of_interleaved(size, values, channels);
}

std::string encode_exr(Size size, std::span<const std::uint32_t> values,
                       std::string_view channels) {
    return exr_of_interleaved(size, values, channels);
}

}  // namespace rastrum
