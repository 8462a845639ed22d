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

/// For each node of `order`, which is `children_first`, the box around its subtree in its
/// parent's space. Indexed by node. Each mesh is first padded by `slack` times its largest
/// coordinate.
std::vector<Box> subtree_bounds(const Scene& scene, std::span<const NodeId> order,
                                double slack = 0);

/// The same for what each subtree draws.
std::vector<DrawnCounts> subtree_counts(const Scene& scene, std::span<const NodeId> order);

/// Visits, in drawing order, the paths from `top` on which `enter` accepts every node.
void walk_paths(const Scene& scene, const std::function<bool(NodeId)>& enter,
                const NodeVisitor& visit, NodeId top = Scene::root());

}  // namespace rastrum
