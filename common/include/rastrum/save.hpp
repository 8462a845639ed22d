#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <rastrum/frame.hpp>
#include <rastrum/render_options.hpp>

/// Every file appears whole or not at all. A failure to write throws OutputError, and leaves an
/// earlier file of that name untouched.
namespace rastrum {

/// Both throw InputError unless the suffix names a format that `save` writes.
void check_image_suffix(const std::filesystem::path& path);
ColorOutput color_output_for(const std::filesystem::path& path);

/// `.png`, lossless `.webp`, or, for an image that is wholly opaque, `.jpg` or `.jpeg`.
void save(const Image& image, const std::filesystem::path& path);
/// `.exr`: 32-bit floats, with the colour multiplied by alpha.
void save(const LinearImage& image, const std::filesystem::path& path);
/// Whichever of the two the frame has.
void save(const Frame& frame, const std::filesystem::path& path);

/// Millimetres, for a scene in metres.
inline constexpr double kDefaultDepthScale = 1000;

/// Each writes a `.npy` or an `.exr` of the exact values, or a `.png` of 16 bits. That holds
/// depth x `png_scale`, 65535 (n + 1) / 2 or the id, rounded, and 0 only where nothing is. They
/// throw InputError for a value that a PNG cannot hold, and for a frame without these surfaces. A
/// frame that recorded every sample needs a `.npy`, whose third axis is the sample.
void save_depth(const Frame& frame, const std::filesystem::path& path,
                double png_scale = kDefaultDepthScale);
void save_normals(const Frame& frame, const std::filesystem::path& path);
void save_ids(const Frame& frame, const std::filesystem::path& path);

/// The bytes of a PNG file marked as sRGB. An image that is wholly opaque is stored as RGB.
std::string encode_png(const Image& image);

void save_bytes(std::string_view contents, const std::filesystem::path& path);

}  // namespace rastrum
