#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <atomic>

#include "common/stages/bounds-inl.hpp"
#include "cpu/simd/worker.hpp"

/// Projects the bounds of instances and clusters, a vector at a time, and sorts them into tiles.
RASTRUM_LANES_BEGIN

/// Calls `visit(lane, item)` for each of the first `count` lanes that can reach the window. The
/// item holds what the bounds say; the rest is the visitor's to fill in.
template <class Visit>
RASTRUM_STAGE void for_each_in_view(const ScreenBounds<Floats>& bounds, std::int32_t count,
                                    Visit visit) {
    const Mask in_view = first_lanes(count) && !is_empty(bounds.pixels);
    if (!any(in_view)) return;
    const Spilled<std::int32_t> top_left(bounds.pixels.x0 | bounds.pixels.y0 << 16);
    const Spilled<std::int32_t> bottom_right(bounds.pixels.x1 | bounds.pixels.y1 << 16);
    const Spilled<float> nearest(bounds.nearest);
    const std::uint32_t unclipped = lane_bits(bounds.unclipped);
    for_each_lane(in_view, [&](int lane) {
        const std::array corners{top_left[lane], bottom_right[lane]};
        visit(lane, BinnedClusters{.pixels = std::bit_cast<PixelRect<std::int16_t>>(corners),
                                   .nearest = nearest[lane],
                                   .unclipped = (unclipped >> lane & 1) != 0});
    });
}

/// Calls `visit(item)` for each single cluster of `whole` that can reach the window.
template <class Visit>
RASTRUM_STAGE void expand(const TiledDraw& draw, const BinnedClusters& whole, const Window& window,
                          Visit visit) {
    const Instance* instances = draw.call.batch.instances.data();
    const Bounds* boxes = draw.scene.cluster_bounds;
    for (std::int32_t first = 0; first < whole.count; first += kLanes) {
        const ScreenBounds<Floats> bounds = project_bounds(
            draw.view, fetch_transform<Floats>(instances, whole.instance),
            fetch_box<Floats>(boxes, *boxes, lane_index() + (whole.cluster + first)), window);
        for_each_in_view(bounds, whole.count - first, [&](int lane, BinnedClusters item) {
            item.instance = whole.instance;
            item.cluster = whole.cluster + first + lane;
            item.count = 1;
            item.slot = whole.slot + first + lane;
            item.style = whole.style;
            visit(item);
        });
    }
}

/// Projecting the bounds of so few clusters costs more than it saves, so they are never expanded.
inline constexpr int kFewClusters = 4;

/// Tells shading what the item's slots stand for. No other thread may be using them.
RASTRUM_STAGE void record_owners(const TiledDraw& draw, const BinnedClusters& item) {
    for (std::int32_t index = 0; index < item.count; ++index)
        draw.slot_owners[item.slot + index] = {item.instance, item.cluster + index};
}

/// The same for one cluster, from a tile. Only the first tile writes, since it may be shading when
/// the next comes.
RASTRUM_STAGE void record_shared_owner(const TiledDraw& draw, const BinnedClusters& item) {
    const std::atomic_ref shared(draw.slot_owners[item.slot]);
    SlotOwner found = shared.load();
    if (found.instance != item.instance || found.cluster != item.cluster)
        shared.compare_exchange_strong(found, {item.instance, item.cluster});
}

RASTRUM_STAGE void add_to_tiles(const TiledDraw& draw, const BinnedClusters& item, Bins& bins) {
    // Here a thread's slots are neighbours. In the tiles, threads would fight over cache lines.
    if (item.count <= kFewClusters) record_owners(draw, item);
    const TileGrid& grid = draw.grid;

    const Window tiles = grid.tiles_under(widen(item.pixels));
    for (int row = tiles.y0; row <= tiles.y1; ++row) {
        for (int column = tiles.x0; column <= tiles.x1; ++column) {
            Bin& bin = bins.by_tile[index_in(grid.tiles, column, row)];
            bin.items.push_back(item);
            // Another core may have read these lines in the last frame.
            constexpr std::size_t kItemsAhead = 16;
            __builtin_prefetch(
                bin.items.data() + std::min(bin.items.size() + kItemsAhead, bin.items.capacity()),
                1);
            bin.clusters += item.count;
        }
    }
}

/// Fills in the item as all the clusters of an instance.
RASTRUM_STAGE void describe_instance(const TiledDraw& draw, std::int32_t index,
                                     BinnedClusters& item) {
    const Instance& instance = draw.call.batch.instances[index];
    const MeshRecord& mesh = draw.scene.meshes[instance.mesh()];
    item.instance = index;
    item.cluster = mesh.first_cluster;
    item.count = mesh.cluster_count;
    item.slot = draw.call.batch.first_slots[index];
    item.style = static_cast<std::uint16_t>(instance.style());
}

/// An instance no larger than a tile is binned whole, and its clusters are never looked at if it
/// turns out to be hidden.
RASTRUM_HOT_LOOP inline void bin_instance_range(const TiledDraw& draw, std::int32_t begin,
                                                std::int32_t end, Bins& bins) {
    const Instance* instances = draw.call.batch.instances.data();
    const MeshRecord* meshes = draw.scene.meshes;
    for (std::int32_t first = begin; first < end; first += kLanes) {
        // Another core may have just written them.
        const std::int32_t ahead = std::min(first + 2 * kLanes, end);
        prefetch(std::span(instances + ahead, std::min(kLanes, end - ahead)));
        const Ints index = min(lane_index() + first, Ints(end - 1));
        const Ints mesh = fetch<Ints>(instances, instances->ids, index).x;
        const ScreenBounds<Floats> bounds =
            project_bounds(draw.view, fetch_transform<Floats>(instances, index),
                           fetch_box<Floats>(meshes, meshes->bounds, mesh), draw.call.window);
        for_each_in_view(bounds, end - first, [&](int lane, BinnedClusters item) {
            describe_instance(draw, first + lane, item);
            if ((item.style & draw.call.skipped_styles) != 0) return;
            const Window pixels = widen(item.pixels);
            if (item.count > 1 &&
                std::max(width_of(pixels), height_of(pixels)) > 1 << draw.grid.size_bits) {
                bins.large_instances.push_back(item.instance);
            } else if (item.count > 0) {
                add_to_tiles(draw, item, bins);
            }
        });
    }
}

RASTRUM_HOT_LOOP inline void bin_cluster_range(const TiledDraw& draw, std::int32_t instance,
                                               std::int32_t begin, std::int32_t end, Bins& bins) {
    BinnedClusters part{};
    describe_instance(draw, instance, part);
    part.cluster += begin;
    part.slot += begin;
    part.count = end - begin;
    expand(draw, part, draw.call.window,
           [&](const BinnedClusters& item) { add_to_tiles(draw, item, bins); });
}

RASTRUM_LANES_END
