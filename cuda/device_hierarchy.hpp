#pragma once

#include <vector>

#include "common/prepare/prepared_scene.hpp"
#include "cuda/device.hpp"

namespace rastrum::RASTRUM_GPU {

/// The device's copy of a hierarchy. After the first time, only the transforms that changed are
/// uploaded.
class DeviceHierarchy {
public:
    HierarchyData update(Device& device, const PreparedScene& scene);

private:
    void upload_moved_nodes(Device& device, const PreparedHierarchy& hierarchy);

    PreparedScene::Builds builds_;
    std::vector<std::uint64_t> transform_revisions_;

    DeviceArray<AffineRows> parent_from_node_;
    DeviceArray<Branch> branches_;
    DeviceArray<Link> links_;
    DeviceArray<Leaf> leaves_;
};

}  // namespace rastrum::RASTRUM_GPU
