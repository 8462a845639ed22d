#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <rastrum/scene.hpp>
#include <rastrum/source_line.hpp>

/// A front to `Scene` in the manner of three.js, except that a part may have many parents.
namespace rastrum {

/// Turns about the part's own axes. The order "xyz" is the matrix Rx * Ry * Rz.
struct Euler {
    Angle x, y, z;
    std::string_view order = "xyz";
};

/// Throws InputError unless the order has each of x, y and z once.
Matrix4 rotation(const Euler& angles);

struct AngleRange {
    Angle min, max;
};

/// How far a part may bend about each of its own axes. By default it cannot.
struct Joint {
    AngleRange x, y, z;
};

class SceneGraph;

/// A handle to one node. Copies name the same node, and last as long as the graph. The matrix is
///
///     translation(position + pivot) * rotation * bend * scaling * translation(-pivot)
///
/// whatever the order of the calls. A mistake throws InputError and changes nothing.
class Part {
public:
    NodeId id() const { return id_; }
    const std::string& name() const;
    friend bool operator==(const Part&, const Part&) = default;

    /// The child keeps any other parents, and is drawn once under each. Refuses a cycle.
    Part add(Part child, SourceLine at = SourceLine::here()) const;
    Part remove(Part child, SourceLine at = SourceLine::here()) const;
    /// A copy of the subtree that can be posed by itself. Meshes and materials are shared.
    Part clone() const;
    /// The first of that name in drawing order, from this part down.
    std::optional<Part> find(std::string_view name) const;

    Part set_position(Vec3 position) const;
    Part set_rotation(const Matrix4& turn) const;
    Part set_rotation(const Euler& angles) const { return set_rotation(rotation(angles)); }
    Part set_rotation(Quaternion turn) const { return set_rotation(rotation(turn)); }
    Part set_scale(Vec3 factors) const;
    /// The point, in the part's own space, that turning and scaling leave in place.
    Part set_pivot(Vec3 pivot) const;
    /// Turns -Z towards a point in the parent's space, which is how cameras and lights aim.
    Part look_at(Vec3 target, Vec3 up = {0, 1, 0}, SourceLine at = SourceLine::here()) const;
    /// The same for a light, which needs no up.
    Part shine_at(Vec3 target, SourceLine at = SourceLine::here()) const;
    /// Replaces the position, rotation and scale, and clears the pivot and the bend.
    Part set_matrix(const Matrix4& parent_from_part) const;

    Part set_joint(const Joint& limits) const;
    /// Each angle is clamped to the joint's limits.
    Part bend(const Euler& angles) const;

    /// For every mesh from this part down.
    Part set_material(MaterialId material) const;

    Matrix4 matrix() const;
    /// Along the first path from the root. Throws InputError where there is none.
    Matrix4 world_matrix() const;

private:
    friend class SceneGraph;
    Part(SceneGraph& graph, NodeId id) : graph_(&graph), id_(id) {}

    SceneGraph* graph_;
    NodeId id_;
};

/// Makes parts in a scene, which must outlive it. A new part is drawn once it hangs from the root.
class SceneGraph {
public:
    explicit SceneGraph(Scene& scene) : scene_(scene) {}
    SceneGraph(const SceneGraph&) = delete;
    SceneGraph& operator=(const SceneGraph&) = delete;

    Part root() { return part(Scene::root()); }
    /// Any node of the scene, such as one that was loaded.
    Part part(NodeId id);

    Part group(std::string name = {});
    Part shape(MeshId mesh, MaterialId material, std::string name = {});
    Part light(const Light& light, std::string name = {});
    Part camera(const Lens& lens, const std::string& name = {});

    /// Makes the present pose of every part the one that `rewind` returns to.
    void mark() { marked_.emplace(); }
    void rewind();

    /// Throws when `top` has more than `kMaxInstances`, with the line that passed the limit.
    void check_instances(Part top, SourceLine at = SourceLine::here()) const;

private:
    friend class Part;

    struct Pose {
        Vec3 position, pivot, scale{1, 1, 1};
        Matrix4 rotation;
        std::array<Angle, 3> bend;
        std::optional<Joint> joint;

        static Pose of(const Matrix4& matrix);
        Matrix4 matrix() const;
    };
    struct Marked {
        Pose pose;
        Matrix4 matrix;
    };

    Pose pose(NodeId id) const;
    void store(NodeId id, const Pose& changed, const Matrix4& matrix);
    template <class Change>
    Part edit(NodeId id, const Change& change);

    Scene& scene_;
    std::unordered_map<NodeId, Pose> poses_;  ///< Only of the parts that were posed.
    std::unordered_map<NodeId, SourceLine> latest_add_;
    /// The parts that have changed since `mark`, as they were then.
    std::optional<std::unordered_map<NodeId, Marked>> marked_;
};

}  // namespace rastrum
