#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include <fmt/core.h>
#include <libdeflate.h>

#include <rastrum/error.hpp>
#include <rastrum/save.hpp>

#include "common/image/encoders.hpp"

namespace {

/// stb_image_write frees the result.
unsigned char* compress_with_libdeflate(unsigned char* data, int size, int* compressed_size, int) {
    constexpr int kFastestLevel = 1;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(kFastestLevel), libdeflate_free_compressor);
    if (!compressor) return nullptr;
    const std::size_t bound = libdeflate_zlib_compress_bound(compressor.get(), size);
    auto* const compressed = static_cast<unsigned char*>(std::malloc(bound));
    if (compressed == nullptr) return nullptr;
    *compressed_size =
        static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, compressed, bound));
    return compressed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_with_libdeflate
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, size)
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image_write.h>

namespace rastrum {
namespace {

/// Length 1, the type, perceptual rendering intent, and the CRC of those two.
constexpr std::string_view kSrgbChunk{"\0\0\0\1sRGB\0\xAE\xCE\x1C\xE9", 13};
/// The signature takes 8 bytes, and the IHDR chunk 25.
constexpr std::size_t kHeaderSize = 33;

void append_marked_as_srgb(void* output, void* data, int size) {
    const std::string_view file(static_cast<const char*>(data), size);
    auto& marked = *static_cast<std::string*>(output);
    marked.reserve(file.size() + kSrgbChunk.size());
    marked.append(file.substr(0, kHeaderSize)).append(kSrgbChunk).append(file.substr(kHeaderSize));
}

}  // namespace

std::unique_ptr<std::uint8_t[]> without_alpha(std::span<const Rgba8> pixels) {
    auto packed = std::make_unique_for_overwrite<std::uint8_t[]>(pixels.size() * 3 + 1);
    std::uint8_t* next = packed.get();
    for (const Rgba8& pixel : pixels) {
        if (pixel.a != 255) return nullptr;
        memcpy(next, &pixel, sizeof pixel);  // One store; the next pixel covers the alpha.
        next += 3;
    }
    return packed;
}

std::string encode_png(const Image& image) {
    const auto [width, height] = image.size;
    check_pixel_count(image.size, image.pixels.size());
    if (image.pixels.size() > kMostFastPngPixels) {
        throw InputError(fmt::format("{}x{} is more than the {} pixels that a PNG may have", width,
                                     height, kMostFastPngPixels));
    }
    // Trying all five filters on each row takes longer than compressing. "Up" suits renders.
    [[maybe_unused]] static const int up_filter = stbi_write_force_png_filter = 2;

    const auto rgb = without_alpha(image.pixels);
    const void* const pixels = rgb ? static_cast<void*>(rgb.get()) : image.pixels.data();
    std::string file;
    if (!stbi_write_png_to_func(append_marked_as_srgb, &file, width, height, rgb ? 3 : 4, pixels,
                                0)) {
        throw std::bad_alloc();
    }
    return file;
}

}  // namespace rastrum
