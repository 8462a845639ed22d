#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <unordered_set>

#include <fmt/core.h>

#include <rastrum/error.hpp>
#include <rastrum/scene.hpp>

#include "common/scene/material_maps.hpp"
#include "common/support/refusals.hpp"

namespace rastrum {
namespace {

/// Unique across scenes, so that a renderer cannot mistake one scene for another.
std::uint64_t next_revision() {
    static std::atomic<std::uint64_t> counter{0};
    return ++counter;
}

template <class Items, class Id>
auto& item_at(Items& items, Id id, const char* kind) {
    const auto index = static_cast<std::size_t>(id);
    if (index >= items.size()) throw InputError(fmt::format("the scene has no {} {}", kind, index));
    return items[index];
}

template <class Id, class Item>
Id append(std::vector<Item>& items, Item item) {
    items.push_back(std::move(item));
    return static_cast<Id>(items.size() - 1);
}

bool all_finite(const auto& values) {
    return std::ranges::all_of(values, [](auto value) { return std::isfinite(value); });
}

Box bounds_of(std::span<const Float3> positions) {
    Float3 low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};
    for (const Float3& position : positions) {
        if (!all_finite(position)) continue;
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], position[axis]);
            high[axis] = std::max(high[axis], position[axis]);
        }
    }
    return low[0] > high[0] ? Box{} : Box{{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

void check_length(const Mesh& mesh, std::size_t length, const char* attribute) {
    if (length != 0 && length != mesh.positions.size()) {
        throw InputError(fmt::format("mesh '{}' has {} vertices but {} {}", mesh.name,
                                     mesh.positions.size(), length, attribute));
    }
}

void check_mesh(const Mesh& mesh) {
    check_length(mesh, mesh.normals.size(), "normals");
    check_length(mesh, mesh.tangents.size(), "tangents");
    check_length(mesh, mesh.colors.size(), "colours");
    for (const auto& uvs : mesh.uvs) check_length(mesh, uvs.size(), "texture coordinates");
    const std::size_t corners = mesh.indices.empty() ? mesh.positions.size() : mesh.indices.size();
    if (corners % static_cast<std::size_t>(mesh.topology) != 0) {
        throw InputError(fmt::format("mesh '{}' has {} corners, which is not a multiple of {}",
                                     mesh.name, corners, static_cast<int>(mesh.topology)));
    }
    if (mesh.indices.empty()) return;
    if (const auto last = std::ranges::max(mesh.indices); last >= mesh.positions.size()) {
        throw InputError(fmt::format("mesh '{}' uses vertex {}, but has only {}", mesh.name, last,
                                     mesh.positions.size()));
    }
}

void check_transform(const Matrix4& matrix, const std::string& node_name) {
    if (!all_finite(matrix.values)) {
        throw InputError(fmt::format("the transform of node '{}' is not finite", node_name));
    }
    if (matrix(3, 0) != 0 || matrix(3, 1) != 0 || matrix(3, 2) != 0 || matrix(3, 3) != 1) {
        throw InputError(fmt::format(
            "the transform of node '{}' is not affine: its last row must be 0 0 0 1", node_name));
    }
}

void check_light(const Light& light) {
    if (!all_finite(std::array{light.color.r, light.color.g, light.color.b}))
        throw InputError("a light's colour must be finite");
    if (!all_finite(light.falloff) || std::ranges::min(light.falloff) < 0 ||
        light.falloff == Float3{})
        throw InputError("falloff must be three numbers that are not negative, and not all 0");
    if (!(light.range > 0)) throw InputError("range must be above 0");
    if (!(Angle{} <= light.inner_cone && light.inner_cone <= light.outer_cone &&
          light.outer_cone <= degrees(180)))
        throw InputError("cone must be (inner, outer), rising from 0 to 180 degrees");
}

}  // namespace

Texture make_texture(Image image, std::string name) {
    if (image.pixels.size() != image.size.pixel_count()) {
        throw InputError(fmt::format("texture '{}' has {} pixels, not {}x{}", name,
                                     image.pixels.size(), image.size.width, image.size.height));
    }
    const Size size = image.size;
    return {std::move(name), size, [image = std::move(image)] { return image; }};
}

Scene::Scene() : nodes_{Node{.name = "root"}}, transform_revisions_(1) {
    const std::uint64_t revision = next_revision();
    revisions_ = {revision, revision, revision, revision, revision};
}

void Scene::make_room(std::size_t nodes, std::size_t meshes) {
    // A power of two keeps many small requests linear, and room that stays unused is never touched.
    nodes_.reserve(std::bit_ceil(nodes_.size() + nodes));
    meshes_.reserve(std::bit_ceil(meshes_.size() + meshes));
}

TextureId Scene::add_texture(Texture texture) {
    const auto [width, height] = texture.size;
    if (!texture.size.is_supported()) {
        throw InputError(fmt::format("texture '{}' is {}x{}; a side must be 1 to {}", texture.name,
                                     width, height, kMaxImageSide));
    }
    if (!texture.decode) throw InputError(fmt::format("texture '{}' has no image", texture.name));
    texture_revisions_.push_back(next_revision());
    return append<TextureId>(textures_, std::move(texture));
}

void Scene::check(const Material& material) const {
    for (const auto* map : maps_of(material)) {
        if (!map->has_value()) continue;
        texture((*map)->texture);
        if ((*map)->uv_set != 0 && (*map)->uv_set != 1) {
            throw InputError(fmt::format("material '{}' reads UV set {}; there are sets 0 and 1",
                                         material.name, (*map)->uv_set));
        }
    }
    require_stroke_size(material.line_width);
    require_stroke_size(material.point_size);
}

MaterialId Scene::add_material(Material material) {
    check(material);
    revisions_.materials = next_revision();
    return append<MaterialId>(materials_, std::move(material));
}

void Scene::set_material(MaterialId id, Material material) {
    check(material);
    item_at(materials_, id, "material") = std::move(material);
    revisions_.materials = next_revision();
}

MeshId Scene::add_mesh(Mesh mesh) {
    require_at_most(static_cast<double>(meshes_.size() + 1), kMaxMeshes, "meshes");
    check_mesh(mesh);
    const Box bounds = bounds_of(mesh.positions);
    revisions_.meshes = next_revision();
    return append<MeshId>(meshes_, StoredMesh{std::move(mesh), bounds, revisions_.meshes});
}

void Scene::set_mesh(MeshId id, Mesh mesh) {
    StoredMesh& stored = item_at(meshes_, id, "mesh");
    check_mesh(mesh);
    const Box bounds = bounds_of(mesh.positions);
    revisions_.meshes = next_revision();
    stored = {std::move(mesh), bounds, revisions_.meshes};
}

void Scene::set_vertices(MeshId id, std::vector<Float3> positions, std::vector<Float3> normals) {
    StoredMesh& stored = item_at(meshes_, id, "mesh");
    if (positions.size() != stored.mesh.positions.size()) {
        throw InputError(fmt::format("mesh '{}' has {} vertices, not {}", stored.mesh.name,
                                     stored.mesh.positions.size(), positions.size()));
    }
    check_length(stored.mesh, normals.size(), "normals");
    stored.bounds = bounds_of(positions);
    stored.mesh.positions = std::move(positions);
    if (!normals.empty()) stored.mesh.normals = std::move(normals);
    stored.revision = revisions_.vertices = next_revision();
}

NodeId Scene::add_node(std::string name, const Matrix4& parent_from_node) {
    require_at_most(static_cast<double>(nodes_.size() + 1), kMaxNodes, "nodes");
    check_transform(parent_from_node, name);
    transform_revisions_.resize(nodes_.size() + 1);
    return append<NodeId>(nodes_, Node{std::move(name), parent_from_node});
}

bool Scene::reaches(NodeId from, NodeId to) const {
    if (from == to) return true;
    // Hierarchies built from the top down or from the bottom up never need the search.
    if (node(from).children.empty() || node(to).parent_count == 0) return false;
    std::vector<NodeId> pending{from};
    std::unordered_set<NodeId> seen;
    while (!pending.empty()) {
        const Node& current = node(pending.back());
        pending.pop_back();
        for (const NodeId child : current.children) {
            if (child == to) return true;
            if (!node(child).children.empty() && seen.insert(child).second)
                pending.push_back(child);
        }
    }
    return false;
}

void Scene::add_child(NodeId parent, NodeId child) {
    Node& parent_node = item_at(nodes_, parent, "node");
    Node& child_node = item_at(nodes_, child, "node");
    if (child == root()) throw InputError("the root under another node would make a cycle");
    if (reaches(child, parent)) {
        throw InputError(fmt::format("node '{}' under node '{}' would make a cycle",
                                     child_node.name, parent_node.name));
    }
    parent_node.children.push_back(child);
    ++child_node.parent_count;
    revisions_.structure = next_revision();
}

void Scene::remove_child(NodeId parent, NodeId child) {
    std::vector<NodeId>& children = item_at(nodes_, parent, "node").children;
    const auto link = std::find(children.rbegin(), children.rend(), child);
    if (link == children.rend()) {
        throw InputError(fmt::format("node '{}' is not a child of node '{}'", node(child).name,
                                     node(parent).name));
    }
    children.erase(std::next(link).base());
    --item_at(nodes_, child, "node").parent_count;
    revisions_.structure = next_revision();
}

void Scene::check(const Drawable& drawable) const {
    mesh(drawable.mesh);
    material(drawable.material);
}

void Scene::add_drawable(NodeId id, Drawable drawable) {
    check(drawable);
    item_at(nodes_, id, "node").drawables.push_back(drawable);
    revisions_.structure = next_revision();
}

void Scene::set_drawables(NodeId id, std::vector<Drawable> drawables) {
    for (const Drawable& drawable : drawables) check(drawable);
    item_at(nodes_, id, "node").drawables = std::move(drawables);
    revisions_.structure = next_revision();
}

void Scene::set_transform(NodeId id, const Matrix4& parent_from_node) {
    Node& target = item_at(nodes_, id, "node");
    check_transform(parent_from_node, target.name);
    target.parent_from_node = parent_from_node;
    transform_revisions_[static_cast<std::size_t>(id)] = revisions_.transforms = next_revision();
}

void Scene::add_camera(NodeCamera camera) {
    node(camera.node);
    cameras_.push_back(std::move(camera));
}

void Scene::set_lens(std::size_t camera, const Lens& lens) {
    item_at(cameras_, camera, "camera").lens = lens;
}

void Scene::add_light(NodeLight light) {
    node(light.node);
    check_light(light.light);
    lights_.push_back(light);
    revisions_.structure = next_revision();
}

void Scene::add_animation(Animation animation) {
    if (!animation.pose) throw InputError(fmt::format("animation '{}' is empty", animation.name));
    animations_.push_back(std::move(animation));
}

void Scene::pose(std::size_t animation, double seconds) {
    if (!std::isfinite(seconds)) throw InputError("the time is not a finite number");
    item_at(animations_, animation, "animation").pose(*this, seconds);
}

const Node& Scene::node(NodeId id) const { return item_at(nodes_, id, "node"); }
const Mesh& Scene::mesh(MeshId id) const { return item_at(meshes_, id, "mesh").mesh; }
const Box& Scene::bounds(MeshId id) const { return item_at(meshes_, id, "mesh").bounds; }
const Material& Scene::material(MaterialId id) const { return item_at(materials_, id, "material"); }
const Texture& Scene::texture(TextureId id) const { return item_at(textures_, id, "texture"); }

std::uint64_t Scene::vertex_revision(MeshId id) const {
    return item_at(meshes_, id, "mesh").revision;
}

std::uint64_t Scene::texture_revision(TextureId id) const {
    return item_at(texture_revisions_, id, "texture");
}

}  // namespace rastrum
