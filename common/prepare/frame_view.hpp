#pragma once

#include <vector>

#include <rastrum/camera.hpp>
#include <rastrum/render_options.hpp>

#include "common/prepare/float_image.hpp"
#include "common/prepare/hierarchy.hpp"
#include "common/prepare/make_instance.hpp"
#include "common/stages/view.hpp"

namespace rastrum {

/// What casts a shadow: both sides of every opaque or masked triangle that light cannot pass.
inline constexpr StyleFilter kCasters{
    .skipped = style::kBlended | style::kTransmissive | style::kStroked, .added = style::kTwoSided};

/// A camera and the render options, resolved against a scene.
struct FrameView {
    View view;
    Matrix4 view_from_world, clip_from_view, view_from_clip;
    StyleFilter styles;

    // What `view.lighting` points into.
    Buffer<LightRecord> lights;
    Buffer<ShadowRecord> shadows;
    std::vector<Buffer<float>> shadow_depths;  ///< In the backend's memory.
    std::array<Buffer<Quad<float>>, kImageKinds> images;

    void set_image(ImageKind kind, const HostImage& image) {
        images[static_cast<int>(kind)] = image.texels;
        view.lighting.images[static_cast<int>(kind)] = image.record;
    }

    /// The point in view space at a place in NDC.
    Vec3 unproject(double x, double y, double z) const;
};

/// An unlit view through given matrices.
FrameView view_through(const PreparedHierarchy& hierarchy, const Matrix4& view_from_world,
                       const Matrix4& clip_from_view, Size size, int samples);

Quad<float> row_of(const Matrix4& matrix, int row);

/// The least rotation that turns `up` to +Y.
Matrix4 upright(Vec3 up);

/// The part of a view that the image alone decides. Throws InputError for a size or a number of
/// samples that is not supported.
View view_of_image(Size size, int samples);

/// The same view on an image of another size.
void resize(View& view, Size size);

/// Its lighting lacks the shadows and images. Throws InputError for a camera that cannot see.
FrameView make_frame_view(const PreparedHierarchy& hierarchy, const Presentation& presentation,
                          const Camera& camera, const RenderOptions& options);

}  // namespace rastrum
