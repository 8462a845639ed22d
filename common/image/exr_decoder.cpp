#include "common/image/exr_decoder.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/core.h>
#include <tinyexr.h>

#include <rastrum/error.hpp>

#include "common/support/isolation.hpp"
#include "common/support/refusals.hpp"

// tinyexr 1.0 asserts, leaks and writes out of bounds on damaged files. So it runs only in a copy
// of the process, where nothing needs to be freed.
namespace rastrum {
namespace {

struct Shape {
    Size size;
    int channels = 0;
};

using Channels = std::array<int, 3>;

[[noreturn]] void refuse(std::string_view cause) {
    throw InputError(
        fmt::format("damaged or unsupported EXR: {}", cause.substr(0, cause.find('\n'))));
}

void isolated(Allowance allowance, const std::function<void()>& work) {
    if (!run_isolated(allowance, [&] { return work(), std::string(); })) refuse("invalid data");
}

EXRHeader header_of(const Bytes& file) {
    EXRVersion version{};
    EXRHeader header{};
    const char* cause = "invalid data";
    if (ParseEXRVersionFromMemory(&version, file.data(), file.size()) != TINYEXR_SUCCESS ||
        ParseEXRHeaderFromMemory(&header, &version, file.data(), file.size(), &cause) !=
            TINYEXR_SUCCESS) {
        refuse(cause);
    }
    return header;
}

Shape shape_of(const EXRHeader& header) {
    const auto side = [](std::int64_t first, std::int64_t last) {
        return static_cast<int>(std::clamp<std::int64_t>(last - first + 1, 0, INT32_MAX));
    };
    const EXRBox2i& box = header.data_window;
    return {{side(box.min_x, box.max_x), side(box.min_y, box.max_y)}, header.num_channels};
}

/// Finds the three channels, and asks for them as floats.
Channels choose_channels(EXRHeader& header) {
    const std::span channels(header.channels, header.num_channels);
    for (int index = 0; index < header.num_channels; ++index) {
        if (header.pixel_types[index] == TINYEXR_PIXELTYPE_HALF)
            header.requested_pixel_types[index] = TINYEXR_PIXELTYPE_FLOAT;
    }
    const auto named = [&](std::string_view name) {
        const auto found = std::ranges::find(channels, name, &EXRChannelInfo::name);
        if (found == channels.end()) refuse(fmt::format("it has no channel {}", name));
        return static_cast<int>(found - channels.begin());
    };
    const Channels chosen =
        channels.size() == 1 ? Channels{} : Channels{named("R"), named("G"), named("B")};
    for (const int index : chosen) {
        if (header.pixel_types[index] == TINYEXR_PIXELTYPE_UINT)
            refuse("it holds integers, not light");
    }
    return chosen;
}

void copy_tile(const EXRTile& tile, Size size, Channels channels, const LinearImage& image) {
    const std::int64_t left = std::int64_t{tile.offset_x} * size.width;
    const std::int64_t top = std::int64_t{tile.offset_y} * size.height;
    if (left < 0 || top < 0) refuse("a tile lies outside the image");
    const auto plane = [&](int index) {
        return reinterpret_cast<const float*>(tile.images[channels[index]]);
    };
    const float *red = plane(0), *green = plane(1), *blue = plane(2);
    for (std::int64_t y = 0; y < size.height && top + y < image.size.height; ++y) {
        for (std::int64_t x = 0; x < size.width && left + x < image.size.width; ++x) {
            const std::int64_t at = y * size.width + x;
            image.pixels[(top + y) * image.size.width + left + x] = {red[at], green[at], blue[at]};
        }
    }
}

void decode_into(const Bytes& file, const LinearImage& image) {
    EXRHeader header = header_of(file);
    const Channels channels = choose_channels(header);
    EXRImage planes{};
    const char* cause = "invalid data";
    if (LoadEXRImageFromMemory(&planes, &header, file.data(), file.size(), &cause) !=
        TINYEXR_SUCCESS) {
        refuse(cause);
    }
    if (header.tiled == 0) return copy_tile({.images = planes.images}, image.size, channels, image);
    for (const EXRTile& tile : std::span(planes.tiles, planes.num_tiles))
        copy_tile(tile, {header.tile_size_x, header.tile_size_y}, channels, image);
}

}  // namespace

LinearImage decode_exr(const Bytes& file) {
    // Ample for a header, and for threads' stacks and heaps. Decoding a mebibyte takes 10 ms.
    constexpr Allowance kLeast{std::size_t{1} << 30, 2};
    const Buffer<Shape> found = buffer_in<Shape>(shared_memory(sizeof(Shape)), 1);
    isolated(kLeast, [&] { found[0] = shape_of(header_of(file)); });
    const auto [size, channels] = found[0];
    require_image_size(size);
    const std::size_t pixel_bytes = size.pixel_count() * sizeof(Color);
    const std::size_t plane_bytes = size.pixel_count() * sizeof(float) * channels;
    require_memory(static_cast<double>(pixel_bytes + plane_bytes), "the image");

    LinearImage image{size, buffer_in<Color>(shared_memory(pixel_bytes), size.pixel_count())};
    isolated({kLeast.bytes + 2 * plane_bytes, kLeast.seconds + (plane_bytes >> 21)},
             [&] { decode_into(file, image); });
    return image;
}

}  // namespace rastrum
