#include "common/render/view_drawer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/prepare/composing.hpp"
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
/// One row of the widest image.
constexpr std::size_t kLeastBandSamples = std::size_t{kMaxImageSide} * kMaxSamples;
/// With fewer, there would be millions of batches in a scene that needs them.
constexpr std::uint32_t kLeastBatchInstances = 256;
/// Of views that are drawn together. More would hold memory and save no time.
constexpr std::uint64_t kSharedSlots = 1 << 22;

template <class T>
T* advanced(T* array, std::size_t count) {
    return array == nullptr ? nullptr : array + count;
}

Targets targets_in(const Outputs& outputs, const Window& window, Key* keys) {
    return {window,        outputs.color, outputs.linear,
            outputs.depth, keys,          outputs.surfaces.layers.data()};
}

}  // namespace

Outputs Outputs::slice(std::size_t first, std::size_t count) const {
    return {advanced(color, first), advanced(linear, first), advanced(depth, first),
            slice_of(surfaces, first, count)};
}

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
        const auto band_rows = static_cast<int>(std::min<std::size_t>(
            drawer_.band_samples_ / width_of(window) / samples, height_of(window)));
        for (int top = window.y0; top <= window.y1; top += band_rows) {
            const Window band{window.x0, top, window.x1, std::min(top + band_rows - 1, window.y1)};
            band_outputs_ = outputs_.slice(index_in(window, band.x0, top), area_of(band));

            const auto keys = drawer_.memory_.take<Key>(
                outputs_.surfaces.samples != 0 ? area_of(band) * samples : 0);
            targets_ = targets_in(band_outputs_, band, keys.data());
            draw_band(band);
        }
    }

