#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <rastrum/camera.hpp>
#include <rastrum/image.hpp>
#include <rastrum/light.hpp>
#include <rastrum/material.hpp>
#include <rastrum/math.hpp>
#include <rastrum/mesh.hpp>

namespace rastrum {

class Scene;

enum class NodeId : std::uint32_t {};
enum class MeshId : std::uint32_t {};
enum class MaterialId : std::uint32_t {};

/// A mesh under a material. Each path from the root to one is an instance.
struct Drawable {
    MeshId mesh{};
    MaterialId material{};
    friend bool operator==(const Drawable&, const Drawable&) = default;
};

/// A node's own drawables are drawn first, then its children in their order.
struct Node {
    std::string name;
    Matrix4 parent_from_node;
    std::vector<Drawable> drawables;
    std::vector<NodeId> children;
    std::uint32_t parent_count = 0;
};

struct NodeCamera {
    std::string name;
    NodeId node{};
    Lens lens;
};

struct NodeLight {
    NodeId node{};
    Light light;
};

struct Animation {
    std::string name;
    double duration_seconds = 0;  ///< 0 when it has no end.
    /// Sets the transforms and vertices that hold at a time.
    std::function<void(Scene&, double seconds)> pose;
};

/// How linear light becomes 8-bit codes.
enum class Encoding : std::uint8_t { srgb, linear };

/// What a scene's author asked for. Render options override it.
struct Presentation {
    std::optional<Size> size;
    std::optional<Rgba8> background;
    std::optional<std::string> output;
    Vec3 up{0, 1, 0};
    Encoding encoding = Encoding::srgb;

    /// The size to draw at: the one asked for, or else the author's, or else `kDefaultSize`.
    Size image_size(const std::optional<Size>& asked = {}) const {
        return asked.value_or(size.value_or(kDefaultSize));
    }
};

/// Each changes with its part of the scene, to a value that no other scene has had, so that a
/// renderer prepares only what changed.
struct Revisions {
    std::uint64_t meshes = 0, vertices = 0, materials = 0, structure = 0, transforms = 0;
    friend bool operator==(const Revisions&, const Revisions&) = default;
};

/// A directed acyclic graph of nodes over shared meshes, materials and textures. A node may have
/// many parents. Every method checks its arguments and throws InputError, changing nothing.
class Scene {
public:
    Scene();

    static constexpr NodeId root() { return NodeId{0}; }

    /// Makes room for this many more of each, so that adding them does not hold two arrays at once.
    void make_room(std::size_t nodes, std::size_t meshes);

    TextureId add_texture(Texture texture);
    MaterialId add_material(Material material);
    void set_material(MaterialId id, Material material);

    /// A primitive with a position that is not finite is not drawn.
    MeshId add_mesh(Mesh mesh);
    /// The scene's meshes are prepared again, which `set_vertices` avoids.
    void set_mesh(MeshId id, Mesh mesh);
    /// Moves a mesh's vertices, and keeps its normals where `normals` is empty.
    void set_vertices(MeshId id, std::vector<Float3> positions, std::vector<Float3> normals = {});

    /// A new node has no parent, and is drawn once it hangs from the root.
    NodeId add_node(std::string name = {}, const Matrix4& parent_from_node = {});
    /// Refuses a link that would close a cycle.
    void add_child(NodeId parent, NodeId child);
    /// Takes away the last link between the two.
    void remove_child(NodeId parent, NodeId child);
    void add_drawable(NodeId id, Drawable drawable);
    void set_drawables(NodeId id, std::vector<Drawable> drawables);
    /// The matrix must be finite and affine. It may be singular.
    void set_transform(NodeId id, const Matrix4& parent_from_node);

    void add_camera(NodeCamera camera);
    void set_lens(std::size_t camera, const Lens& lens);
    void add_light(NodeLight light);
    void add_animation(Animation animation);
    void pose(std::size_t animation, double seconds);

    const Node& node(NodeId id) const;
    const Mesh& mesh(MeshId id) const;
    const Box& bounds(MeshId id) const;
    const Material& material(MaterialId id) const;
    const Texture& texture(TextureId id) const;

    std::span<const Node> nodes() const { return nodes_; }
    std::size_t mesh_count() const { return meshes_.size(); }
    std::span<const Material> materials() const { return materials_; }
    std::span<const Texture> textures() const { return textures_; }
    std::span<const NodeCamera> cameras() const { return cameras_; }
    std::span<const NodeLight> lights() const { return lights_; }
    std::span<const Animation> animations() const { return animations_; }

    const Revisions& revisions() const { return revisions_; }
    /// Changes when `set_vertices` is called for this mesh.
    std::uint64_t vertex_revision(MeshId id) const;
    /// By node. Each changes when `set_transform` is called for its node.
    std::span<const std::uint64_t> transform_revisions() const { return transform_revisions_; }
    /// The same for a texture in a scene and in its copies, and different for any other.
    std::uint64_t texture_revision(TextureId id) const;

    /// Whether a `Drawing` has drawn since its last `finish`. A renderer refuses such a scene.
    bool has_unfinished_drawing() const { return has_unfinished_drawing_; }

    Presentation presentation;
    /// The files that were read for the scene or that its models name, such as the textures of a
    /// variant that was not chosen. Saving over one would damage the model.
    std::set<std::string> source_files;

private:
    friend class Drawing;

    struct StoredMesh {
        Mesh mesh;
        Box bounds;
        std::uint64_t revision = 0;
    };

    void check(const Drawable& drawable) const;
    void check(const Material& material) const;
    bool reaches(NodeId from, NodeId to) const;

    std::vector<Node> nodes_;
    std::vector<std::uint64_t> transform_revisions_;
    std::vector<StoredMesh> meshes_;
    std::vector<Material> materials_;
    std::vector<Texture> textures_;
    std::vector<std::uint64_t> texture_revisions_;
    std::vector<NodeCamera> cameras_;
    std::vector<NodeLight> lights_;
    std::vector<Animation> animations_;
    Revisions revisions_;
    bool has_unfinished_drawing_ = false;
};

}  // namespace rastrum
