#pragma once

#include "common/render/view_drawer.hpp"

namespace rastrum {

/// Draws maps for each of the frame's lights. They are fitted to the surfaces in view, with about a
/// texel for each pixel, so their quality does not depend on the scene's size.
void add_shadow_maps(ViewDrawer& drawer, FrameView& frame);

}  // namespace rastrum