private:
    void draw_band(const Window& band) {
        BatchPlanner planner(scene_.hierarchy(), drawer_.select(frame_, band));
        Batch batch = planner.next(drawer_.batch_instances_);
        if (planner.done()) {
            finish(std::move(batch), band);
            return;
        }
        // Where a primitive is shaded depends on the samples that it keeps to the end. So the
        // batches only decide visibility, and the instances that survive are then drawn as one.
        Visibility visibility(band, frame_.view.samples);
        for (;;) {
            find_visible(std::move(batch), visibility);
            if (planner.done()) break;
            batch = planner.next(drawer_.batch_instances_);
        }
        targets_.known_depth = visibility.keys();
        draw_survivors(visibility, band);
    }

    void find_visible(Batch batch, Visibility& visibility) {
        if (drawer_.backend_->composes(scene_.hierarchy())) {
            number_slots(scene_.hierarchy(), drawer_.memory_, batch);
        } else {
            compose(scene_.hierarchy(), frame_, drawer_.memory_, batch);
        }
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
            BatchPlanner planner(scene_.hierarchy(), std::move(survivors));
            Batch batch = planner.next(kSlotLimit);
            if (planner.done()) {
                finish(std::move(batch), window);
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

    void finish(Batch batch, const Window& window) {
        if (drawer_.composes_on_host(outputs_))
            compose(scene_.hierarchy(), frame_, drawer_.memory_, batch);
        const DrawCall call{scene_, frame_, batch, window, targets_, frame_.styles.skipped, times_};
        draw_on_backend(call);
        if (outputs_.surfaces.samples == 0) return;
        describe_surfaces(call, band_outputs_.surfaces);
        add_time(times_, "surfaces", clock_.lap());
    }

    /// The backend reports its own stages.
    void draw_on_backend(const DrawCall& call) {
        add_time(times_, "plan", clock_.lap());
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
    Outputs band_outputs_;
};

ViewDrawer::ViewDrawer(std::unique_ptr<Backend> backend, const Tuning& tuning)
    : backend_(std::move(backend)),
      memory_(backend_->host_allocator()),
      batch_instances_(tuning.batch_instances != 0 ? tuning.batch_instances
                                                   : kDefaultBatchInstances),
      band_samples_(kBandSamples) {}

void ViewDrawer::upload(const PreparedScene& scene) {
    scene_ = &scene;
    backend_->upload(scene);
}

void ViewDrawer::draw(std::span<const FrameView> frames, const Window& window,
                      const Outputs& outputs) {
    const std::size_t area = area_of(window);
    for (std::size_t first = 0; first < frames.size();) {
        const std::size_t count =
            std::min(views_at_once(frames.front().view, window), frames.size() - first);
        const Outputs part = outputs.slice(first * area, count * area);
        try {
            if (count == 1) {
                Pass(*this, frames[first], part).draw(window);
            } else {
                draw_together(frames.subspan(first, count), window, part);
            }
            first += count;
        } catch (const OutOfDeviceMemory&) {
            backend_->release_memory();
            if (!halve_sizes()) throw;
        }
    }
}

/// As many as would fit one band and one batch, were nothing culled.
std::size_t ViewDrawer::views_at_once(const View& view, const Window& window) const {
    const PreparedHierarchy& hierarchy = scene_->hierarchy();
    const std::size_t fitting =
        std::min<std::size_t>({kMostViewsTogether, band_samples_ / (area_of(window) * view.samples),
                               batch_instances_ / std::max(hierarchy.instance_count(), 1U),
                               kSharedSlots / std::max<std::uint64_t>(hierarchy.cluster_count, 1)});
    return std::max<std::size_t>(fitting, 1);
}

void ViewDrawer::draw_together(std::span<const FrameView> frames, const Window& window,
                               const Outputs& outputs) {
    constexpr std::size_t kGrain = 16;
    Stopwatch clock;
    const PreparedHierarchy& hierarchy = scene_->hierarchy();
    std::vector<Batch> batches(frames.size());
    parallel_ranges(frames.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        // Pinning would cost more than these small batches do.
        MemoryPool heap(allocate_pages);
        for (std::size_t index = begin; index < end; ++index) {
            batches[index] =
                BatchPlanner(hierarchy, select(frames[index], window)).next(batch_instances_);
            if (composes_on_host(outputs)) compose(hierarchy, frames[index], heap, batches[index]);
        }
    });

    const std::size_t area = area_of(window);
    const std::size_t view_keys = area * outputs.surfaces.samples;
    const auto keys = memory_.take<Key>(view_keys * frames.size());
    std::vector<DrawCall> calls;
    calls.reserve(frames.size());
    for (std::size_t index = 0; index < frames.size(); ++index) {
        calls.push_back({*scene_, frames[index], batches[index], window,
                         targets_in(outputs.slice(index * area, area), window,
                                    advanced(keys.data(), index * view_keys)),
                         frames[index].styles.skipped, times});
    }
    add_time(times, "plan", clock.lap());
    backend_->draw_together(calls);
    if (outputs.surfaces.samples == 0) return;
    clock.lap();
    parallel_each(calls.size(), 1, [&](std::size_t index) {
        describe_surfaces(calls[index], slice_of(outputs.surfaces, index * area, area));
    });
    add_time(times, "surfaces", clock.lap());
}

Selection ViewDrawer::select(const FrameView& frame, const Window& window) const {
    return backend_->accepts_culling() ? select_visible(scene_->hierarchy(), frame, window)
                                       : select_all(scene_->hierarchy());
}

/// Surfaces are described on the host, from the matrices.
bool ViewDrawer::composes_on_host(const Outputs& outputs) const {
    return outputs.surfaces.samples != 0 || !backend_->composes(scene_->hierarchy());
}

bool ViewDrawer::halve_sizes() {
    if (band_samples_ == kLeastBandSamples && batch_instances_ <= kLeastBatchInstances)
        return false;
    band_samples_ = std::max(band_samples_ / 2, kLeastBandSamples);
    if (batch_instances_ > kLeastBatchInstances) batch_instances_ /= 2;
    return true;
}

DepthImage ViewDrawer::draw_depth(const Matrix4& view_from_world, const Matrix4& clip_from_view,
                                  Size size, const StyleFilter& styles) {
    return draw_depth(view_from_world, clip_from_view, size, styles,
                      memory_.take<float>(size.pixel_count()));
}

Buffer<float> ViewDrawer::draw_shadow_map(const Matrix4& light_from_world,
                                          const Matrix4& clip_from_light, Size size) {
    return draw_depth(light_from_world, clip_from_light, size, kCasters,
                      backend_->allocate_shadow_map(size.pixel_count(), memory_))
        .depths;
}

DepthImage ViewDrawer::draw_depth(const Matrix4& view_from_world, const Matrix4& clip_from_view,
                                  Size size, const StyleFilter& styles, Buffer<float> depths) {
    DepthImage image{view_through(scene().hierarchy(), view_from_world, clip_from_view, size, 1),
                     std::move(depths)};
    image.frame.styles = styles;
    draw(image.frame, {0, 0, size.width - 1, size.height - 1}, {.depth = image.depths.data()});
    return image;
}

Size capped_size(const View& view, int longest) {
    const int longer = std::max({view.width, view.height, longest});
    return {divide_up(view.width * longest, longer), divide_up(view.height * longest, longer)};
}

}  // namespace rastrum
