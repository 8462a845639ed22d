#pragma once

#include <map>
#include <vector>

#include "common/prepare/prepared_scene.hpp"
#include "common/stages/oriented_box.hpp"
#include "cuda/device.hpp"

namespace rastrum::RASTRUM_GPU {

/// The device's copy of a prepared scene. Each part is uploaded once, and again only if it changes.
class DeviceScene {
public:
    void update(Device& device, const PreparedScene& scene);
    SceneData data() const;
    const OrientedBox* cluster_boxes() const { return cluster_boxes_.data(); }

private:
    void upload_geometry(Device& device, const PreparedGeometry& geometry);
    void upload_moved_meshes(Device& device, const PreparedGeometry& geometry);
    void refit(Device& device, std::uint32_t first_cluster, std::uint32_t end_cluster);
    void upload_materials(Device& device, const PreparedMaterials& materials);

    PreparedScene::Builds builds_;
    std::vector<std::uint64_t> mesh_revisions_;

    DeviceArray<Cluster> clusters_;
    DeviceArray<Bounds> cluster_bounds_;
    DeviceArray<OrientedBox> cluster_boxes_;
    DeviceArray<ClusterSize> cluster_sizes_;
    DeviceArray<Vertex> vertices_;
    DeviceArray<Quad<float>> extras_;
    DeviceArray<MeshRecord> meshes_;
    DeviceArray<MaterialRecord> materials_;
    DeviceArray<TextureRecord> textures_;
    std::map<ChainKey, DeviceArray<std::int32_t>> chains_;
};

}  // namespace rastrum::RASTRUM_GPU
