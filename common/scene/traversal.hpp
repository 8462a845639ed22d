#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <rastrum/scene_queries.hpp>

namespace rastrum {

template <class Id>
constexpr std::size_t index_of(Id id) {
    return static_cast<std::size_t>(id);
}

/// The box around a node's subtree in its parent's space, from its children's in `bounds`, which is
/// indexed by node. Each mesh is first padded by `slack` times its largest coordinate.
Box bounds_under(const Scene& scene, NodeId id, std::span<const Box> bounds, double slack);

/// Those boxes for each node of `order`, which is `children_first`.
std::vector<Box> subtree_bounds(const Scene& scene, std::span<const NodeId> order);

/// The same for what each subtree draws.
std::vector<DrawnCounts> subtree_counts(const Scene& scene, std::span<const NodeId> order);

/// Visits, in drawing order, the paths from `top` on which `enter` accepts every node.
void walk_paths(const Scene& scene, const std::function<bool(NodeId)>& enter,
                const NodeVisitor& visit, NodeId top = Scene::root());

}  // namespace rastrum
