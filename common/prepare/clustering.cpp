#include "common/prepare/clustering.hpp"

#include <algorithm>

#include "common/prepare/spatial_sort.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

/// Fixed, so that the clusters do not depend on the number of threads.
constexpr std::size_t kRunLength = 16384;

class RunBuilder {
public:
    explicit RunBuilder(ClusterRun& run) : run_(run) {}

    void add(std::uint32_t place, const std::array<std::uint32_t, 3>& vertices) {
        if (run_.layouts.empty() || !fits(vertices)) start_cluster(place);
        ClusterLayout& layout = run_.layouts.back();
        std::int32_t corners = 0;
        for (int corner = 0; corner < 3; ++corner) {
            std::uint8_t& local = local_index_[bucket_of(vertices[corner])];
            if (!holds(local, vertices[corner])) {
                local = layout.size.vertices++;
                layout.vertices[local] = vertices[corner];
            }
            corners |= local << (8 * corner);
        }
        run_.corners.back()[layout.size.primitives++] = corners;
    }

private:
    /// The table is never cleared or probed: a stale or colliding entry fails `holds`, and at
    /// worst a vertex is stored twice.
    static constexpr int kBucketBits = 12;
    static std::uint32_t bucket_of(std::uint32_t vertex) {
        return vertex * 0x9E3779B1U >> (32 - kBucketBits);  // Knuth's multiplicative hash.
    }

    bool holds(std::uint8_t local, std::uint32_t vertex) const {
        const ClusterLayout& layout = run_.layouts.back();
        return local < layout.size.vertices && layout.vertices[local] == vertex;
    }

    bool fits(const std::array<std::uint32_t, 3>& vertices) const {
        const ClusterSize size = run_.layouts.back().size;
        if (size.primitives == kClusterPrimitives) return false;
        if (size.vertices + 3 <= kClusterVertices) return true;
        int added = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = vertices[corner], bucket = bucket_of(vertex);
            if (corner > 0 && vertex == vertices[corner - 1]) continue;
            const bool evicted = (corner > 0 && bucket == bucket_of(vertices[0])) ||
                                 (corner > 1 && bucket == bucket_of(vertices[1]));
            added += evicted || !holds(local_index_[bucket], vertex);
        }
        return size.vertices + added <= kClusterVertices;
    }

    void start_cluster(std::uint32_t place) {
        run_.layouts.push_back({.first_primitive = place});
        run_.corners.emplace_back();
    }

    ClusterRun& run_;
    std::array<std::uint8_t, std::size_t{1} << kBucketBits> local_index_{};
};

/// In a flat mesh, the order decides which of two overlapping primitives is seen.
bool may_sort(const Mesh& mesh, const Box& bounds) {
    const Vec3 size = bounds.max - bounds.min;
    const bool fits_one_cluster =
        mesh.positions.size() <= kClusterVertices && mesh.primitive_count() <= kClusterPrimitives;
    return mesh.order == PrimitiveOrder::any && std::min({size.x, size.y, size.z}) > 0 &&
           !fits_one_cluster;
}

}  // namespace

MeshLayout lay_out_clusters(const Mesh& mesh, const Box& bounds) {
    MeshLayout layout;
    if (may_sort(mesh, bounds)) layout.order = sort_spatially(mesh, bounds);
    const std::size_t count = mesh.primitive_count();
    layout.runs.resize(divide_up(count, kRunLength));
    parallel_each(layout.runs.size(), 1, [&](std::size_t index) {
        const std::size_t first = index * kRunLength, end = std::min(first + kRunLength, count);
        // Gathered in a loop of their own, the cache misses of a shuffled mesh overlap.
        std::vector<std::array<std::uint32_t, 3>> primitives(end - first);
        for (std::size_t place = first; place < end; ++place) {
            const std::size_t primitive = layout.order.empty() ? place : layout.order[place];
            primitives[place - first] = {vertex_at(mesh, primitive, 0),
                                         vertex_at(mesh, primitive, 1),
                                         vertex_at(mesh, primitive, 2)};
        }
        RunBuilder builder(layout.runs[index]);
        for (std::size_t place = first; place < end; ++place) {
            builder.add(static_cast<std::uint32_t>(place), primitives[place - first]);
        }
    });
    return layout;
}

}  // namespace rastrum
