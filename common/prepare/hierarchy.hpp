#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rastrum/scene.hpp>

#include "common/prepare/geometry.hpp"
#include "common/prepare/materials.hpp"
#include "common/prepare/paths.hpp"

namespace rastrum {

struct PlacedLight {
    Light light;
    Matrix4 world_from_light;
};

/// Owns the arrays of paths.hpp, with the bounds of each subtree and the places of the lights.
class PreparedHierarchy {
public:
    /// `order` is `children_first`. Throws InputError past `kMaxInstances`.
    void link(const Scene& scene, std::span<const NodeId> order, const PreparedGeometry& geometry,
              const PreparedMaterials& materials);
    /// Follows the scene's transforms and vertices. Only the nodes that changed and those above
    /// them are recomputed. Throws InputError past `kMaxLights`.
    void place(const Scene& scene);

    HierarchyData data() const {
        return {parent_from_node.data(), branches.data(), links.data(), leaves.data()};
    }
    std::span<const Link> links_of(const Branch& branch) const {
        return std::span(links).subspan(branch.first_link, branch.link_count);
    }
    std::uint32_t instance_count() const { return branches.front().instance_count; }
    /// The most nodes on a path from the root to an instance.
    std::size_t depth() const { return level_ends_.size(); }

    std::vector<AffineRows> parent_from_node;
    std::vector<std::uint64_t> transform_revisions;  ///< Of each of those.
    std::vector<Branch> branches;
    std::vector<Leaf> leaves;
    std::vector<Link> links;
    std::vector<Box> bounds;  ///< By node, in its parent's space.
    std::vector<PlacedLight> lights;

    std::uint64_t cluster_count = 0;  ///< Of all instances together.
    std::int32_t styles = 0;          ///< Every style bit that some instance has.
    float widest_stroke = 0;          ///< In pixels; 0 when there are only triangles.

private:
    /// These two return the clusters under the node so far.
    std::uint64_t add_leaves(const Scene& scene, NodeId id, const PreparedGeometry& geometry,
                             const PreparedMaterials& materials);
    std::uint64_t add_links(const Scene& scene, NodeId id,
                            std::span<const std::uint64_t> clusters_under);
    void sort_into_levels(std::span<const NodeId> order);

    /// The nodes that draw something. Each level has its children in the levels before it.
    std::vector<NodeId> by_level_;
    std::vector<std::uint32_t> level_ends_;
    std::vector<bool> leads_to_light_;
    std::uint64_t vertex_revision_ = 0;
};

}  // namespace rastrum
