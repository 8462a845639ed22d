#pragma once

#include <rastrum/render_options.hpp>
#include <rastrum/scene.hpp>

#include "common/prepare/geometry.hpp"
#include "common/prepare/hierarchy.hpp"
#include "common/prepare/materials.hpp"

namespace rastrum {

/// Everything about a scene that does not depend on the camera. Every backend draws from it.
class PreparedScene {
public:
    /// Redoes the parts that differ from the scene and options of the last call.
    void update(const Scene& scene, const RenderOptions& options);

    const PreparedGeometry& geometry() const { return geometry_; }
    const PreparedMaterials& materials() const { return materials_; }
    const PreparedHierarchy& hierarchy() const { return hierarchy_; }
    SceneData data() const;

    /// Counts how often each part was rebuilt, which tells a device what to copy again.
    struct Builds {
        std::uint64_t geometry = 0, vertices = 0, materials = 0, links = 0, placements = 0;
    };
    const Builds& builds() const { return builds_; }

private:
    std::vector<NodeId> order_;  ///< `children_first`.
    PreparedGeometry geometry_;
    PreparedMaterials materials_;
    PreparedHierarchy hierarchy_;
    Revisions revisions_;
    Treatment treatment_;
    Builds builds_;
};

}  // namespace rastrum
