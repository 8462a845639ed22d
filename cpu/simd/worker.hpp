#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/render/backend.hpp"

/// The boundary between scheduling, which is compiled once, and the code that is compiled for
/// each instruction set.
namespace rastrum {

inline constexpr int kMaxTileSize = 128;

/// Consecutive clusters of one instance, and where they can fall.
struct BinnedClusters {
    PixelRect<std::int16_t> pixels;
    float nearest;
    std::int32_t instance, cluster, count;
    std::uint32_t slot;
    std::uint16_t style;
    bool unclipped;
};

constexpr Window widen(const PixelRect<std::int16_t>& rect) {
    return {rect.x0, rect.y0, rect.x1, rect.y1};
}

/// The tiles that a window touches. Their corners are multiples of their size in the image.
struct TileGrid {
    int size_bits;
    Window tiles;

    std::size_t count() const { return area_of(tiles); }
    Window tiles_under(const Window& pixels) const {
        return {pixels.x0 >> size_bits, pixels.y0 >> size_bits, pixels.x1 >> size_bits,
                pixels.y1 >> size_bits};
    }
};

struct Bin {
    std::vector<BinnedClusters> items;
    std::size_t clusters = 0;
};

/// What one thread has sorted into tiles.
struct Bins {
    std::vector<Bin> by_tile;
    /// Instances that are too large on the screen to be binned whole.
    std::vector<std::int32_t> large_instances;
};

/// What the threads share while they draw one call.
struct TiledDraw {
    const DrawCall& call;
    View view;
    SceneData scene;
    TileGrid grid;
    SlotOwner* slot_owners;  ///< Written before a cluster is drawn, and read by shading.
    std::size_t fragment_capacity;
    bool occlusion_culling;
};

struct TileTimes {
    double rasterize = 0, shade = 0;
};

/// One thread's working memory, and the routines that use it.
class Worker {
public:
    Worker() = default;
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    virtual ~Worker() = default;

    virtual void bin_instances(const TiledDraw& draw, std::int32_t begin, std::int32_t end) = 0;
    /// Bins a large instance's clusters one by one. They are counted from its mesh's first.
    virtual void bin_clusters(const TiledDraw& draw, std::int32_t instance, std::int32_t begin,
                              std::int32_t end) = 0;

    /// Draws a window within one tile, from every thread's bin for that tile. Returns false,
    /// having written nothing, when its blended fragments exceed the capacity.
    virtual bool draw_tile(const TiledDraw& draw, const Window& window,
                           std::span<const Bin* const> tile_bins) = 0;

    Bins bins;
    TileTimes times;
};

std::unique_ptr<Worker> make_avx512_worker();
std::unique_ptr<Worker> make_avx2_worker();
std::unique_ptr<Worker> make_scalar_worker();

}  // namespace rastrum
