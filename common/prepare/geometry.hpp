#pragma once

#include <cstdint>
#include <vector>

#include <rastrum/scene.hpp>

#include "common/prepare/clustering.hpp"
#include "common/stages/records.hpp"

namespace rastrum {

/// The clusters of every mesh of a scene, in pools that a device copies as they are.
class PreparedGeometry {
public:
    PreparedGeometry() = default;
    explicit PreparedGeometry(const Scene& scene);

    /// Follows the meshes whose vertices have moved. Their clusters keep their primitives.
    void refit(const Scene& scene);

    /// The number that a cluster's primitive has in its mesh.
    std::uint32_t source_primitive(std::int32_t mesh, std::int32_t cluster,
                                   std::int32_t primitive) const;

    Buffer<Cluster> clusters;
    Buffer<Bounds> cluster_bounds;
    Buffer<ClusterSize> cluster_sizes;
    Buffer<Vertex> vertices;
    Buffer<Quad<float>> extras;
    std::vector<MeshRecord> meshes;
    /// `Scene::vertex_revision` of each mesh, as the pools hold it.
    std::vector<std::uint64_t> mesh_revisions;

private:
    void allocate(const Scene& scene, const std::vector<MeshLayout>& layouts);
    void store_layout(const MeshLayout& layout, const MeshRecord& record);
    void store_vertices(const Scene& scene, MeshId id);
    void store_cluster(const Mesh& mesh, const MeshRecord& record, std::size_t cluster);

    Buffer<ClusterLayout> layouts_;
    std::vector<Buffer<std::uint32_t>> orders_;
};

/// A box in floats that holds `box`, but for roundings that `rounding_of` allows for.
Bounds narrow_bounds(const Box& box);

}  // namespace rastrum
