#pragma once

#include <cstdint>

#include "common/prepare/affine_rows.hpp"
#include "common/stages/search.hpp"

/// The scene's DAG in flat arrays, which the host and a GPU walk alike. Instances and their
/// clusters are numbered in drawing order, so any instance can be found without expanding the rest.
namespace rastrum {

/// A drawable.
struct Leaf {
    std::int32_t mesh, material, style, cluster_count;
    std::uint64_t first_cluster;  ///< Counted from its node's first.
};

/// To a child that draws something. Both numbers are counted from the parent's first.
struct Link {
    std::uint32_t node, first_instance;
    std::uint64_t first_cluster;
};

struct Branch {
    std::uint32_t first_leaf, leaf_count, first_link, link_count;
    std::uint32_t instance_count;
    std::uint32_t largest_child;  ///< The most instances under any one child.
};

struct HierarchyData {
    const AffineRows* parent_from_node;  ///< By node.
    const Branch* branches;              ///< By node.
    const Link* links;
    const Leaf* leaves;
};

/// A node, as one path from the root reaches it.
struct PathEnd {
    const Branch* branch;
    std::uint32_t first_instance;
    std::uint64_t first_cluster;

    constexpr bool leads_to(std::uint32_t number) const {
        return number - first_instance < branch->instance_count;
    }
    constexpr bool draws(std::uint32_t number) const {
        return number - first_instance < branch->leaf_count;
    }
};

/// The last of some items, sorted by a member, in which that is at most `value`. The first must be.
template <class T>
RASTRUM_STAGE const T& last_up_to(const T* items, std::uint32_t count, std::uint32_t T::* member,
                                  std::uint32_t value) {
    return items[last_passing(0U, count,
                              [=](std::uint32_t index) { return items[index].*member <= value; })];
}

RASTRUM_STAGE PathEnd root_of(const HierarchyData& hierarchy) { return {hierarchy.branches, 0, 0}; }

/// For an instance that the node leads to, but does not draw.
RASTRUM_STAGE const Link& link_toward(const HierarchyData& hierarchy, const PathEnd& end,
                                      std::uint32_t number) {
    return last_up_to(hierarchy.links + end.branch->first_link, end.branch->link_count,
                      &Link::first_instance, number - end.first_instance);
}

RASTRUM_STAGE PathEnd follow(const HierarchyData& hierarchy, const PathEnd& end, const Link& link) {
    return {hierarchy.branches + link.node, end.first_instance + link.first_instance,
            end.first_cluster + link.first_cluster};
}

/// For an instance that the node draws. Its first cluster is counted from the scene's.
RASTRUM_STAGE Leaf leaf_of(const HierarchyData& hierarchy, const PathEnd& end,
                           std::uint32_t number) {
    Leaf leaf = hierarchy.leaves[end.branch->first_leaf + (number - end.first_instance)];
    leaf.first_cluster += end.first_cluster;
    return leaf;
}

/// Instances of a batch that are also consecutive in the scene.
struct Run {
    std::uint32_t first_index, first_number;  ///< In the batch, and in the scene.
    std::uint32_t slot_shift;                 ///< From a cluster's number to its slot, modulo 2^32.

    constexpr std::uint32_t number_of(std::uint32_t index) const {
        return first_number + (index - first_index);
    }
    constexpr std::uint32_t first_slot_of(const Leaf& leaf) const {
        return static_cast<std::uint32_t>(leaf.first_cluster) + slot_shift;
    }
};

RASTRUM_STAGE const Run& run_of(const Run* runs, std::uint32_t count, std::uint32_t index) {
    return last_up_to(runs, count, &Run::first_index, index);
}

}  // namespace rastrum
