#pragma once

#include "common/render/backend.hpp"

namespace rastrum {

/// Zeroed arrays, of what the options ask for.
Surfaces allocate_surfaces(std::size_t pixels, const RenderOptions& options);

/// Shares `count` pixels of each array, from `first` on.
Surfaces slice_of(const Surfaces& surfaces, std::size_t first, std::size_t count);

/// Turns the keys that a call drew into depths, normals, and the scene's own instance and primitive
/// numbers. The surfaces span the window of the call's targets.
void describe_surfaces(const DrawCall& call, const Surfaces& surfaces);

}  // namespace rastrum
