#include "cuda/device_scene.hpp"

#include <algorithm>
#include <utility>

#include "cuda/kernels/launches.hpp"

namespace rastrum::RASTRUM_GPU {

void DeviceScene::update(Device& device, const PreparedScene& scene) {
    const PreparedScene::Builds& builds = scene.builds();
    if (builds.geometry != builds_.geometry) {
        upload_geometry(device, scene.geometry());
    } else if (builds.vertices != builds_.vertices) {
        upload_moved_meshes(device, scene.geometry());
    }
    if (builds.materials != builds_.materials) upload_materials(device, scene.materials());
    builds_ = builds;
}

void DeviceScene::upload_geometry(Device& device, const PreparedGeometry& geometry) {
    clusters_.assign(device, geometry.clusters);
    cluster_bounds_.assign(device, geometry.cluster_bounds);
    cluster_sizes_.assign(device, geometry.cluster_sizes);
    vertices_.assign(device, geometry.vertices);
    extras_.assign(device, geometry.extras);
    cluster_boxes_.reserve(device, geometry.clusters.size());
    refit(device, 0, static_cast<std::uint32_t>(geometry.clusters.size()));
    meshes_.assign(device, geometry.meshes);
    mesh_revisions_ = geometry.mesh_revisions;
}

void DeviceScene::upload_moved_meshes(Device& device, const PreparedGeometry& geometry) {
    std::uint32_t first_moved = 0, end_moved = 0;  // Neighbours share a launch.
    for (std::size_t index = 0; index < geometry.meshes.size(); ++index) {
        if (mesh_revisions_[index] == geometry.mesh_revisions[index]) continue;
        const std::uint32_t first = geometry.meshes[index].first_cluster;
        const std::uint32_t count = geometry.meshes[index].cluster_count;
        clusters_.update(device, geometry.clusters, first, count);
        cluster_bounds_.update(device, geometry.cluster_bounds, first, count);
        vertices_.update(device, geometry.vertices, std::size_t{first} * kClusterVertices,
                         std::size_t{count} * kClusterVertices);
        if (first != end_moved) refit(device, std::exchange(first_moved, first), end_moved);
        end_moved = first + count;
    }
    refit(device, first_moved, end_moved);
    meshes_.assign(device, geometry.meshes);
    mesh_revisions_ = geometry.mesh_revisions;
}

void DeviceScene::refit(Device& device, std::uint32_t first_cluster, std::uint32_t end_cluster) {
    fit_boxes(device, {clusters_.data(), cluster_sizes_.data(), cluster_boxes_.data(),
                       first_cluster, end_cluster});
}

void DeviceScene::upload_materials(Device& device, const PreparedMaterials& materials) {
    std::vector<ChainKey> wanted = materials.chain_keys;
    std::ranges::sort(wanted);
    std::erase_if(chains_, [&](const auto& chain) {
        return !std::ranges::binary_search(wanted, chain.first);
    });

    std::vector<TextureRecord> records = materials.textures;
    for (std::size_t index = 0; index < records.size(); ++index) {
        DeviceArray<std::int32_t>& words = chains_[materials.chain_keys[index]];
        if (words.size() == 0) words.assign(device, materials.chains[index].words);
        records[index].words = words.data();
    }
    textures_.assign(device, records);
    materials_.assign(device, materials.records);
}

SceneData DeviceScene::data() const {
    return {clusters_.data(), cluster_bounds_.data(), cluster_sizes_.data(), vertices_.data(),
            extras_.data(),   meshes_.data(),         materials_.data(),     textures_.data()};
}

}  // namespace rastrum::RASTRUM_GPU
