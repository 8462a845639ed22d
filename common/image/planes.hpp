#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <rastrum/band_writer.hpp>

/// How each plane of a frame is laid out in each format. Errors are InputError with the bare cause.
namespace rastrum {

enum class FileFormat : std::uint8_t { png, jpeg, webp, exr, npy };

/// Its error has the file's name.
FileFormat format_of(const std::filesystem::path& path, Plane plane);

/// The frame's own array for a plane. Refuses a frame that lacks what the format needs.
std::string_view values_of(const Frame& frame, Plane plane, FileFormat format);

std::string npy_header(Plane plane, Size size, int samples);

constexpr int channels_of(Plane plane) {
    return plane == Plane::color ? 4 : plane == Plane::normals ? 3 : 1;
}

/// Depths, normals or ids as the samples of a 16-bit PNG. Refuses a value that does not fit.
std::vector<std::uint16_t> to_png_samples(std::string_view values, Plane plane, double depth_scale);

/// The file for all the values of a plane, in a format other than `npy`; a PNG is of colour.
std::string encode_whole(std::string_view values, Plane plane, Size size, FileFormat format);

}  // namespace rastrum
