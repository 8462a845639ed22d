#pragma once

#include <rastrum/image.hpp>

#include "common/support/bytes.hpp"

namespace rastrum {

/// The channels R, G and B of an OpenEXR image, or its only one as grey. Throws InputError with
/// the bare cause.
LinearImage decode_exr(const Bytes& file);

}  // namespace rastrum
