#include "common/image/encoders.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include <fmt/core.h>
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

}  // namespace

void check_pixel_count(Size size, std::size_t pixel_count) {
    if (std::min(size.width, size.height) < 1 || pixel_count != size.pixel_count()) {
        throw InputError(fmt::format("an image of {} pixels cannot be saved as {}x{}", pixel_count,
                                     size.width, size.height));
    }
}

bool is_opaque(const Image& image) {
    return std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; });
}

std::string encode_jpeg(const Image& image) {
    check_pixel_count(image.size, image.pixels.size());
    if (!is_opaque(image)) {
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

}  // namespace rastrum
