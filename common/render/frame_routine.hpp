#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <rastrum/frame.hpp>
#include <rastrum/render_options.hpp>

#include "common/render/view_drawer.hpp"

namespace rastrum {

/// Orders the work of a frame, in the same way for every backend. Whatever shading reads beyond its
/// own pixel is drawn first, for the whole view, so that a region has the bits of the whole image.
class FrameRoutine {
public:
    FrameRoutine(std::unique_ptr<Backend> backend, const Tuning& tuning)
        : drawer_(std::move(backend), tuning) {}

    void upload(const PreparedScene& scene) { drawer_.upload(scene); }

    /// Draws the scene of the last `upload`, through at least one camera.
    std::vector<Frame> draw(const Presentation& presentation, std::span<const Camera> cameras,
                            const RenderOptions& options);
    void draw_bands(const Presentation& presentation, const Camera& camera,
                    const RenderOptions& options, int rows,
                    const std::function<void(const Frame&)>& take);

private:
    /// `paint` draws the colour. The views are then used up for the surfaces.
    std::vector<Frame> draw_frames(std::span<FrameView> views, const Window& window,
                                   const RenderOptions& options,
                                   const std::function<void(const Outputs&)>& paint);
    void draw_lit(const Presentation& presentation, const Look& look, std::span<FrameView> views,
                  const Window& window, const Outputs& outputs);
    void add_environment(const Look& look, FrameView& frame);
    void add_maps(const Presentation& presentation, const Look& look, FrameView& view);
    HostImage draw_backdrop(const FrameView& frame);

    ViewDrawer drawer_;
    LinearImage panorama_;
    HostImage filtered_panorama_;
};

}  // namespace rastrum
