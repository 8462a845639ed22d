#include "common/image/panorama.hpp"

#include <algorithm>

#include <rastrum/error.hpp>

#include "common/image/exr_decoder.hpp"
#include "common/image/stb_decoders.hpp"

namespace rastrum {
namespace {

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
    for (Color& pixel : image.pixels) {
        pixel = {finite_light(pixel.r), finite_light(pixel.g), finite_light(pixel.b)};
    }
    return image;
}

}  // namespace rastrum
