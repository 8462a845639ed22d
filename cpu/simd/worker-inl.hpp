#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <algorithm>

#include <hwy/contrib/sort/vqsort.h>

#include "common/support/stage_clock.hpp"
#include "cpu/simd/binning-inl.hpp"
#include "cpu/simd/cluster_scan-inl.hpp"
#include "cpu/simd/tile_resolve-inl.hpp"

RASTRUM_LANES_BEGIN

/// Takes a tile from its bins to finished pixels, without leaving the core's cache.
class alignas(64) TileWorker final : public Worker {
public:
    void bin_instances(const TiledDraw& draw, std::int32_t begin, std::int32_t end) override {
        bin_instance_range(draw, begin, end, bins);
    }

    void bin_clusters(const TiledDraw& draw, std::int32_t instance, std::int32_t begin,
                      std::int32_t end) override {
        bin_cluster_range(draw, instance, begin, end, bins);
    }

    bool draw_tile(const TiledDraw& draw, const Window& window,
                   std::span<const Bin* const> tile_bins) override {
        Stopwatch clock;
        const Targets& targets = draw.call.targets;
        order_items(window, tile_bins);
        if (order_.empty() && targets.color != nullptr && targets.keys == nullptr &&
            !draw.view.lighting.varies_background()) {
            fill_background(draw.view, window, targets);
            times.shade += clock.lap();
            return true;
        }
        const ShadingData data{draw.view, draw.scene, draw.call.batch.instances.data()};
        tile_.start(data.view, window, targets);
        scanner_.start(data, expects_misses(draw));
        const bool fits = draw_items(draw);
        scanner_.flush();
        times.rasterize += clock.lap();
        if (!fits) return false;

        layers_.collect(data.view.samples, fragments_.blended);
        if (targets.depth != nullptr) resolver_.write_depths(targets);
        if (targets.wants_shading()) {
            shader_.start(data, draw.slot_owners);
            layers_.shade(data.view, shader_);
            resolver_.resolve(data.view, targets);
        }
        if (targets.keys != nullptr) write_keys(data.view, targets);
        times.shade += clock.lap();
        return true;
    }

private:
    /// A thousand clusters and their vertices take 3 MiB.
    static bool expects_misses(const TiledDraw& draw) {
        return draw.call.scene.geometry().clusters.size() > 1000;
    }

    /// Opaque items near to far, so that they hide the most, and then the blended ones.
    void order_items(const Window& window, std::span<const Bin* const> tile_bins) {
        items_.clear();
        order_.clear();
        for (const Bin* bin : tile_bins) {
            for (const BinnedClusters& item : bin->items) {
                // Each piece of a split tile looks at all its items, so this leaves at the first
                // miss.
                const auto& [x0, y0, x1, y1] = item.pixels;
                if (x1 < window.x0 || x0 > window.x1 || y1 < window.y0 || y0 > window.y1) continue;
                const std::uint64_t blended = (item.style & style::kBlended) != 0 ? 1 : 0;
                const std::uint64_t distance = bits_of(1.0F) - bits_of(item.nearest);
                order_.push_back(blended << 63 | distance << 32 | items_.size());
                items_.push_back(&item);
            }
        }
        if (order_.size() > 1) sorter_(order_.data(), order_.size(), hwy::SortAscending());
    }

    const BinnedClusters& item_at(std::size_t place) const {
        return *items_[static_cast<std::uint32_t>(order_[std::min(place, order_.size() - 1)])];
    }

    RASTRUM_HOT_LOOP bool draw_items(const TiledDraw& draw) {
        fragments_.blended.clear();
        for (std::size_t place = 0; place < order_.size(); ++place) {
            constexpr std::size_t kLookAhead = 4;
            __builtin_prefetch(&item_at(place + 2 * kLookAhead));
            const BinnedClusters& upcoming = item_at(place + kLookAhead);
            prefetch(std::span(&draw.call.batch.instances[upcoming.instance], 1));

            if (expects_misses(draw))
                prefetch(std::span(draw.scene.clusters + item_at(place + 2).cluster, 1));
            const BinnedClusters& item = item_at(place);
            draw_item(draw, item);
            if (fragments_.blended.size() > draw.fragment_capacity && area_of(tile_.window()) > 1)
                return false;
        }
        return true;
    }

