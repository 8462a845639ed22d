#pragma once

#include <memory>
#include <vector>

#include "common/render/backend.hpp"

namespace rastrum {

/// What to fill in, over a window. Those that are empty are not wanted.
struct Outputs {
    Rgba8* color = nullptr;
    Color* linear = nullptr;
    float* depth = nullptr;
    Surfaces surfaces;

    /// The same arrays, for `count` pixels from `first` on.
    Outputs slice(std::size_t first, std::size_t count) const;
};

/// The depths of a whole view at one sample, with the view itself.
struct DepthImage {
    FrameView frame;
    Buffer<float> depths;

    Size size() const { return {frame.view.width, frame.view.height}; }
    float at(int column, int row) const {
        return depths[static_cast<std::size_t>(row) * frame.view.width + column];
    }
    /// In the view's own space, for a position in pixels from the first one's centre.
    Vec3 point_at(double column, double row, float depth) const {
        return frame.unproject((2 * column + 1) / frame.view.width - 1,
                               1 - (2 * row + 1) / frame.view.height, depth);
    }
};

/// Draws views of a scene on a backend, in bands and batches that fit its memory.
class ViewDrawer {
public:
    ViewDrawer(std::unique_ptr<Backend> backend, const Tuning& tuning);

    void upload(const PreparedScene& scene);
    /// That of the last `upload`.
    const PreparedScene& scene() const { return *scene_; }
    MemoryPool& memory() { return memory_; }

    void draw(const FrameView& frame, const Window& window, const Outputs& outputs) {
        draw({&frame, 1}, window, outputs);
    }
    /// The outputs hold one window after another. See `Backend::draw_together`.
    void draw(std::span<const FrameView> frames, const Window& window, const Outputs& outputs);
    DepthImage draw_depth(const Matrix4& view_from_world, const Matrix4& clip_from_view, Size size,
                          const StyleFilter& styles);
    /// The depths of what casts shadows, where only the backend may read them.
    Buffer<float> draw_shadow_map(const Matrix4& light_from_world, const Matrix4& clip_from_light,
                                  Size size);

    /// Each draw adds to these.
    std::vector<StageTime> times;

private:
    class Pass;

    DepthImage draw_depth(const Matrix4& view_from_world, const Matrix4& clip_from_view, Size size,
                          const StyleFilter& styles, Buffer<float> depths);
    std::size_t views_at_once(const View& view, const Window& window) const;
    void draw_together(std::span<const FrameView> frames, const Window& window,
                       const Outputs& outputs);
    Selection select(const FrameView& frame, const Window& window) const;
    bool composes_on_host(const Outputs& outputs) const;

    /// False when batches and bands are as small as they get.
    bool halve_sizes();

    std::unique_ptr<Backend> backend_;
    MemoryPool memory_;
    std::uint32_t batch_instances_;
    std::size_t band_samples_;

    const PreparedScene* scene_ = nullptr;
};

/// The same shape, with no side longer than `longest`.
Size capped_size(const View& view, int longest);

}  // namespace rastrum
