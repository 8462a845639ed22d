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

std::string encode_webp(const Image& image) {
    check_pixel_count(image.size, image.pixels.size());
    const auto [width, height] = image.size;
    if (std::max(width, height) > WEBP_MAX_DIMENSION) {
        throw InputError(fmt::format("the image is {}x{}; a side of a WebP is at most {}", width,
                                     height, WEBP_MAX_DIMENSION));
    }
    std::uint8_t* bytes = nullptr;
    const std::size_t size =
        WebPEncodeLosslessRGBA(bytes_of(image), width, height, width * 4, &bytes);
    if (size == 0) throw std::bad_alloc();
    return take_file(bytes, size, WebPFree);
}

std::string encode_exr(const LinearImage& image) {
    check_pixel_count(image.size, image.pixels.size());
    // The format orders channels by name.
    std::array<EXRChannelInfo, 4> channels{{{"A"}, {"B"}, {"G"}, {"R"}}};
    std::array<std::vector<float>, 4> planes;
    for (auto& plane : planes) plane.reserve(image.pixels.size());
    for (const Color& pixel : image.pixels) {
        planes[0].push_back(pixel.a);
        planes[1].push_back(pixel.b * pixel.a);
        planes[2].push_back(pixel.g * pixel.a);
        planes[3].push_back(pixel.r * pixel.a);
    }
    std::array<unsigned char*, 4> starts{};
    std::ranges::transform(planes, starts.begin(), [](std::vector<float>& plane) {
        return reinterpret_cast<unsigned char*>(plane.data());
    });
    std::array<int, 4> types{};
    types.fill(TINYEXR_PIXELTYPE_FLOAT);

    EXRImage source{};
    source.images = starts.data();
    source.width = image.size.width;
    source.height = image.size.height;
    EXRHeader header{};
    header.num_channels = source.num_channels = channels.size();
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    std::uint8_t* bytes = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&source, &header, &bytes, nullptr);
    if (size == 0) throw std::bad_alloc();
    return take_file(bytes, size, [](void* memory) { std::free(memory); });
}

}  // namespace rastrum
