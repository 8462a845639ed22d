/// Queues the kernels of a frame. An opaque frame waits for the device only at its end.

#include "cuda/cuda_backend.hpp"

#include <algorithm>

#include "common/support/parallel.hpp"
#include "cuda/device_batch.hpp"
#include "cuda/device_hierarchy.hpp"
#include "cuda/device_lighting.hpp"
#include "cuda/device_scene.hpp"
#include "cuda/device_targets.hpp"
#include "cuda/kernels/launches.hpp"
#include "cuda/wave_policy.hpp"

namespace rastrum::RASTRUM_GPU {
namespace {

/// About 200 MiB of queues on a card with 132 multiprocessors.
constexpr std::uint32_t kQueueEntriesPerMultiprocessor = 16384;

/// At 14 ns an instance on 16 cores, the host would take as long as ten launches.
constexpr std::uint32_t kLeastComposedInstances = 4096;
/// Each thread composes its whole path, where the host shares the work along it.
constexpr std::size_t kMostComposedDepth = 32;

/// The counts of the four queues, and then of the blended fragments and the hidden clusters.
constexpr std::size_t kQueueCounters = 4, kFragmentCounter = 4, kHiddenCounter = 5, kCounters = 6;

using Calls = std::span<const DrawCall>;

/// What draws need on the device besides the scene. It grows to fit the largest.
struct Scratch {
    DeviceHierarchy hierarchy;
    DeviceBatch batch;
    DeviceLighting lighting;
    DeviceTargets targets;
    Buffer<DeviceView> staged_views;
    DeviceArray<DeviceView> views;
    DeviceArray<SlotOwner> slot_owners;
    DeviceArray<std::uint64_t> counters;
    DeviceArray<ClusterJob> plain_clusters, other_clusters;
    DeviceArray<TriangleJob> triangles;
    DeviceArray<CellJob> cells;
    DeviceArray<float> wave_depths, pyramid;
    DeviceArray<std::uint32_t> list_counts, list_starts;
    DeviceArray<BlendedFragment> fragments;
};

std::int32_t styles_drawn(const DrawCall& call) {
    return call.scene.hierarchy().styles & ~(call.skipped_styles | call.frame.styles.cleared);
}

class CudaBackend final : public Backend {
public:
    CudaBackend(int device_index, const Tuning& tuning)
        : device_(device_index, tuning),
          pinned_(device_.pinned_allocator()),
          queue_capacity_(tuning.queue_capacity != 0
                              ? tuning.queue_capacity
                              : kQueueEntriesPerMultiprocessor * device_.multiprocessors()),
          fragment_capacity_(
              tuning.fragment_capacity != 0
                  ? tuning.fragment_capacity
                  : std::min<std::size_t>(device_.memory_bytes() / 8 / sizeof(BlendedFragment),
                                          INT32_MAX)),
          composes_from_(tuning.gpu_composes_from != 0 ? tuning.gpu_composes_from
                                                       : kLeastComposedInstances),
          shaded_waves_(tuning.occlusion_culling, device_.multiprocessors()),
          unshaded_waves_(shaded_waves_),
          occlusion_culling_(tuning.occlusion_culling),
          graphs_(tuning.graphs) {}

    void upload(const PreparedScene& scene) override {
        device_.activate();
        making_room([&] { scene_.update(device_, scene); });
    }

    void draw(const DrawCall& call) override { draw_calls({&call, 1}); }

    /// A view that has enough clusters for waves fills the card alone.
    void draw_together(Calls calls) override {
        if (shaded_waves_.is_large(calls.front().scene.hierarchy().cluster_count)) {
            Backend::draw_together(calls);
        } else {
            draw_calls(calls);
        }
    }

    bool composes(const PreparedHierarchy& hierarchy) const override {
        return hierarchy.instance_count() >= composes_from_ &&
               hierarchy.depth() <= kMostComposedDepth;
    }

    Buffer<float> allocate_shadow_map(std::size_t texels, MemoryPool& /*host_memory*/) override {
        return making_room([&] { return shadow_maps_.take<float>(texels); });
    }

    Allocator host_allocator() const override { return device_.pinned_allocator(); }

