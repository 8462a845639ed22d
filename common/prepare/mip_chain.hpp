#pragma once

#include <compare>

#include <rastrum/image.hpp>
#include <rastrum/scene.hpp>

#include "common/stages/records.hpp"

namespace rastrum {

inline double linear_of_code(int code, Encoding encoding) {
    return encoding == Encoding::srgb ? linear_from_srgb(code / 255.0) : code / 255.0;
}

/// Everything, but for the image, that decides what a chain holds.
struct MipFormat {
    Encoding encoding = Encoding::srgb;  ///< Of the image's colour. Alpha is always linear.
    bool repeats_u = true, repeats_v = true;
    bool has_mips = true, has_alpha = true;
    friend auto operator<=>(const MipFormat&, const MipFormat&) = default;
};

struct MipChain {
    Buffer<std::int32_t> words;
    TextureRecord record;
};

/// Each level is the box-filtered one before it, in linear light, down to one texel.
MipChain build_mip_chain(const Image& image, const MipFormat& format);

}  // namespace rastrum
