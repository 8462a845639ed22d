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

/// NumPy arrays of shape (height, width): float32 distances, and uint32 instance numbers. A frame
/// that recorded every sample has a third axis. Throws InputError for a frame without surfaces.
void save_depth(const Frame& frame, const std::filesystem::path& path);
void save_ids(const Frame& frame, const std::filesystem::path& path);

/// The bytes of a PNG file marked as sRGB. An image that is wholly opaque is stored as RGB.
std::string encode_png(const Image& image);

void save_bytes(std::string_view contents, const std::filesystem::path& path);

}  // namespace rastrum
