#pragma once

#include "common/render/backend.hpp"

namespace rastrum {

/// Zeroed arrays for a window, of what the options ask for.
Surfaces allocate_surfaces(const Window& window, const RenderOptions& options);

/// Turns the keys that a call drew into depths, normals, and the scene's own instance and primitive
/// numbers. The window of the call's targets starts at `first_sample` of the surfaces.
void describe_surfaces(const DrawCall& call, const Surfaces& surfaces, std::size_t first_sample);

}  // namespace rastrum
