#pragma once

#include <string>

#include <rastrum/image.hpp>

/// The bytes of image files; `encode_png` is public. Each throws InputError with the bare cause.
namespace rastrum {

/// Refuses an image that is not wholly opaque.
std::string encode_jpeg(const Image& image);
/// Lossless.
std::string encode_webp(const Image& image);
/// 32-bit floats, with the colour multiplied by alpha, as the format requires.
std::string encode_exr(const LinearImage& image);

/// Refuses an image that is empty, or whose pixels do not fill its size.
void check_pixel_count(Size size, std::size_t pixel_count);

}  // namespace rastrum
