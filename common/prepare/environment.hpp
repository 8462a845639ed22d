#pragma once

#include <rastrum/image.hpp>

#include "common/prepare/float_image.hpp"

namespace rastrum {

/// `ImageKind::reflectance`, integrated on first use.
const HostImage& reflectance_table();

/// `ImageKind::environment` from an equirectangular image. Throws InputError for an empty one.
HostImage filter_panorama(const LinearImage& panorama);

}  // namespace rastrum
