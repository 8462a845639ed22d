#pragma once

#include <rastrum/image.hpp>

#include "common/support/bytes.hpp"

namespace rastrum {

/// Decodes a Radiance HDR or OpenEXR image, which is recognised by its content, into opaque, finite
/// light of 0 or more. Throws InputError with the bare cause.
LinearImage decode_panorama(const Bytes& file);

}  // namespace rastrum
