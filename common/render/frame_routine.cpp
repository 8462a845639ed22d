#include "common/render/frame_routine.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/render/surfaces.hpp"
#include "common/render/visibility.hpp"
#include "common/support/stage_clock.hpp"

namespace rastrum {
namespace {

/// 128 MiB of instances.
constexpr std::uint32_t kDefaultBatchInstances = 1 << 20;
/// 256 MiB of keys, which holds a 4K frame at 4 samples.
constexpr std::size_t kBandSamples = std::size_t{1} << 25;

Window window_of(const View& view, const std::optional<Region>& region) {
    if (!region) return {0, 0, view.width - 1, view.height - 1};
    const auto [x, y, size] = *region;
    if (std::min(x, y) < 0 || std::min(size.width, size.height) < 1 ||
        size.width > view.width - x || size.height > view.height - y) {
        throw InputError(fmt::format("the region {}x{} at {},{} is not within the {}x{} image",
                                     size.width, size.height, x, y, view.width, view.height));
    }
    return {x, y, x + size.width - 1, y + size.height - 1};
}

}  // namespace

/// One drawing of a view, into colour, surfaces or both.
class FrameRoutine::Pass {
public:
    Pass(FrameRoutine& routine, const PreparedScene& scene, const FrameView& frame,
         std::vector<StageTime>& times)
        : routine_(routine), scene_(scene), frame_(frame), times_(times) {}

    /// Draws in bands of rows, which bounds the memory that a backend needs.
    void draw(const Window& window, Rgba8* color, const Surfaces& surfaces) {
        surfaces_ = surfaces;
        const int samples = frame_.view.samples;
        const auto band_rows = static_cast<int>(
            std::min<std::size_t>(kBandSamples / width_of(window) / samples, height_of(window)));
        for (int top = window.y0; top <= window.y1; top += band_rows) {
            const Window band{window.x0, top, window.x1, std::min(top + band_rows - 1, window.y1)};
            const std::size_t first = index_in(window, band.x0, top);
            Buffer<Key> keys;
            targets_ = {band, color != nullptr ? color + first : nullptr};
            first_sample_ = first * samples;
            if (surfaces.samples != 0) {
                keys = routine_.memory_.take<Key>(area_of(band) * samples);
                targets_.keys = keys.data();
                targets_.layers = surfaces.layers.data() + first_sample_;
            }
            draw_band(band);
        }
    }

private:
    void draw_band(const Window& band) {
        const PreparedHierarchy& hierarchy = scene_.hierarchy();
        BatchPlanner planner(hierarchy, frame_,
                             routine_.backend_->accepts_culling()
                                 ? select_visible(hierarchy, frame_, band)
                                 : select_all(hierarchy));
        Batch batch = plan(planner, routine_.batch_instances_);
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
            batch = plan(planner, routine_.batch_instances_);
        }
        targets_.known_depth = visibility.keys();
        draw_survivors(visibility, band);
    }

    void find_visible(const Batch& batch, Visibility& visibility) {
        const Window& band = targets_.window;
        const auto keys = routine_.memory_.take<Key>(area_of(band) * frame_.view.samples);
        const Targets targets{
            .window = band, .keys = keys.data(), .known_depth = visibility.keys()};
        const DrawCall call{scene_, frame_, batch, band, targets, Content::opaque_only, times_};
        draw_on_backend(call);
        visibility.merge(call);
        add_time(times_, "merge", clock_.lap());
    }

    /// A smaller window has fewer survivors, so it is halved until they fit a batch.
    void draw_survivors(const Visibility& visibility, const Window& window) {
        const bool divisible = area_of(window) > 1;
        Selection survivors = visibility.survivors(window);
        if (!divisible ||
            count_of(survivors) - visibility.blended_count() <= routine_.batch_instances_) {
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
        Batch batch = planner.next(most, routine_.memory_);
        add_time(times_, "plan", clock_.lap());
        return batch;
    }

    void finish(const Batch& batch, const Window& window) {
        const DrawCall call{scene_, frame_, batch, window, targets_, Content::everything, times_};
        draw_on_backend(call);
        if (surfaces_.samples == 0) return;
        describe_surfaces(call, surfaces_, first_sample_);
        add_time(times_, "surfaces", clock_.lap());
    }

    /// The backend reports its own stages.
    void draw_on_backend(const DrawCall& call) {
        routine_.backend_->draw(call);
        clock_.lap();
    }

    FrameRoutine& routine_;
    const PreparedScene& scene_;
    const FrameView& frame_;
    std::vector<StageTime>& times_;
    Stopwatch clock_;
    Targets targets_{};
    Surfaces surfaces_;
    std::size_t first_sample_ = 0;  ///< Of the current band, in `surfaces_`.
};

FrameRoutine::FrameRoutine(std::unique_ptr<Backend> backend, const Tuning& tuning)
    : backend_(std::move(backend)),
      memory_(backend_->host_allocator()),
      batch_instances_(tuning.batch_instances != 0 ? tuning.batch_instances
                                                   : kDefaultBatchInstances) {}

Frame FrameRoutine::draw(const PreparedScene& scene, const Presentation& presentation,
                         const Camera& camera, const RenderOptions& options) {
    const FrameView view = make_frame_view(scene.hierarchy(), presentation, camera, options);
    const Window window = window_of(view.view, options.region);
    Frame frame{
        .color = {{width_of(window), height_of(window)}, memory_.take<Rgba8>(area_of(window))}};

    const bool second_draw =
        options.surfaces == SurfaceOutput::pixel_centers && options.samples > 1;
    if (options.surfaces != SurfaceOutput::none) {
        frame.surfaces = allocate_surfaces(window, second_draw ? 1 : options.samples);
    }
    Pass(*this, scene, view, frame.stage_times)
        .draw(window, frame.color.pixels.data(), second_draw ? Surfaces{} : frame.surfaces);
    if (second_draw) {
        RenderOptions one_sample = options;
        one_sample.samples = 1;
        const FrameView centers =
            make_frame_view(scene.hierarchy(), presentation, camera, one_sample);
        Pass(*this, scene, centers, frame.stage_times).draw(window, nullptr, frame.surfaces);
    }
    return frame;
}

}  // namespace rastrum