    void release_memory() override {
        std::vector<StageTime> unused;
        device_.finish(unused);
        scratch_ = {};
        shadow_maps_ = device_pool();
        composes_from_ = UINT64_MAX;  // The hierarchy cannot be halved.
        queue_capacity_ = divide_up(queue_capacity_, 2U);
        fragment_capacity_ = divide_up(fragment_capacity_, std::size_t{2});
    }

private:
    MemoryPool device_pool() {
        return MemoryPool([this](std::size_t bytes) { return device_.allocate(bytes); });
    }

    /// For what cannot be made smaller, and may fit once the scratch arrays are gone.
    template <class Allocate>
    std::invoke_result_t<Allocate> making_room(const Allocate& allocate) {
        try {
            return allocate();
        } catch (const OutOfDeviceMemory&) {
            release_memory();
            return allocate();
        }
    }

    /// Waits for the device.
    std::uint64_t read_counter(const std::uint64_t* counter, const DrawCall& call) {
        std::uint64_t count = 0;
        device_.download(&count, counter, {sizeof(count), 1, sizeof(count)}, Transfer::in_order);
        device_.finish(call.times);
        device_.mark(nullptr);
        return count;
    }

    void draw_calls(Calls calls) {
        device_.mark(nullptr);
        const DeviceDraw draw = start(calls);
        device_.mark("upload");
        if (calls.size() == 1) {
            draw_in_parts(calls.front(), draw, calls.front().window);
        } else if (!try_window(calls.front(), draw, calls.front().window)) {
            draw_calls(calls.first(calls.size() / 2));
            draw_calls(calls.subspan(calls.size() / 2));
        }
        device_.finish(calls.front().times);
    }

    ShadingData shading_data(Calls calls, std::size_t view) const {
        ShadingData data{calls[view].frame.view, scene_.data(), scratch_.batch.data().instances};
        scratch_.lighting.redirect(data.view.lighting, view);
        return data;
    }

    const DeviceView* upload_views(Calls calls) {
        constexpr std::size_t kGrain = 64;
        scratch_.staged_views = {};
        scratch_.staged_views = pinned_.take<DeviceView>(calls.size());
        parallel_each(calls.size(), kGrain, [&](std::size_t view) {
            scratch_.staged_views[view] = {shading_data(calls, view),
                                           make_id(scratch_.batch.slots_before(view), 0)};
        });
        return scratch_.views.assign(device_, scratch_.staged_views);
    }

    void fill_batch(Calls calls) {
        const PreparedScene& scene = calls.front().scene;
        if (composes(scene.hierarchy())) {
            const HierarchyData hierarchy = scratch_.hierarchy.update(device_, scene);
            device_.mark("upload");
            scratch_.batch.compose(device_, calls, hierarchy);
            device_.mark("compose");
        } else {
            scratch_.batch.upload(device_, calls, pinned_);
        }
    }

    DeviceDraw start(Calls calls) {
        fill_batch(calls);
        scratch_.lighting.update(device_, calls);
        const std::uint32_t slots = scratch_.batch.slot_end();
        DeviceDraw draw{shading_data(calls, 0), scene_.cluster_boxes(), scratch_.batch.data(),
                        slots};
        draw.view_count = static_cast<std::int32_t>(calls.size());
        if (calls.size() > 1 || has_any(styles_drawn(calls.front()), style::kBlended))
            draw.views = upload_views(calls);
        draw.skipped_styles = calls.front().skipped_styles;
        draw.slot_owners = scratch_.slot_owners.reserve(device_, slots);

        std::uint64_t* counters = scratch_.counters.reserve(device_, kCounters);
        draw.plain_clusters = {scratch_.plain_clusters.reserve(device_, slots), counters, slots};
        draw.other_clusters = {scratch_.other_clusters.reserve(device_, slots), counters + 1,
                               slots};
        draw.triangles = {scratch_.triangles.reserve(device_, queue_capacity_), counters + 2,
                          queue_capacity_};
        draw.cells = {scratch_.cells.reserve(device_, queue_capacity_), counters + 3,
                      queue_capacity_};
        draw.lists.total = counters + kFragmentCounter;
        draw.hidden_count = counters + kHiddenCounter;
        draw.wave_depths = scratch_.wave_depths.reserve(device_, kWaves);
        draw.wave = -1;
        return draw;
    }

    void draw_in_parts(const DrawCall& call, const DeviceDraw& draw, const Window& window) {
        if (try_window(call, draw, window)) return;
        for (const Window& half : halves_of(window)) draw_in_parts(call, draw, half);
    }

