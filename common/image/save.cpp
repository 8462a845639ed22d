#include <bit>

#include <fmt/core.h>

#include <rastrum/error.hpp>
#include <rastrum/save.hpp>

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
    if (values.empty() || values.size() != frame.color.size.pixel_count() * samples) {
        throw InputError(fmt::format("{}: the frame has no surfaces; set RenderOptions::surfaces",
                                     path.string()));
    }
    std::string file = npy_header(type, frame.color.size, samples);
    file.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    save_bytes(file, path);
}

}  // namespace

void check_image_suffix(const std::filesystem::path& path) {
    if (suffix_of(path) != ".png") {
        throw InputError(
            fmt::format("{}: unknown image format; the name must end in .png", path.string()));
    }
}

void save(const Image& image, const std::filesystem::path& path) {
    check_image_suffix(path);
    save_bytes(encode_png(image), path);
}

void save_depth(const Frame& frame, const std::filesystem::path& path) {
    save_npy(frame, frame.surfaces.depth, "<f4", path);
}

void save_ids(const Frame& frame, const std::filesystem::path& path) {
    save_npy(frame, frame.surfaces.instance, "<u4", path);
}

}  // namespace rastrum
