#include "common/image/encoders.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include <fmt/core.h>
#include <tinyexr.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <rastrum/error.hpp>

namespace rastrum {
namespace {

const std::uint8_t* bytes_of(const Image& image) {
    return reinterpret_cast<const std::uint8_t*>(image.pixels.data());
}

/// Copies what a codec wrote, and gives its memory back.
std::string take_file(std::uint8_t* bytes, std::size_t size, auto release) {
    const std::unique_ptr<std::uint8_t, decltype(release)> owner(bytes, release);
    return {reinterpret_cast<const char*>(bytes), size};
}

/// `value_at` takes a pixel's index, and a channel's place among the `letters`.
template <class T>
std::string exr_of(Size size, std::string_view letters, const auto& value_at) {
    std::string sorted(letters);
    std::ranges::sort(sorted);  // The format orders channels by name.
    std::vector<EXRChannelInfo> channels;
    std::vector<std::vector<T>> planes;
    std::vector<unsigned char*> starts;
    for (const char letter : sorted) {
        channels.push_back({{letter}});
        std::vector<T>& plane = planes.emplace_back(size.pixel_count());
        const std::size_t channel = letters.find(letter);
        for (std::size_t pixel = 0; pixel < plane.size(); ++pixel)
            plane[pixel] = value_at(pixel, channel);
        starts.push_back(reinterpret_cast<unsigned char*>(plane.data()));
    }
    std::vector<int> types(
        letters.size(), std::is_integral_v<T> ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT);

    EXRImage source{};
    source.images = starts.data();
    source.width = size.width;
    source.height = size.height;
    EXRHeader header{};
    header.num_channels = source.num_channels = static_cast<int>(channels.size());
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    std::uint8_t* bytes = nullptr;
    const std::size_t length = SaveEXRImageToMemory(&source, &header, &bytes, nullptr);
    if (length == 0) throw std::bad_alloc();
    return take_file(bytes, length, [](void* memory) { std::free(memory); });
}

template <class T>
std::string exr_of_interleaved(Size size, std::span<const T> values, std::string_view letters) {
    return exr_of<T>(size, letters, [&](std::size_t pixel, std::size_t channel) {
        return values[pixel * letters.size() + channel];
    });
}

}  // namespace

void check_pixel_count(Size size, std::size_t pixel_count) {
    if (std::min(size.width, size.height) < 1 || pixel_count != size.pixel_count()) {
        throw InputError(fmt::format("an image of {} pixels cannot be saved as {}x{}", pixel_count,
                                     size.width, size.height));
    }
}

std::string encode_jpeg(const Image& image) {
    check_pixel_count(image.size, image.pixels.size());
    if (std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel.a != 255; })) {
        throw InputError("JPEG cannot hold a transparent picture; use .png, .webp or .exr");
    }
    // A render's edges are sharper than a photograph's, so colour keeps its full resolution.
    constexpr int kQuality = 92;
    const std::unique_ptr<void, int (*)(tjhandle)> context(tjInitCompress(), tjDestroy);
    std::uint8_t* bytes = nullptr;
    unsigned long size = 0;
    if (tjCompress2(context.get(), bytes_of(image), image.size.width, 0, image.size.height,
                    TJPF_RGBA, &bytes, &size, TJSAMP_444, kQuality, 0) != 0) {
        tjFree(bytes);
        throw InputError(tjGetErrorStr2(context.get()));
    }
    return take_file(bytes, size, tjFree);
}

void check_webp_size(Size size) {
    if (std::max(size.width, size.height) > WEBP_MAX_DIMENSION) {
        throw InputError(fmt::format("the image is {}x{}; a side of a WebP is at most {}",
                                     size.width, size.height, WEBP_MAX_DIMENSION));
    }
}

std::string encode_webp(const Image& image) {
    check_pixel_count(image.size, image.pixels.size());
    check_webp_size(image.size);
    const auto [width, height] = image.size;
    std::uint8_t* bytes = nullptr;
    const std::size_t size =
        WebPEncodeLosslessRGBA(bytes_of(image), width, height, width * 4, &bytes);
    if (size == 0) throw std::bad_alloc();
    return take_file(bytes, size, WebPFree);
}

std::string encode_exr(const LinearImage& image) {
    check_pixel_count(image.size, image.pixels.size());
    return exr_of<float>(image.size, "RGBA", [&](std::size_t pixel, std::size_t channel) {
        const auto [r, g, b, a] = image.pixels[pixel];
        return std::array{r * a, g * a, b * a, a}[channel];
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