    RASTRUM_STAGE void draw_item(const TiledDraw& draw, const BinnedClusters& item) {
        if (is_hidden(draw, item)) return;
        if (item.count > kFewClusters) {
            expand(draw, item, tile_.window(), [&](const BinnedClusters& part) {
                if (is_hidden(draw, part)) return;
                record_shared_owner(draw, part);
                draw_cluster(draw, part);
                touch(draw, part);
            });
            return;
        }
        for (BinnedClusters part = item; part.cluster < item.cluster + item.count;
             ++part.cluster, ++part.slot) {
            draw_cluster(draw, part);
        }
        touch(draw, item);
    }

    RASTRUM_STAGE void touch(const TiledDraw& draw, const BinnedClusters& item) {
        if (draw.occlusion_culling && (item.style & style::kBlended) == 0) {
            tile_.touch(intersection(widen(item.pixels), tile_.window()));
        }
    }

    RASTRUM_STAGE bool is_hidden(const TiledDraw& draw, const BinnedClusters& item) {
        return draw.occlusion_culling &&
               tile_.hides(intersection(widen(item.pixels), tile_.window()), item.nearest);
    }

    /// A cluster that reaches behind the eye is binned to every tile.
    RASTRUM_STAGE bool misses_tile(const TiledDraw& draw, const BinnedClusters& item) const {
        if (item.unclipped) return false;
        const Bounds* boxes = draw.scene.cluster_bounds;
        return outside_frustum(
            draw.view, fetch_transform<float>(draw.call.batch.instances.data(), item.instance),
            fetch_box<float>(boxes, *boxes, item.cluster), tile_.window());
    }

    RASTRUM_STAGE void draw_cluster(const TiledDraw& draw, const BinnedClusters& item) {
        if (misses_tile(draw, item)) return;

        scanner_.draw(item);
    }

    static void fill_background(const View& view, const Window& window, const Targets& targets) {
        const std::int32_t pixel = TileResolver::background_pixel(view);
        const int width = width_of(window);
        for (int row = window.y0; row <= window.y1; ++row) {
            auto* pixels = reinterpret_cast<std::int32_t*>(
                targets.color + index_in(targets.window, window.x0, row));
            int column = 0;
            for (; column + kLanes <= width; column += kLanes) store(Ints(pixel), pixels + column);
            for (; column < width; ++column) pixels[column] = pixel;
        }
    }

    void write_keys(const View& view, const Targets& targets) {
        const Window& window = tile_.window();
        for (int row = window.y0; row <= window.y1; ++row) {
            std::size_t index = index_in(targets.window, window.x0, row) * view.samples;
            for (int column = window.x0; column <= window.x1; ++column) {
                for (int sample = 0; sample < view.samples; ++sample, ++index) {
                    const NearestSurface nearest =
                        layers_.nearest_at(tile_.address_of(column, row, sample));
                    targets.keys[index] = nearest.key;
                    if (targets.layers != nullptr) targets.layers[index] = nearest.layers;
                }
            }
        }
    }

    std::vector<const BinnedClusters*> items_;
    std::vector<std::uint64_t> order_;  ///< A sort key above an index into `items_`.
    hwy::Sorter sorter_;
    ZTile tile_;
    FragmentQueue fragments_{tile_};
    ClusterScanner scanner_{tile_, fragments_};
    VectorShader shader_;
    TileLayers layers_{tile_};
    TileResolver resolver_{tile_, layers_, shader_};
};

RASTRUM_LANES_END
