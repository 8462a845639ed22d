/// Owns the device's memory, and queues the kernels of a frame. An opaque frame waits for the
/// device once, at its end.

#include "cuda/cuda_backend.hpp"

#include <algorithm>

#include "common/support/parallel.hpp"
#include "cuda/device_lighting.hpp"
#include "cuda/device_scene.hpp"
#include "cuda/kernels/launches.hpp"

namespace rastrum::RASTRUM_GPU {
namespace {

/// About 200 MiB of queues on a card with 132 multiprocessors.
constexpr std::uint32_t kQueueEntriesPerMultiprocessor = 16384;
/// With fewer clusters than this, the extra launches cost more than the waves save.
constexpr std::uint32_t kLeastSlotsPerMultiprocessor = 1024;

/// The counts of the four queues, and then the total of the fragment lists.
constexpr std::size_t kQueueCounters = 4, kCounters = 5;

class CudaBackend final : public Backend {
public:
    CudaBackend(int device_index, const Tuning& tuning)
        : device_(device_index, tuning),
          queue_capacity_(tuning.queue_capacity != 0
                              ? tuning.queue_capacity
                              : kQueueEntriesPerMultiprocessor * device_.multiprocessors()),
          fragment_capacity_(
              tuning.fragment_capacity != 0
                  ? tuning.fragment_capacity
                  : std::min<std::size_t>(device_.memory_bytes() / 8 / sizeof(BlendedFragment),
                                          INT32_MAX)),
          occlusion_culling_(tuning.occlusion_culling) {}

    void upload(const PreparedScene& scene) override {
        device_.activate();
        scene_.update(device_, scene);
    }

    Allocator host_allocator() const override { return device_.pinned_allocator(); }

    void draw(const DrawCall& call) override {
        device_.mark(nullptr);
        const DeviceDraw draw = upload_batch(call);
        device_.mark("upload");
        draw_window(call, draw, call.window);
        device_.finish(call.times);
    }

private:
    DeviceDraw upload_batch(const DrawCall& call) {
        const Batch& batch = call.batch;
        const auto count = static_cast<std::size_t>(batch.count);
        DeviceDraw draw{.data = {call.frame.view, scene_.data(),
                                 instances_.assign(device_, {batch.instances.data(), count})}};
        draw.data.view.lighting = lighting_.update(device_, call.frame);
        draw.skipped_styles = call.skipped_styles;
        draw.batch = {draw.data.instances,
                      first_slots_.assign(device_, {batch.first_slots.data(), count + 1}),
                      batch.count};
        draw.slot_end = batch.slot_end();
        draw.slot_owners = slot_owners_.reserve(device_, draw.slot_end);

        std::uint64_t* counters = counters_.reserve(device_, kCounters);
        draw.plain_clusters = {plain_clusters_.reserve(device_, draw.slot_end), counters,
                               draw.slot_end};
        draw.other_clusters = {other_clusters_.reserve(device_, draw.slot_end), counters + 1,
                               draw.slot_end};
        draw.triangles = {triangles_.reserve(device_, queue_capacity_), counters + 2,
                          queue_capacity_};
        draw.cells = {cells_.reserve(device_, queue_capacity_), counters + 3, queue_capacity_};
        draw.lists.total = counters + kQueueCounters;
        draw.wave_depths = wave_depths_.reserve(device_, kWaves);
        draw.wave = -1;
        return draw;
    }

    void draw_window(const DrawCall& call, const DeviceDraw& batch_draw, const Window& window) {
        DeviceDraw draw = batch_draw;
        draw.window = window;
        draw.pitch = width_of(window);
        start_keys(call.targets, draw);

        const std::int32_t styles =
            call.scene.hierarchy().styles & ~(call.skipped_styles | call.frame.styles.cleared);
        draw_opaque(
            draw, (styles & style::kMasked) != 0 ? SampleTest::depth_and_mask : SampleTest::depth);
        if ((styles & style::kBlended) != 0 && !draw_blended(call, draw)) {
            for (const Window& half : halves_of(window)) draw_window(call, batch_draw, half);
            return;
        }
        resolve(call.targets, draw);
    }

    /// Where the draw's window lies in one of the targets' arrays, which has `per_pixel` of T.
    template <class T>
    static std::pair<T*, HostRows> rows_in(T* array, int per_pixel, const Targets& targets,
                                           const Window& window) {
        const std::size_t pixel_bytes = per_pixel * sizeof(T);
        return {array + index_in(targets.window, window.x0, window.y0) * per_pixel,
                {width_of(window) * pixel_bytes, static_cast<std::size_t>(height_of(window)),
                 width_of(targets.window) * pixel_bytes}};
    }

    void start_keys(const Targets& targets, DeviceDraw& draw) {
        const int samples = draw.data.view.samples;
        if (targets.known_depth == nullptr) {
            draw.keys = keys_.zeroed(device_, area_of(draw.window) * samples);
            return;
        }
        draw.keys = keys_.reserve(device_, area_of(draw.window) * samples);
        const auto [known, shape] = rows_in(targets.known_depth, samples, targets, draw.window);
        device_.upload(draw.keys, known, shape);
        forget_ids(device_, draw);
        if (occlusion_culling_) update_pyramid(draw);
    }

