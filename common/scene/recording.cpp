#include "common/scene/recording.hpp"

#include <string_view>

namespace rastrum {
namespace {

template <class T>
std::size_t hash_of(const std::vector<T>& values) {
    return std::hash<std::string_view>{}(
        {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

/// Whether `Scene::set_vertices` can turn one into the other.
bool same_but_for_vertices(const Mesh& a, const Mesh& b) {
    return a.topology == b.topology && a.positions.size() == b.positions.size() &&
           a.normals.size() == b.normals.size() && a.colors == b.colors && a.indices == b.indices;
}

bool same(const Mesh& a, const Mesh& b) {
    return same_but_for_vertices(a, b) && a.positions == b.positions && a.normals == b.normals;
}

}  // namespace

Recording::Slot& Recording::next_slot() {
    if (next_ == slots_.size()) {
        slots_.push_back({scene_.add_node()});
        scene_.add_child(Scene::root(), slots_.back().node);
    }
    return slots_[next_];
}

MeshId Recording::store(Mesh mesh) {
    const std::size_t hash =
        hash_of(mesh.positions) ^ hash_of(mesh.normals) * 3 ^ hash_of(mesh.colors) * 5;
    for (auto [entry, last] = meshes_by_hash_.equal_range(hash); entry != last; ++entry) {
        if (same(scene_.mesh(entry->second), mesh)) return entry->second;
    }
    if (!redraws()) return meshes_by_hash_.emplace(hash, scene_.add_mesh(std::move(mesh)))->second;

    std::optional<MeshId>& own = next_slot().own_mesh;
    if (!own || !same_but_for_vertices(scene_.mesh(*own), mesh)) {
        own = scene_.add_mesh(std::move(mesh));
    } else if (!same(scene_.mesh(*own), mesh)) {
        scene_.set_vertices(*own, std::move(mesh.positions), std::move(mesh.normals));
    }
    return *own;
}

Material Recording::material_of(const Finish& finish) const {
    Material material = finish.base ? scene_.material(*finish.base)
                                    : Material{.base_color = {1, 1, 1}, .sides = Sides::both};
    const auto [r, g, b, a] = material.base_color;
    material.base_color = {r * finish.tint[0], g * finish.tint[1], b * finish.tint[2],
                           a * finish.tint[3]};
    if (finish.translucent) material.alpha_mode = AlphaMode::blend;
    material.line_width = finish.line_width.value_or(material.line_width);
    material.point_size = finish.point_size.value_or(material.point_size);
    return material;
}

MaterialId Recording::store(const Finish& finish) {
    if (finish.base && finish == Finish{finish.base}) return *finish.base;
    if (const auto known = materials_.find(finish); known != materials_.end()) return known->second;
    if (!redraws())
        return materials_.emplace(finish, scene_.add_material(material_of(finish))).first->second;

    std::optional<MaterialId>& own = next_slot().own_material;
    if (own) {
        scene_.set_material(*own, material_of(finish));
    } else {
        own = scene_.add_material(material_of(finish));
    }
    return *own;
}

/// Touches the scene's structure only where it differs.
void Recording::fill(NodeId id, std::optional<Drawable> drawable, std::optional<NodeId> child) {
    const Node& node = scene_.node(id);
    const std::vector<Drawable> drawables =
        drawable ? std::vector{*drawable} : std::vector<Drawable>{};
    if (node.drawables != drawables) scene_.set_drawables(id, drawables);
    if (!node.children.empty() && node.children[0] != child)
        scene_.remove_child(id, node.children[0]);
    if (node.children.empty() && child) scene_.add_child(id, *child);
}

void Recording::draw(const Matrix4& placement, std::optional<Drawable> drawable,
                     std::optional<NodeId> child) {
    const NodeId id = next_slot().node;
    scene_.set_transform(id, placement);
    fill(id, drawable, child);
    ++next_;
}

void Recording::end_frame() {
    for (std::size_t i = next_; i < slots_.size(); ++i) fill(slots_[i].node, {}, {});
}

void Recording::rewind() {
    next_ = first_animated_;
    earlier_slots_ = slots_.size();
}

}  // namespace rastrum
