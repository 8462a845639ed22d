#pragma once

#include <compare>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include <rastrum/scene.hpp>

namespace rastrum {

/// How one immediate draw departs from a stored material.
struct Finish {
    std::optional<MaterialId> base;  ///< Unset, white and two-sided.
    Float4 tint{1, 1, 1, 1};
    bool translucent = false;
    std::optional<float> line_width, point_size;

    friend auto operator<=>(const Finish&, const Finish&) = default;
};

/// The nodes, meshes and materials that immediate draws leave in a scene. A later frame takes over
/// the nodes of the one before, in order, so an animation does not make the scene grow.
class Recording {
public:
    explicit Recording(Scene& scene) : scene_(scene) {}

    void draw(const Matrix4& placement, NodeId child);
    void draw(const Matrix4& placement, MeshId mesh, const Finish& finish);
    /// Takes a mesh with normals, colours and indices. A run of them with one placement and one
    /// finish becomes one instance, so it costs little to draw triangle by triangle.
    void draw(const Matrix4& placement, const Mesh& primitives, const Finish& finish);

    /// Stores any such run, and empties the nodes that this frame has not needed.
    void end_frame();

    void mark();
    void rewind();

private:
    /// What changes from frame to frame belongs to one slot, and is rewritten in place.
    struct Slot {
        NodeId node{};
        std::optional<MeshId> own_mesh;
        std::optional<MaterialId> own_material;
    };

    struct Run {
        Mesh mesh;
        Finish finish;
        std::size_t root_children;  ///< More would be drawn between this and the next primitive.
    };

    Slot& next_slot();
    void place_next_slot(const Matrix4& placement);
    void end_run();
    /// Both are for the next slot, and reuse an equal one where they can.
    MeshId store(Mesh mesh);
    MaterialId store(const Finish& finish);
    void update(MaterialId id, Material material);
    void fill(NodeId id, std::optional<Drawable> drawable, std::optional<NodeId> child);
    Material material_of(const Finish& finish) const;
    /// Whether the next draw takes the place of one from an earlier frame.
    bool redraws() const { return next_ < earlier_slots_; }

    Scene& scene_;
    std::vector<Slot> slots_;
    std::optional<Run> run_;  ///< For the next slot.
    std::size_t next_ = 0, first_animated_ = 0, earlier_slots_ = 0;
    std::unordered_multimap<std::size_t, MeshId> meshes_by_hash_;
    std::map<Finish, MaterialId> materials_;
};

}  // namespace rastrum
