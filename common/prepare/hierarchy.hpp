#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rastrum/scene.hpp>

#include "common/prepare/affine_rows.hpp"
#include "common/prepare/geometry.hpp"
#include "common/prepare/materials.hpp"

namespace rastrum {

struct PlacedLight {
    Light light;
    Matrix4 world_from_light;
};

/// The scene's DAG in flat arrays, with the number of instances under each node. Instances are
/// numbered in drawing order, so any of them can be found without expanding the rest.
struct PreparedHierarchy {
    struct Leaf {
        std::int32_t mesh, material, style, cluster_count;
    };
    struct Link {
        std::uint32_t node;
        std::uint32_t first_instance;  ///< Counted from the parent's first.
    };
    struct Branch {
        AffineRows parent_from_node;
        std::uint32_t first_leaf, leaf_count, first_link, link_count;
        std::uint32_t instance_count;
        std::uint32_t largest_child;  ///< The most instances under any one child.
    };

    /// Throws InputError past `kMaxInstances`.
    void link(const Scene& scene, const PreparedGeometry& geometry,
              const PreparedMaterials& materials);
    /// Follows the scene's transforms and vertices. Throws InputError past `kMaxLights`.
    void place(const Scene& scene);

    std::span<const Link> links_of(const Branch& branch) const {
        return std::span(links).subspan(branch.first_link, branch.link_count);
    }

    std::vector<NodeId> order;     ///< `children_first`; set before `link`.
    std::vector<Branch> branches;  ///< By node.
    std::vector<Leaf> leaves;
    std::vector<Link> links;  ///< Only to children that draw something.
    std::vector<Box> bounds;  ///< By node, in its parent's space.
    std::vector<PlacedLight> lights;

    std::uint64_t cluster_count = 0;  ///< Of all instances together.
    std::int32_t styles = 0;          ///< Every style bit that some instance has.
    float widest_stroke = 0;          ///< In pixels; 0 when there are only triangles.
};

}  // namespace rastrum
