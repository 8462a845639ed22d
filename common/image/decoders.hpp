#pragma once

#include <string>

#include <rastrum/material.hpp>

#include "common/support/bytes.hpp"

namespace rastrum {

/// Reads the header of a PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM image, which is recognised by
/// its content, and leaves the pixels to `decode`. Both throw InputError, starting with `name`.
Texture open_image(const Bytes& file, const std::string& name);

}  // namespace rastrum
