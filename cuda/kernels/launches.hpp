#pragma once

#include <cstdint>

#include "common/prepare/make_instance.hpp"
#include "common/stages/oriented_box.hpp"
#include "common/stages/resolve-inl.hpp"
#include "common/stages/setup-inl.hpp"
#include "common/stages/surface-inl.hpp"
#include "cuda/device.hpp"

/// What the kernels share, and a function that queues each. Counts stay on the device: a kernel
/// that drains a queue fills the card with warps, and each takes its share of what it finds.
namespace rastrum::RASTRUM_GPU {

/// `*count` may pass the capacity. Whoever finds the queue full does the work itself.
template <class T>
struct Queue {
    T* items;
    std::uint64_t* count;
    std::uint32_t capacity;
};

struct alignas(16) ClusterJob {
    std::uint32_t slot;
    std::int32_t instance, cluster;
    std::int16_t primitives;
    std::uint16_t style;
};

/// What its samples need to know of a primitive.
struct Source {
    PrimitiveId id;
    std::uint16_t style, view;
};

/// A triangle that is too large for one lane.
struct alignas(16) TriangleJob {
    TriangleSetup<float> setup;
    Source source;
};

/// A part of a triangle that is too large for one warp.
struct alignas(8) CellJob {
    std::uint32_t triangle;
    std::uint16_t column, row;  ///< Of its first pixel.
};

/// Level n holds the farthest depth in each square of 2^(n + 1) pixels of the window.
struct DepthPyramid {
    static constexpr int kLevels = 5;
    static constexpr int kTopSide = 1 << kLevels;
    float* cells;
    std::int32_t across, down;  ///< In cells of the top level.

    constexpr std::size_t level_start(int level) const {
        // Each level has a quarter of the cells of the one before.
        constexpr std::size_t kAll = kTopSide * kTopSide;
        return static_cast<std::size_t>(across) * down * ((kAll - (kAll >> 2 * level)) / 3);
    }
    constexpr std::size_t index_of(int level, int column, int row) const {
        return level_start(level) +
               (static_cast<std::size_t>(row) * across << (kLevels - 1 - level)) + column;
    }
};

/// A large batch is drawn in waves from near to far, and each is culled by those before it.
inline constexpr int kWaves = 4;

/// The lists of blended fragments, by pixel.
struct FragmentLists {
    std::uint32_t* counts;
    std::uint32_t* starts;
    BlendedFragment* fragments;  ///< Null while they are only counted.
    std::uint64_t* total;
};

struct DeviceView {
    ShadingData data;
    PrimitiveId id_shift;  ///< What joining the batches added to its ids.
};

struct DeviceDraw {
    ShadingData data;  ///< The first view's. Until they are shaded, all views are alike.
    const OrientedBox* cluster_boxes;
    BatchData batch;
    std::uint32_t slot_end;
    PixelRect<std::int32_t> window;
    std::int32_t pitch;  ///< The window's width.
    /// Every array of pixels below holds the window of each view in turn.
    std::int32_t view_count;
    const DeviceView* views;  ///< Null for one view with nothing blended.

    Key* keys;
    SlotOwner* slot_owners;
    Queue<ClusterJob> plain_clusters;  ///< Opaque triangles that need no clipping.
    Queue<ClusterJob> other_clusters;
    Queue<TriangleJob> triangles;
    Queue<CellJob> cells;

    DepthPyramid pyramid;         ///< With null cells, nothing is hidden.
    std::uint64_t* hidden_count;  ///< Of the clusters that waves hid.
    float* wave_depths;           ///< The least depth of each wave.
    std::int32_t wave;            ///< Negative when the batch is drawn at once.
    bool draws_blended;           ///< Which clusters to take: the blended ones, or the others.
    std::int32_t skipped_styles;
    FragmentLists lists;

    std::int32_t* color;
    Quad<float>* linear;
    float* depth;
    std::uint32_t* layers;
    bool wants_keys;
    std::int32_t first_strip;  ///< Of those to resolve.
};

/// There are at most 2^25 samples.
constexpr std::int32_t pixel_count(const DeviceDraw& draw) {
    return draw.pitch * height_of(draw.window) * draw.view_count;
}

/// Views are resolved in strips of this many rows.
inline constexpr int kStripHeight = 4;
constexpr std::int32_t strips_in_view(const DeviceDraw& draw) {
    return divide_up(height_of(draw.window), kStripHeight);
}

/// What becomes of a covered sample.
enum class SampleTest : std::uint8_t { depth, depth_and_mask, blend };

/// One view's batch, to be composed into the device's arrays.
struct DeviceComposing {
    ProjectiveRows clip_from_view;
    AffineRows view_from_world;
    HierarchyData hierarchy;
    const Run* runs;
    std::uint32_t run_count, instance_count;
    StyleFilter styles;
    std::int32_t view;
    std::uint32_t slots_before;
    Instance* instances;
    std::uint32_t* first_slots;
};

/// The clusters from `first` and below `end`.
struct BoxFitting {
    const Cluster* clusters;
    const ClusterSize* sizes;
    OrientedBox* boxes;
    std::uint32_t first, end;
};

void fit_boxes(Device& device, const BoxFitting& job);
void compose_instances(Device& device, const DeviceComposing& job);

void choose_waves(Device& device, const DeviceDraw& draw);
void build_pyramid(Device& device, const DeviceDraw& draw);
void cull_clusters(Device& device, const DeviceDraw& draw);

/// Batch vertex transform, and scan conversion of the small triangles.
void draw_plain_clusters(Device& device, const DeviceDraw& draw);
/// The same with clipping, and for lines, points, masks and blending.
void draw_other_clusters(Device& device, const DeviceDraw& draw, SampleTest test);
void draw_queued_triangles(Device& device, const DeviceDraw& draw, SampleTest test);

/// Keeps the depths of the keys, and clears their ids.
void forget_ids(Device& device, const DeviceDraw& draw);
/// Turns the counts of fragments into the starts of their lists, and clears the counts.
void allocate_lists(Device& device, const DeviceDraw& draw);
void resolve_strips(Device& device, const DeviceDraw& draw, int count);

}  // namespace rastrum::RASTRUM_GPU
