#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <rastrum/buffer.hpp>
#include <rastrum/mesh.hpp>

#include "common/stages/records.hpp"

namespace rastrum {

/// Which of a mesh's vertices and primitives a cluster holds. It does not change when they move.
struct ClusterLayout {
    std::array<std::uint32_t, kClusterVertices> vertices;
    std::uint32_t first_primitive;  ///< Its place in `MeshLayout::order`.
    ClusterSize size;
};

using ClusterCorners = std::array<std::int32_t, kClusterPrimitives>;

/// Clusters that one thread built, from a fixed share of the primitives.
struct ClusterRun {
    std::vector<ClusterLayout> layouts;
    std::vector<ClusterCorners> corners;
};

struct MeshLayout {
    /// The primitives in drawing order. Empty when that is the mesh's own.
    Buffer<std::uint32_t> order;
    std::vector<ClusterRun> runs;
};

/// Sorts the primitives where the mesh allows it, and cuts the list into clusters.
MeshLayout lay_out_clusters(const Mesh& mesh, const Box& bounds);

}  // namespace rastrum
