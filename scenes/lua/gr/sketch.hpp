#pragma once

#include <optional>
#include <string>
#include <vector>

#include <rastrum/load_options.hpp>
#include <rastrum/scene_graph.hpp>

#include "scenes/lua/script.hpp"

namespace rastrum::lua {

struct GrGeometry {
    MeshId mesh{};
    /// Places the mesh in its node, as `nh_sphere` and `nh_box` do. Children do not inherit it.
    Matrix4 node_from_mesh;
};

/// The hierarchy as a `gr` script describes it. It cannot go straight into the scene: the order of
/// multiplication is known only later, and each `gr.render` shows the nodes as they were then.
class GrSketch {
public:
    NodeId add(std::string name, std::optional<GrGeometry> geometry = {});
    void add_child(NodeId parent, NodeId child, SourceLine at);

    void apply(NodeId id, const Matrix4& transform);
    void set_transform(NodeId id, const Matrix4& transform);

    bool has_geometry(NodeId id) const { return entry(id).geometry.has_value(); }
    /// On a group, it is for the geometry below that has none.
    void set_material(NodeId id, MaterialId material) { entry(id).material = material; }

    /// A new group over every node that has no parent.
    NodeId gather_roots(SourceLine at);

    /// Copies a subtree into the script's scene. `fallback` is for geometry with no material.
    Part copy(NodeId top, GrDialect dialect, MaterialId fallback, Script& script, SourceLine at);

private:
    struct Entry {
        Matrix4 in_old_order, in_new_order;
        std::optional<GrGeometry> geometry;
        std::optional<MaterialId> material;
    };

    Entry& entry(NodeId id) { return entries_[static_cast<std::size_t>(id)]; }
    const Entry& entry(NodeId id) const { return entries_[static_cast<std::size_t>(id)]; }

    /// Has the names and the links, and so finds cycles and counts instances.
    Scene outline_;
    SceneGraph graph_{outline_};
    Drawable placeholder_{outline_.add_mesh({}), outline_.add_material({})};
    std::vector<Entry> entries_{1};
};

}  // namespace rastrum::lua
