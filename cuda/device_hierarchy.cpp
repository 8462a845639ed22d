#include "cuda/device_hierarchy.hpp"

namespace rastrum::RASTRUM_GPU {

HierarchyData DeviceHierarchy::update(Device& device, const PreparedScene& scene) {
    const PreparedHierarchy& hierarchy = scene.hierarchy();
    if (scene.builds().links != builds_.links) {
        parent_from_node_.assign(device, hierarchy.parent_from_node);
        branches_.assign(device, hierarchy.branches);
        links_.assign(device, hierarchy.links);
        leaves_.assign(device, hierarchy.leaves);
        transform_revisions_ = hierarchy.transform_revisions;
    } else if (scene.builds().placements != builds_.placements) {
        upload_moved_nodes(device, hierarchy);
    }
    builds_ = scene.builds();
    return {parent_from_node_.data(), branches_.data(), links_.data(), leaves_.data()};
}

void DeviceHierarchy::upload_moved_nodes(Device& device, const PreparedHierarchy& hierarchy) {
    // Starting a copy costs about as much as 48 KiB more in the last one.
    constexpr std::size_t kWidestGap = 512;
    std::size_t first = 0, end = 0;
    for (std::size_t node = 0; node < transform_revisions_.size(); ++node) {
        if (transform_revisions_[node] == hierarchy.transform_revisions[node]) continue;
        transform_revisions_[node] = hierarchy.transform_revisions[node];
        if (first == end || node - end > kWidestGap) {
            parent_from_node_.update(device, hierarchy.parent_from_node, first, end - first);
            first = node;
        }
        end = node + 1;
    }
    parent_from_node_.update(device, hierarchy.parent_from_node, first, end - first);
}

}  // namespace rastrum::RASTRUM_GPU
