#include "common/image/panorama.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <fmt/core.h>
#include <stb_image.h>
#include <tinyexr.h>

#include <rastrum/error.hpp>

namespace rastrum {
namespace {

LinearImage adopt(float* pixels, Size size, void (*release)(void*)) {
    return {size, {{reinterpret_cast<Color*>(pixels), release}, size.pixel_count()}};
}

/// Read from memory, stb_image takes the end of a cut file for endless runs of length 0.
struct RadianceStream {
    std::string_view rest;
    bool is_cut = false;

    static int read(void* user, char* bytes, int size) {
        auto& stream = *static_cast<RadianceStream*>(user);
        if (stream.rest.empty()) {
            stream.is_cut = true;
            std::fill_n(bytes, size, '\n');  // Ends the header, and makes every run advance.
            return size;
        }
        const std::size_t count = stream.rest.copy(bytes, size);
        stream.rest.remove_prefix(count);
        return static_cast<int>(count);
    }
};

LinearImage decode_radiance(const Bytes& file) {
    RadianceStream stream{file.text()};
    const stbi_io_callbacks callbacks{RadianceStream::read, [](void*, int) {},
                                      [](void*) { return 0; }};
    Size size;
    float* const pixels =
        stbi_loadf_from_callbacks(&callbacks, &stream, &size.width, &size.height, nullptr, 4);
    LinearImage image = adopt(pixels, size, stbi_image_free);
    if (stream.is_cut) throw InputError("damaged HDR: the file is truncated");
    if (pixels == nullptr) throw InputError(fmt::format("damaged HDR: {}", stbi_failure_reason()));
    return image;
}

LinearImage decode_exr(const Bytes& file) {
    float* pixels = nullptr;
    Size size;
    const char* message = nullptr;
    const int status =
        LoadEXRFromMemory(&pixels, &size.width, &size.height, file.data(), file.size(), &message);
    const std::unique_ptr<const char, void (*)(const char*)> owner(message, FreeEXRErrorMessage);
    if (status != TINYEXR_SUCCESS) {
        const std::string_view cause = message != nullptr ? message : "invalid data";
        throw InputError(
            fmt::format("damaged or unsupported EXR: {}", cause.substr(0, cause.find('\n'))));
    }
    return adopt(pixels, size, std::free);
}

LinearImage decode(const Bytes& file) {
    if (file.text().starts_with("#?")) return decode_radiance(file);
    if (file.text().starts_with("v/1\1")) return decode_exr(file);
    throw InputError("not a Radiance HDR or OpenEXR image");
}

/// A sun often overflows half floats, and one NaN would spread through the whole filtered light.
float finite_light(float value) {
    constexpr float kBrightest = 1e6F;
    return value > 0 ? std::min(value, kBrightest) : 0;
}

}  // namespace

LinearImage decode_panorama(const Bytes& file) {
    LinearImage image = decode(file);
    const auto [width, height] = image.size;
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
        throw InputError(fmt::format("the image is {}x{}; a side must be 1 to {}", width, height,
                                     kMaxImageSide));
    }
    for (Color& pixel : image.pixels) {
        pixel = {finite_light(pixel.r), finite_light(pixel.g), finite_light(pixel.b)};
    }
    return image;
}

}  // namespace rastrum