    /// Returns false, having written nothing, when the blended fragments do not fit.
    bool try_window(const DrawCall& call, DeviceDraw draw, const Window& window) {
        draw.window = window;
        draw.pitch = width_of(window);
        scratch_.targets.start(device_, call.targets, draw);
        const DepthPyramid pyramid = reserve_pyramid(window);
        WavePolicy& waves = call.targets.wants_shading() ? shaded_waves_ : unshaded_waves_;
        const bool in_waves = draw.view_count == 1 && waves.next_draw(draw.slot_end);
        const auto queue_opaque = [&] { draw_opaque(call, pyramid, in_waves, draw); };
        if (graphs_) {
            device_.queue_as_graph(queue_opaque);
        } else {
            queue_opaque();
        }
        if (has_any(styles_drawn(call), style::kBlended) && !draw_blended(call, draw)) return false;
        scratch_.targets.resolve(device_, call.targets, draw);
        if (in_waves) waves.learn(draw.slot_end, read_counter(draw.hidden_count, call));
        return true;
    }

    DepthPyramid reserve_pyramid(const Window& window) {
        DepthPyramid pyramid{.across = divide_up(width_of(window), DepthPyramid::kTopSide),
                             .down = divide_up(height_of(window), DepthPyramid::kTopSide)};
        pyramid.cells =
            scratch_.pyramid.reserve(device_, pyramid.level_start(DepthPyramid::kLevels));
        return pyramid;
    }

    void draw_clusters(const DeviceDraw& draw, SampleTest test) {
        scratch_.counters.zeroed(device_, kQueueCounters);
        cull_clusters(device_, draw);
        device_.mark("cull");
        if (test != SampleTest::blend) draw_plain_clusters(device_, draw);
        draw_other_clusters(device_, draw, test);
        device_.mark("clusters");
        draw_queued_triangles(device_, draw, test);
        device_.mark("large");
    }

    void draw_opaque(const DrawCall& call, const DepthPyramid& pyramid, bool in_waves,
                     DeviceDraw& draw) {
        const SampleTest test = has_any(styles_drawn(call), style::kMasked)
                                    ? SampleTest::depth_and_mask
                                    : SampleTest::depth;
        const auto update_pyramid = [&] {
            draw.pyramid = pyramid;
            build_pyramid(device_, draw);
        };
        if (occlusion_culling_ && call.targets.known_depth != nullptr) update_pyramid();
        if (!in_waves) {
            draw_clusters(draw, test);
            return;
        }
        device_.clear(draw.hidden_count, sizeof(*draw.hidden_count));
        choose_waves(device_, draw);
        for (draw.wave = 0; draw.wave < kWaves; ++draw.wave) {
            if (draw.wave > 0) update_pyramid();
            draw_clusters(draw, test);
        }
        draw.wave = -1;
    }

    /// Counts the fragments of each pixel, makes room for them, and draws them again into it.
    /// Returns false when they do not fit.
    bool draw_blended(const DrawCall& call, DeviceDraw& draw) {
        const std::size_t pixels = pixel_count(draw);
        draw.draws_blended = true;
        draw.lists.counts = scratch_.list_counts.zeroed(device_, pixels);
        draw.lists.starts = scratch_.list_starts.reserve(device_, pixels);
        device_.clear(draw.lists.total, sizeof(*draw.lists.total));
        draw_clusters(draw, SampleTest::blend);
        allocate_lists(device_, draw);
        const std::uint64_t total = read_counter(draw.lists.total, call);
        if (total > fragment_capacity_ && pixels > 1) return false;
        if (total == 0) return true;

        // The spare quarter lets a count that creeps up from frame to frame keep its array.
        DeviceArray<BlendedFragment>& fragments = scratch_.fragments;
        if (total > fragments.size()) fragments.reserve(device_, total + total / 4);
        draw.lists.fragments = fragments.data();
        draw_clusters(draw, SampleTest::blend);
        return true;
    }

    Device device_;
    MemoryPool pinned_, shadow_maps_ = device_pool();
    std::uint32_t queue_capacity_;
    std::size_t fragment_capacity_;
    std::uint64_t composes_from_;
    WavePolicy shaded_waves_, unshaded_waves_;  ///< A light sees other clusters than the camera.
    bool occlusion_culling_, graphs_;
    DeviceScene scene_;
    Scratch scratch_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(int device_index, const Tuning& tuning) {
    return std::make_unique<CudaBackend>(device_index, tuning);
}

}  // namespace rastrum::RASTRUM_GPU
