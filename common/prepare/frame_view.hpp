#pragma once

#include <vector>

#include <rastrum/camera.hpp>
#include <rastrum/render_options.hpp>

#include "common/prepare/hierarchy.hpp"
#include "common/stages/view.hpp"

namespace rastrum {

/// A camera and the render options, resolved against a scene.
struct FrameView {
    View view;  ///< Its `lights` are set by the backend, to its own copy of those below.
    std::vector<LightRecord> lights;
    Matrix4 view_from_world, clip_from_view, view_from_clip;
};

/// The part of a view that the image alone decides. Throws InputError for a size or a number of
/// samples that is not supported.
View view_of_image(Size size, int samples);

/// Throws InputError for a camera that cannot see.
FrameView make_frame_view(const PreparedHierarchy& hierarchy, const Presentation& presentation,
                          const Camera& camera, const RenderOptions& options);

}  // namespace rastrum
