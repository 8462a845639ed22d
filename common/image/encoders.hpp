#pragma once

#include <climits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <rastrum/image.hpp>

/// The bytes of image files; `encode_png` is public. Each throws InputError with the bare cause.
namespace rastrum {

/// The most that `encode_png` takes: stb_image_write counts bytes in an int. The margin holds
/// filter bytes and deflate's overhead.
inline constexpr std::size_t kMostFastPngPixels = INT_MAX / 4 - (1 << 20);

/// Three bytes for each pixel. Null when any pixel is not opaque.
std::unique_ptr<std::uint8_t[]> without_alpha(std::span<const Rgba8> pixels);

/// Refuses an image that is not wholly opaque.
bool is_opaque(const Image& image);

std::string encode_jpeg(const Image& image);
/// Lossless.
std::string encode_webp(const Image& image);
void check_webp_size(Size size);
/// 32-bit floats, with the colour multiplied by alpha, as the format requires.
std::string encode_exr(const LinearImage& image);
/// Each pixel has a value for each letter of `channels`.
std::string encode_exr(Size size, std::span<const float> values, std::string_view channels);
std::string encode_exr(Size size, std::span<const std::uint32_t> values, std::string_view channels);

/// Refuses an image that is empty, or whose pixels do not fill its size.
void check_pixel_count(Size size, std::size_t pixel_count);

}  // namespace rastrum
