#pragma once

#include <vector>

#include "common/prepare/hierarchy.hpp"

namespace rastrum {

/// Finds instances by number. It keeps its path, so a rising sequence enters each node once.
class Cursor {
public:
    explicit Cursor(const PreparedHierarchy& hierarchy)
        : hierarchy_(hierarchy.data()), path_(1, {root_of(hierarchy_)}) {}

    /// Calls `enter(depth, node)` for each node that joins the path. The root's depth is 0.
    template <class Enter>
    RASTRUM_STAGE Leaf seek(std::uint32_t number, const Enter& enter) {
        while (!path_[depth_].end.leads_to(number)) --depth_;
        while (!path_[depth_].end.draws(number)) {
            if (++depth_ == path_.size()) path_.emplace_back();
            Step& parent = path_[depth_ - 1];
            const Link& link = advance(parent, number);
            path_[depth_] = {follow(hierarchy_, parent.end, link)};
            enter(depth_, link.node);
        }
        return leaf_of(hierarchy_, path_[depth_].end, number);
    }
    Leaf seek(std::uint32_t number) {
        return seek(number, [](std::size_t, std::uint32_t) {});
    }

    /// Of the node that draws the last instance found.
    std::size_t depth() const { return depth_; }

private:
    struct Step {
        PathEnd end;
        std::uint32_t next_link = 0;
    };

    /// The link after the last one is tried before any search.
    RASTRUM_STAGE const Link& advance(Step& step, std::uint32_t number) const {
        const Link* links = hierarchy_.links + step.end.branch->first_link;
        const Link* link = links + step.next_link;
        if (step.next_link == step.end.branch->link_count ||
            step.end.first_instance + link->first_instance != number) {
            link = &link_toward(hierarchy_, step.end, number);
        }
        step.next_link = static_cast<std::uint32_t>(link - links) + 1;
        return *link;
    }

    HierarchyData hierarchy_;
    std::vector<Step> path_;
    std::size_t depth_ = 0;
};

}  // namespace rastrum
