#include "common/image/planes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/image/encoders.hpp"
#include "common/support/suffix.hpp"

namespace rastrum {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kLargestSample = 65535;

template <class T>
std::string_view bytes_of(const Buffer<T>& values, Size size, int samples = 1) {
    check_pixel_count(size, values.size() / samples);
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::span<const T> span_of(std::string_view bytes) {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// Owns nothing, and is only for reading.
template <class T>
Buffer<T> borrowed(std::string_view bytes) {
    const std::span<const T> values = span_of<T>(bytes);
    return {{std::shared_ptr<void>(), const_cast<T*>(values.data())}, values.size()};
}

std::string_view colors_of(const Frame& frame, FileFormat format) {
    const bool is_linear = !frame.linear.pixels.empty();
    if (is_linear != (format == FileFormat::exr)) {
        throw InputError(is_linear ? "this picture is linear light, which only an EXR holds"
                                   : "an EXR holds linear light, and this picture has 8-bit codes");
    }
    return is_linear ? bytes_of(frame.linear.pixels, frame.size())
                     : bytes_of(frame.color.pixels, frame.size());
}

std::uint16_t depth_sample(float depth, double scale) {
    if (depth == 0) return 0;
    const double sample = std::floor(depth * scale + 0.5);
    if (!(depth > 0 && sample <= kLargestSample)) {
        throw InputError(
            fmt::format("a depth of {:g} times the depth scale of {:g} is not within a PNG's 0 to "
                        "{}; change the scale, or use .npy or .exr",
                        depth, scale, kLargestSample));
    }
    return static_cast<std::uint16_t>(std::max(sample, 1.0));  // 0 means that nothing is there.
}

std::uint16_t id_sample(std::uint32_t id) {
    if (id > kLargestSample) {
        throw InputError(
            fmt::format("instance {} is beyond a PNG's {}; use .npy or .exr", id, kLargestSample));
    }
    return static_cast<std::uint16_t>(id);
}

}  // namespace

FileFormat format_of(const std::filesystem::path& path, Plane plane) {
    const std::string suffix = suffix_of(path);
    if (suffix == ".png") return FileFormat::png;
    if (suffix == ".exr") return FileFormat::exr;
    if (plane != Plane::color) {
        if (suffix == ".npy") return FileFormat::npy;
        throw InputError(fmt::format("{}: unknown format; the name must end in .npy, .exr or .png",
                                     path.string()));
    }
    if (suffix == ".jpg" || suffix == ".jpeg") return FileFormat::jpeg;
    if (suffix == ".webp") return FileFormat::webp;
    throw InputError(fmt::format(
        "{}: unknown image format; the name must end in .png, .jpg, .jpeg, .webp or .exr",
        path.string()));
}

std::string_view values_of(const Frame& frame, Plane plane, FileFormat format) {
    if (plane == Plane::color) return colors_of(frame, format);
    const Surfaces& surfaces = frame.surfaces;
    if (surfaces.samples < 1) {
        throw InputError("the frame has no surfaces; set RenderOptions::surfaces");
    }
    if (surfaces.samples > 1 && format != FileFormat::npy) {
        throw InputError("only a .npy holds several samples for a pixel");
    }
    if (plane == Plane::depth) return bytes_of(surfaces.depth, frame.size(), surfaces.samples);
    if (plane == Plane::ids) return bytes_of(surfaces.instance, frame.size(), surfaces.samples);
    if (surfaces.normal.empty()) {
        throw InputError("the frame has no normals; set RenderOptions::normals");
    }
    return bytes_of(surfaces.normal, frame.size(), surfaces.samples);
}

/// Version 1.0 of the format: a magic string, the header's length, then a Python dictionary padded
/// so that the values start at a multiple of 64 bytes.
std::string npy_header(Plane plane, Size size, int samples) {
    constexpr std::string_view kMagic{"\x93NUMPY\1\0", 8};
    constexpr std::size_t kDictionarySize = 128 - kMagic.size() - 2;
    const auto axis = [](int length) { return length > 1 ? fmt::format(", {}", length) : ""; };
    const std::string dictionary =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}{}), }}",
                    plane == Plane::ids ? "<u4" : "<f4", size.height, size.width, axis(samples),
                    axis(channels_of(plane)));
    return fmt::format("{}{}{}{:<{}}\n", kMagic, static_cast<char>(kDictionarySize), '\0',
                       dictionary, kDictionarySize - 1);
}

std::vector<std::uint16_t> to_png_samples(std::string_view values, Plane plane,
                                          double depth_scale) {
    std::vector<std::uint16_t> samples(values.size() / sizeof(float));
    if (plane == Plane::ids) {
        std::ranges::transform(span_of<std::uint32_t>(values), samples.begin(), id_sample);
    } else if (plane == Plane::depth) {
        std::ranges::transform(span_of<float>(values), samples.begin(),
                               [&](float depth) { return depth_sample(depth, depth_scale); });
    } else {
        auto next = samples.begin();
        for (const Float3& normal : span_of<Float3>(values)) {
            const double scale = normal == Float3{} ? 0 : kLargestSample / 2.0;
            for (const float part : normal)
                *next++ = static_cast<std::uint16_t>(std::lround((part + 1.0) * scale));
        }
    }
    return samples;
}

std::string encode_whole(std::string_view values, Plane plane, Size size, FileFormat format) {
    if (plane == Plane::depth) return encode_exr(size, span_of<float>(values), "Z");
    if (plane == Plane::normals) return encode_exr(size, span_of<float>(values), "RGB");
    if (plane == Plane::ids) return encode_exr(size, span_of<std::uint32_t>(values), "Y");
    if (format == FileFormat::exr) return encode_exr({size, borrowed<Color>(values)});
    const Image image{size, borrowed<Rgba8>(values)};
    if (format == FileFormat::jpeg) return encode_jpeg(image);
    return format == FileFormat::webp ? encode_webp(image) : encode_png(image);
}

}  // namespace rastrum
