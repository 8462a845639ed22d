#include "scenes/lua/gr/sketch.hpp"

#include <map>

namespace rastrum::lua {

NodeId GrSketch::add(std::string name, std::optional<GrGeometry> geometry) {
    const NodeId id = outline_.add_node(std::move(name));
    entries_.push_back({.geometry = geometry});
    if (geometry) outline_.add_drawable(id, placeholder_);
    return id;
}

void GrSketch::add_child(NodeId parent, NodeId child, SourceLine at) {
    graph_.part(parent).add(graph_.part(child), at);
}

void GrSketch::apply(NodeId id, const Matrix4& transform) {
    outline_.set_transform(id, transform);  // Refuses one that is not finite, at its own line.
    Entry& node = entry(id);
    node.in_old_order = node.in_old_order * transform;
    node.in_new_order = transform * node.in_new_order;
}

void GrSketch::set_transform(NodeId id, const Matrix4& transform) {
    outline_.set_transform(id, transform);
    entry(id).in_old_order = entry(id).in_new_order = transform;
}

NodeId GrSketch::gather_roots(SourceLine at) {
    const NodeId group = add("roots");
    for (std::uint32_t i = 1; NodeId{i} != group; ++i) {
        if (outline_.node(NodeId{i}).parent_count == 0) add_child(group, NodeId{i}, at);
    }
    return group;
}

Part GrSketch::copy(NodeId top, GrDialect dialect, MaterialId fallback, Script& script,
                    SourceLine at) {
    graph_.check_instances(graph_.part(top), at);
    SceneGraph& graph = script.graph;
    // A shared node is copied once for each material that it inherits.
    using Key = std::pair<NodeId, MaterialId>;
    std::map<Key, Part> copies;
    std::vector<Key> pending;
    const auto copy_of = [&](NodeId id, MaterialId inherited) {
        script.charge(3 * sizeof(NodeId));
        const Entry& node = entry(id);
        const Key key{id, node.geometry ? inherited : node.material.value_or(inherited)};
        if (const auto found = copies.find(key); found != copies.end()) return found->second;
        const Part part = graph.group(outline_.node(id).name);
        part.set_matrix(dialect == GrDialect::old_order ? node.in_old_order : node.in_new_order);
        if (node.geometry) {
            const Part shape =
                graph.shape(node.geometry->mesh, node.material.value_or(inherited), part.name());
            part.add(shape.set_matrix(node.geometry->node_from_mesh), at);
        }
        copies.emplace(key, part);
        pending.push_back(key);
        return part;
    };
    const Part copied = copy_of(top, fallback);
    while (!pending.empty()) {
        const Key key = pending.back();
        pending.pop_back();
        for (const NodeId child : outline_.node(key.first).children)
            copies.at(key).add(copy_of(child, key.second), at);
    }
    return copied;
}

}  // namespace rastrum::lua
