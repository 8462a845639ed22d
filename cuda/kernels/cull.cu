/// Decides which clusters to draw, and by which kernel.

#include "common/stages/bounds-inl.hpp"
#include "cuda/kernels/grid.cuh"

namespace rastrum::RASTRUM_GPU {
namespace {

constexpr unsigned kThreads = 256;

RASTRUM_DEVICE ScreenBounds<float> bounds_of(const DeviceDraw& draw, SlotOwner owner) {
    const Bounds* boxes = draw.data.scene.cluster_bounds;
    return project_bounds(draw.data.view,
                          fetch_transform<float>(draw.data.instances, owner.instance),
                          fetch_box<float>(boxes, *boxes, owner.cluster), draw.window);
}

/// What decides a cluster's wave: the depth of its centre, which is far cheaper than its bounds.
RASTRUM_DEVICE float wave_depth(const DeviceDraw& draw, SlotOwner owner) {
    const Vector4<float> clip = to_clip(fetch_transform<float>(draw.data.instances, owner.instance),
                                        xyz(draw.data.scene.cluster_bounds[owner.cluster].center));
    return clip.w > 0 ? saturate(clip.z / clip.w) : 1;
}

/// Each thread ranks the depth of one cluster, from an even sample of the batch.
RASTRUM_KERNEL(kThreads, 1) choose_waves_kernel(RASTRUM_ARGUMENT DeviceDraw draw) {
    auto& depths = shared_memory<std::array<float, kThreads>>();
    const unsigned self = thread_in_block();
    const auto slot =
        1 + static_cast<std::uint32_t>(std::uint64_t{draw.slot_end - 1} * self / kThreads);
    const SlotOwner owner = owner_of(draw.data.scene, draw.batch, slot);
    depths[self] = wave_depth(draw, owner);
    sync_block();

    unsigned nearer = 0;
    for (unsigned other = 0; other < kThreads; ++other) {
        nearer += depths[other] > depths[self] || (depths[other] == depths[self] && other < self);
    }
    // The waves end at 1/16, 4/16 and 9/16 of the clusters: a few near ones hide the most.
    for (unsigned wave = 1; wave < kWaves; ++wave) {
        if (nearer == kThreads * wave * wave / (kWaves * kWaves))
            draw.wave_depths[wave - 1] = depths[self];
    }
    if (self == 0) draw.wave_depths[kWaves - 1] = -1;
}

RASTRUM_DEVICE bool in_wave(const DeviceDraw& draw, SlotOwner owner) {
    if (draw.wave < 0) return true;
    const float depth = wave_depth(draw, owner);
    return depth >= draw.wave_depths[draw.wave] &&
           (draw.wave == 0 || depth < draw.wave_depths[draw.wave - 1]);
}

RASTRUM_DEVICE float farthest_in_pixel(const DeviceDraw& draw, int column, int row) {
    float farthest = 1;
    if (column > draw.window.x1 || row > draw.window.y1) return farthest;
    const int samples = draw.data.view.samples;
    for (int sample = 0; sample < samples; ++sample) {
        farthest = min(farthest,
                       depth_of(draw.keys[pixel_index(draw, 0, column, row) * samples + sample]));
    }
    return farthest;
}

/// A block makes every level under one cell of the top.
RASTRUM_KERNEL(kThreads, 4) build_pyramid_kernel(RASTRUM_ARGUMENT DeviceDraw draw) {
    constexpr int kSide = DepthPyramid::kTopSide / 2;
    auto& cells = shared_memory<std::array<std::array<float, kSide>, kSide>>();
    const DepthPyramid& pyramid = draw.pyramid;
    const int x = static_cast<int>(thread_in_block()) % kSide,
              y = static_cast<int>(thread_in_block()) / kSide;
    const int cell_x = static_cast<int>(block_in_grid()) % pyramid.across * kSide + x;
    const int cell_y = static_cast<int>(block_in_grid()) / pyramid.across * kSide + y;
    const int column = draw.window.x0 + 2 * cell_x, row = draw.window.y0 + 2 * cell_y;
    float farthest =
        min(min(farthest_in_pixel(draw, column, row), farthest_in_pixel(draw, column + 1, row)),
            min(farthest_in_pixel(draw, column, row + 1),
                farthest_in_pixel(draw, column + 1, row + 1)));
    for (int level = 0; level < DepthPyramid::kLevels; ++level) {
        if (((x | y) & ((1 << level) - 1)) == 0) {
            const int step = 1 << level >> 1;
            if (level > 0) {
                farthest = min(min(farthest, cells[y][x + step]),
                               min(cells[y + step][x], cells[y + step][x + step]));
            }
            cells[y][x] = farthest;
            pyramid.cells[pyramid.index_of(level, cell_x >> level, cell_y >> level)] = farthest;
        }
        sync_block();
    }
}

/// Reads up to 4x4 cells of the finest level that allows it. A larger rectangle counts as seen.
RASTRUM_DEVICE bool is_hidden(const DeviceDraw& draw, const ScreenBounds<float>& bounds) {
    const DepthPyramid& pyramid = draw.pyramid;
    if (pyramid.cells == nullptr) return false;
    const int x0 = bounds.pixels.x0 - draw.window.x0, x1 = bounds.pixels.x1 - draw.window.x0;
    const int y0 = bounds.pixels.y0 - draw.window.y0, y1 = bounds.pixels.y1 - draw.window.y0;
    int shift = 1;
    while (max(x1 - x0, y1 - y0) > 3 << shift) ++shift;
    if (shift > DepthPyramid::kLevels) return false;
    for (int row = y0 >> shift; row <= y1 >> shift; ++row) {
        const float* cells = pyramid.cells + pyramid.index_of(shift - 1, 0, row);
        for (int column = x0 >> shift; column <= x1 >> shift; ++column) {
            if (cells[column] <= bounds.nearest) return false;
        }
    }
    return true;
}

/// Only small bounds are worth the test: larger ones seldom miss every sample.
RASTRUM_DEVICE bool falls_between_samples(const DeviceDraw& draw, SlotOwner owner,
                                          const PixelRect<int>& pixels) {
    constexpr int kMostSamples = 8;
    if (width_of(pixels) * height_of(pixels) * draw.data.view.samples > kMostSamples) return false;
    return misses_all(draw.data.view,
                      project_box(fetch_transform<float>(draw.data.instances, owner.instance),
                                  draw.cluster_boxes[owner.cluster]),
                      pixels);
}

/// The lanes have consecutive slots. They narrow down the first one's instance together, 32 ways
/// a step, and each then searches on from there.
RASTRUM_DEVICE std::int32_t find_instance(const BatchData& batch, std::uint32_t slot) {
    const std::uint32_t first_slot = slot - lane_in_warp();
    std::int32_t low = 0;
    for (std::int32_t span = batch.count; span > 1;) {
        span = divide_up(span, kWarpSize);
        const std::int32_t probe = low + span * lane_in_warp();
        low +=
            span *
            (count_bits(ballot(probe < batch.count && batch.first_slots[probe] <= first_slot)) - 1);
    }
    std::int32_t reach = 1;
    while (low + reach < batch.count && batch.first_slots[low + reach] <= slot) reach *= 2;
    return instance_of(batch, slot, low + reach / 2, min(low + reach, batch.count));
}

/// In order: those that are queued, then the one that is only counted.
enum class Route : std::uint8_t { plain, other, hidden, culled };

RASTRUM_DEVICE Route route_of(const DeviceDraw& draw, std::uint32_t slot, ClusterJob& job) {
    const std::int32_t instance = find_instance(draw.batch, slot);
    if (slot >= draw.slot_end) return Route::culled;
    const SlotOwner owner = owner_in(draw.data.scene, draw.batch, slot, instance);
    const std::int32_t bits = draw.data.instances[owner.instance].style();
    if (has_any(bits, draw.skipped_styles) ||
        has_any(bits, style::kBlended) != draw.draws_blended || !in_wave(draw, owner))
        return Route::culled;
    const ScreenBounds<float> bounds = bounds_of(draw, owner);
    if (is_empty(bounds.pixels)) return Route::culled;
    if (bounds.unclipped && !has_any(bits, style::kStroked) &&
        falls_between_samples(draw, owner, bounds.pixels))
        return Route::culled;
    if (is_hidden(draw, bounds)) return draw.wave < 0 ? Route::culled : Route::hidden;
    draw.slot_owners[slot] = owner;
    job = {slot, owner.instance, owner.cluster,
           draw.data.scene.cluster_sizes[owner.cluster].primitives,
           static_cast<std::uint16_t>(bits)};
    const bool special = has_any(bits, style::kStroked | style::kSeeThrough);
    return bounds.unclipped && !special ? Route::plain : Route::other;
}

/// A thread takes a slot. Both queues have room for every slot, and a block claims its places in
/// them with one atomic operation each.
RASTRUM_KERNEL(kThreads, 3) cull_clusters_kernel(RASTRUM_ARGUMENT DeviceDraw draw) {
    constexpr auto kQueued = static_cast<unsigned>(Route::hidden),
                   kCounted = static_cast<unsigned>(Route::culled);
    struct Claims {
        std::array<std::uint32_t, kCounted> counts, starts;
    };
    auto& claims = shared_memory<Claims>();
    const auto queue_for = [&](unsigned route) -> const Queue<ClusterJob>& {
        return route == 0 ? draw.plain_clusters : draw.other_clusters;
    };
    const unsigned self = thread_in_block();
    if (self < kCounted) claims.counts[self] = 0;
    sync_block();

    ClusterJob job{};
    const auto route = static_cast<unsigned>(route_of(draw, 1 + thread_in_grid(), job));
    const std::uint32_t place = route < kCounted ? atomic_add(&claims.counts[route], 1U) : 0;
    sync_block();
    if (self < kCounted && claims.counts[self] > 0) {
        std::uint64_t* count = self < kQueued ? queue_for(self).count : draw.hidden_count;
        claims.starts[self] =
            static_cast<std::uint32_t>(atomic_add(count, std::uint64_t{claims.counts[self]}));
    }
    sync_block();
    if (route < kQueued) queue_for(route).items[claims.starts[route] + place] = job;
}

}  // namespace

void choose_waves(Device& device, const DeviceDraw& draw) {
    launch(device, choose_waves_kernel, 1, kThreads, draw);
}

void build_pyramid(Device& device, const DeviceDraw& draw) {
    launch(device, build_pyramid_kernel, draw.pyramid.across * draw.pyramid.down, kThreads, draw);
}

void cull_clusters(Device& device, const DeviceDraw& draw) {
    launch(device, cull_clusters_kernel, blocks_for(draw.slot_end, kThreads), kThreads, draw);
}

}  // namespace rastrum::RASTRUM_GPU
