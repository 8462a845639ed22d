#include "common/render/view_drawer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/render/surfaces.hpp"
#include "common/render/visibility.hpp"
#include "common/support/parallel.hpp"
#include "common/support/stage_clock.hpp"

namespace rastrum {
namespace {

/// 128 MiB of instances.
constexpr std::uint32_t kDefaultBatchInstances = 1 << 20;
/// 256 MiB of keys, which holds a 4K frame at 4 samples.
constexpr std::size_t kBandSamples = std::size_t{1} << 25;

template <class T>
T* advanced(T* array, std::size_t count) {
    return array == nullptr ? nullptr : array + count;
}

}  // namespace

/// One drawing of a view.
class ViewDrawer::Pass {
public:
    Pass(ViewDrawer& drawer, const FrameView& frame, const Outputs& outputs)
        : drawer_(drawer),
          scene_(drawer.scene()),
          frame_(frame),
          outputs_(outputs),
          times_(drawer.times) {}

    /// Draws in bands of rows, which bounds the memory that a backend needs.
    void draw(const Window& window) {
        const int samples = frame_.view.samples;
        const auto band_rows = static_cast<int>(
            std::min<std::size_t>(kBandSamples / width_of(window) / samples, height_of(window)));
        for (int top = window.y0; top <= window.y1; top += band_rows) {
            const Window band{window.x0, top, window.x1, std::min(top + band_rows - 1, window.y1)};
            const std::size_t first = index_in(window, band.x0, top);
            first_sample_ = first * samples;
            const auto keys = drawer_.memory_.take<Key>(
                outputs_.surfaces.samples != 0 ? area_of(band) * samples : 0);
            targets_ = {band,
                        advanced(outputs_.color, first),
                        advanced(outputs_.linear, first),
                        advanced(outputs_.depth, first),
                        keys.data(),
                        advanced(outputs_.surfaces.layers.data(), first_sample_)};
            draw_band(band);
        }
    }

private:
    void draw_band(const Window& band) {
        const PreparedHierarchy& hierarchy = scene_.hierarchy();
        BatchPlanner planner(hierarchy, frame_,
                             drawer_.backend_->accepts_culling()
                                 ? select_visible(hierarchy, frame_, band)
                                 : select_all(hierarchy));
        Batch batch = plan(planner, drawer_.batch_instances_);
        if (planner.done()) {
            finish(batch, band);
            return;
        }
        // Where a primitive is shaded depends on the samples that it keeps to the end. So the
        // batches only decide visibility, and the instances that survive are then drawn as one.
        Visibility visibility(band, frame_.view.samples);
        for (;;) {
            find_visible(batch, visibility);
            batch = {};
            if (planner.done()) break;
            batch = plan(planner, drawer_.batch_instances_);
        }
        targets_.known_depth = visibility.keys();
        draw_survivors(visibility, band);
    }

    void find_visible(const Batch& batch, Visibility& visibility) {
        const Window& band = targets_.window;
        const auto keys = drawer_.memory_.take<Key>(area_of(band) * frame_.view.samples);
        const Targets targets{
            .window = band, .keys = keys.data(), .known_depth = visibility.keys()};
        const DrawCall call{
            scene_, frame_, batch, band, targets, frame_.styles.skipped | style::kBlended, times_};
        draw_on_backend(call);
        visibility.merge(call);
        add_time(times_, "merge", clock_.lap());
    }

    /// A smaller window has fewer survivors, so it is halved until they fit a batch.
    void draw_survivors(const Visibility& visibility, const Window& window) {
        const bool divisible = area_of(window) > 1;
        Selection survivors = visibility.survivors(window);
        if (!divisible ||
            count_of(survivors) - visibility.blended_count() <= drawer_.batch_instances_) {
            BatchPlanner planner(scene_.hierarchy(), frame_, std::move(survivors));
            const Batch batch = plan(planner, kSlotLimit);
            if (planner.done()) {
                finish(batch, window);
                return;
            }
        }
        if (!divisible) {
            throw InputError(
                fmt::format("the blended instances hold more than {} clusters", kSlotLimit));
        }
        survivors = {};
        for (const Window& half : halves_of(window)) draw_survivors(visibility, half);
    }

    Batch plan(BatchPlanner& planner, std::uint32_t most) {
        Batch batch = planner.next(most, drawer_.memory_);
        add_time(times_, "plan", clock_.lap());
        return batch;
    }

    void finish(const Batch& batch, const Window& window) {
        const DrawCall call{scene_, frame_, batch, window, targets_, frame_.styles.skipped, times_};
        draw_on_backend(call);
        if (outputs_.surfaces.samples == 0) return;
        describe_surfaces(call, outputs_.surfaces, first_sample_);
        add_time(times_, "surfaces", clock_.lap());
    }

    /// The backend reports its own stages.
    void draw_on_backend(const DrawCall& call) {
        drawer_.backend_->draw(call);
        clock_.lap();
    }

    ViewDrawer& drawer_;
    const PreparedScene& scene_;
    const FrameView& frame_;
    const Outputs& outputs_;
    std::vector<StageTime>& times_;
    Stopwatch clock_;
    Targets targets_{};
    std::size_t first_sample_ = 0;  ///< Of the current band, in the surfaces.
};

ViewDrawer::ViewDrawer(std::unique_ptr<Backend> backend, const Tuning& tuning)
    : backend_(std::move(backend)),
      memory_(backend_->host_allocator()),
      batch_instances_(tuning.batch_instances != 0 ? tuning.batch_instances
                                                   : kDefaultBatchInstances) {}

void ViewDrawer::upload(const PreparedScene& scene) {
    scene_ = &scene;
    backend_->upload(scene);
}

void ViewDrawer::draw(const FrameView& frame, const Window& window, const Outputs& outputs) {
    Pass(*this, frame, outputs).draw(window);
}

DepthImage ViewDrawer::draw_depth(const Matrix4& view_from_world, const Matrix4& clip_from_view,
                                  Size size, const StyleFilter& styles) {
    DepthImage image{view_through(scene().hierarchy(), view_from_world, clip_from_view, size, 1),
                     memory_.take<float>(size.pixel_count())};
    image.frame.styles = styles;
    draw(image.frame, {0, 0, size.width - 1, size.height - 1}, {.depth = image.depths.data()});
    return image;
}

Size capped_size(const View& view, int longest) {
    const int longer = std::max({view.width, view.height, longest});
    return {divide_up(view.width * longest, longer), divide_up(view.height * longest, longer)};
}

}  // namespace rastrum