    void update_pyramid(DeviceDraw& draw) {
        DepthPyramid& pyramid = draw.pyramid;
        pyramid.across = divide_up(width_of(draw.window), DepthPyramid::kTopSide);
        pyramid.down = divide_up(height_of(draw.window), DepthPyramid::kTopSide);
        pyramid.cells = pyramid_.reserve(device_, pyramid.level_start(DepthPyramid::kLevels));
        build_pyramid(device_, draw);
    }

    void draw_clusters(const DeviceDraw& draw, SampleTest test) {
        counters_.zeroed(device_, kQueueCounters);
        cull_clusters(device_, draw);
        device_.mark("cull");
        if (test != SampleTest::blend) draw_plain_clusters(device_, draw);
        draw_other_clusters(device_, draw, test);
        device_.mark("clusters");
        draw_queued_triangles(device_, draw, test);
        device_.mark("large");
    }

    void draw_opaque(DeviceDraw& draw, SampleTest test) {
        if (!occlusion_culling_ ||
            draw.slot_end < kLeastSlotsPerMultiprocessor * device_.multiprocessors()) {
            draw_clusters(draw, test);
            return;
        }
        choose_waves(device_, draw);
        for (draw.wave = 0; draw.wave < kWaves; ++draw.wave) {
            if (draw.wave > 0) update_pyramid(draw);
            draw_clusters(draw, test);
        }
        draw.wave = -1;
    }

    /// Counts the fragments of each pixel, makes room for them, and draws them again into it.
    /// Returns false when they do not fit.
    bool draw_blended(const DrawCall& call, DeviceDraw& draw) {
        const std::size_t pixels = area_of(draw.window);
        draw.draws_blended = true;
        draw.lists.counts = list_counts_.zeroed(device_, pixels);
        draw.lists.starts = list_starts_.reserve(device_, pixels);
        counters_.zeroed(device_, kCounters);
        draw_clusters(draw, SampleTest::blend);
        allocate_lists(device_, draw);
        std::uint64_t total = 0;
        device_.download(&total, draw.lists.total, {sizeof(total), 1, sizeof(total)});
        device_.finish(call.times);
        device_.mark(nullptr);
        if (total > fragment_capacity_ && pixels > 1) return false;
        if (total == 0) return true;

        // The spare quarter lets a count that creeps up from frame to frame keep its array.
        if (total > fragments_.size()) fragments_.reserve(device_, total + total / 4);
        draw.lists.fragments = fragments_.data();
        draw_clusters(draw, SampleTest::blend);
        return true;
    }

    void resolve(const Targets& targets, DeviceDraw& draw) {
        const int samples = draw.data.view.samples;
        if (targets.color != nullptr) draw.color = color_.reserve(device_, area_of(draw.window));
        if (targets.layers != nullptr)
            draw.layers = layers_.reserve(device_, area_of(draw.window) * samples);
        if (targets.linear != nullptr) draw.linear = linear_.reserve(device_, area_of(draw.window));
        if (targets.depth != nullptr) draw.depth = depth_.reserve(device_, area_of(draw.window));
        draw.wants_keys = targets.keys != nullptr;
        resolve_pixels(device_, draw);
        device_.mark("shade");

        const auto download = [&](auto* array, const void* source, int per_pixel) {
            if (array == nullptr) return;
            const auto [first, shape] = rows_in(array, per_pixel, targets, draw.window);
            device_.download(first, source, shape);
        };
        download(targets.color, draw.color, 1);
        download(targets.linear, draw.linear, 1);
        download(targets.depth, draw.depth, 1);
        download(targets.keys, draw.keys, samples);
        download(targets.layers, draw.layers, samples);
        device_.mark("download");
    }

    Device device_;
    std::uint32_t queue_capacity_;
    std::size_t fragment_capacity_;
    bool occlusion_culling_;
    DeviceScene scene_;
    DeviceLighting lighting_;

    DeviceArray<Instance> instances_;
    DeviceArray<std::uint32_t> first_slots_;

    DeviceArray<SlotOwner> slot_owners_;
    DeviceArray<std::uint64_t> counters_;
    DeviceArray<ClusterJob> plain_clusters_, other_clusters_;
    DeviceArray<TriangleJob> triangles_;
    DeviceArray<CellJob> cells_;
    DeviceArray<float> wave_depths_, pyramid_;
    DeviceArray<Key> keys_;
    DeviceArray<std::uint32_t> list_counts_, list_starts_, layers_;
    DeviceArray<BlendedFragment> fragments_;
    DeviceArray<std::int32_t> color_;
    DeviceArray<Quad<float>> linear_;
    DeviceArray<float> depth_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(int device_index, const Tuning& tuning) {
    return std::make_unique<CudaBackend>(device_index, tuning);
}

}  // namespace rastrum::RASTRUM_GPU
