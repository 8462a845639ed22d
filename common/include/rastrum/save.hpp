#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <rastrum/frame.hpp>

/// Every file appears whole or not at all. A failure to write throws OutputError, and leaves an
/// earlier file of that name untouched.
namespace rastrum {

/// Throws InputError unless the suffix names a format that `save` writes: `.png`.
void check_image_suffix(const std::filesystem::path& path);

void save(const Image& image, const std::filesystem::path& path);
inline void save(const Frame& frame, const std::filesystem::path& path) { save(frame.color, path); }

/// NumPy arrays of shape (height, width): float32 distances, and uint32 instance numbers. A frame
/// that recorded every sample has a third axis. Throws InputError for a frame without surfaces.
void save_depth(const Frame& frame, const std::filesystem::path& path);
void save_ids(const Frame& frame, const std::filesystem::path& path);

/// The bytes of a PNG file marked as sRGB. An image that is wholly opaque is stored as RGB.
std::string encode_png(const Image& image);

void save_bytes(std::string_view contents, const std::filesystem::path& path);

}  // namespace rastrum
