#pragma once

#include "common/render/view_drawer.hpp"

/// How the scene keeps the environment from itself, and from the ground under it.
namespace rastrum {

void add_ambient_occlusion(ViewDrawer& drawer, FrameView& frame);

/// Adds nothing when the camera is not above the ground.
void add_ground_shadow(ViewDrawer& drawer, Vec3 up, FrameView& frame);

}  // namespace rastrum
