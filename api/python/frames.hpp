#pragma once

#include <vector>

#include <rastrum/frame.hpp>

namespace rastrum::python {

/// What `Renderer::render_views` returns: each array of a frame follows that of the one before.
struct Frames {
    std::vector<Frame> frames;
};

}  // namespace rastrum::python
