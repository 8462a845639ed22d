#include <bit>

#include <fmt/core.h>

#include <rastrum/error.hpp>
#include <rastrum/save.hpp>

#include "common/image/encoders.hpp"
#include "common/image/naming_errors.hpp"
#include "common/image/suffix.hpp"

namespace rastrum {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Version 1.0 of the format: a magic string, the header's length, then a Python dictionary padded
/// so that the values start at a multiple of 64 bytes.
std::string npy_header(std::string_view type, Size size, int samples) {
    constexpr std::string_view kMagic{"\x93NUMPY\1\0", 8};
    constexpr std::size_t kDictionarySize = 128 - kMagic.size() - 2;
    const std::string dictionary =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", type,
                    size.height, size.width, samples > 1 ? fmt::format(", {}", samples) : "");
    return fmt::format("{}{}{}{:<{}}\n", kMagic, static_cast<char>(kDictionarySize), '\0',
                       dictionary, kDictionarySize - 1);
}

template <class T>
void save_npy(const Frame& frame, const Buffer<T>& values, std::string_view type,
              const std::filesystem::path& path) {
    const int samples = frame.surfaces.samples;
    if (values.empty() || values.size() != frame.size().pixel_count() * samples) {
        throw InputError(fmt::format("{}: the frame has no surfaces; set RenderOptions::surfaces",
                                     path.string()));
    }
    std::string file = npy_header(type, frame.size(), samples);
    file.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    save_bytes(file, path);
}

enum class Format : std::uint8_t { png, jpeg, webp, exr };

Format format_of(const std::filesystem::path& path) {
    const std::string suffix = suffix_of(path);
    if (suffix == ".png") return Format::png;
    if (suffix == ".jpg" || suffix == ".jpeg") return Format::jpeg;
    if (suffix == ".webp") return Format::webp;
    if (suffix == ".exr") return Format::exr;
    throw InputError(fmt::format(
        "{}: unknown image format; the name must end in .png, .jpg, .jpeg, .webp or .exr",
        path.string()));
}

std::string encode(const Image& image, Format format) {
    if (format == Format::png) return encode_png(image);
    if (format == Format::jpeg) return encode_jpeg(image);
    if (format == Format::webp) return encode_webp(image);
    throw InputError("an EXR holds linear light, and this picture has 8-bit codes");
}

std::string encode(const LinearImage& image, Format format) {
    if (format == Format::exr) return encode_exr(image);
    throw InputError("this picture is linear light, which only an EXR holds");
}

void save_image(const auto& image, const std::filesystem::path& path) {
    const Format format = format_of(path);
    save_bytes(naming_errors(path.string(), [&] { return encode(image, format); }), path);
}

}  // namespace

void check_image_suffix(const std::filesystem::path& path) { format_of(path); }

ColorOutput color_output_for(const std::filesystem::path& path) {
    return format_of(path) == Format::exr ? ColorOutput::linear : ColorOutput::codes;
}

void save(const Image& image, const std::filesystem::path& path) { save_image(image, path); }

void save(const LinearImage& image, const std::filesystem::path& path) { save_image(image, path); }

void save(const Frame& frame, const std::filesystem::path& path) {
    if (frame.linear.pixels.empty()) {
        save(frame.color, path);
    } else {
        save(frame.linear, path);
    }
}

void save_depth(const Frame& frame, const std::filesystem::path& path) {
    save_npy(frame, frame.surfaces.depth, "<f4", path);
}

void save_ids(const Frame& frame, const std::filesystem::path& path) {
    save_npy(frame, frame.surfaces.instance, "<u4", path);
}

}  // namespace rastrum
