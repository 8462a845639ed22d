#include "common/scene/recording.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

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

template <class T>
bool all_are(const std::vector<T>& values, const T& value) {
    return std::ranges::count(values, value) == std::ssize(values);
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
    if (!own) {
        own = scene_.add_mesh(std::move(mesh));
    } else if (!same_but_for_vertices(scene_.mesh(*own), mesh)) {
        scene_.set_mesh(*own, std::move(mesh));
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

void Recording::update(MaterialId id, Material material) {
    if (material != scene_.material(id)) scene_.set_material(id, std::move(material));
}

MaterialId Recording::store(const Finish& finish) {
    if (finish.base && finish == Finish{finish.base}) return *finish.base;
    if (const auto known = materials_.find(finish); known != materials_.end()) {
        // Its base may have changed since an earlier frame.
        if (finish.base && redraws()) update(known->second, material_of(finish));
        return known->second;
    }
    if (!redraws())
        return materials_.emplace(finish, scene_.add_material(material_of(finish))).first->second;

    std::optional<MaterialId>& own = next_slot().own_material;
    if (own) {
        update(*own, material_of(finish));
    } else {
        own = scene_.add_material(material_of(finish));
    }
    return *own;
}

/// Touches the scene's structure only where it differs.
void Recording::fill(NodeId id, std::optional<Drawable> drawable, std::optional<NodeId> child) {
    const Node& node = scene_.node(id);
    const std::span<const Drawable> wanted(drawable ? &*drawable : nullptr, drawable ? 1 : 0);
    if (!std::ranges::equal(node.drawables, wanted))
        scene_.set_drawables(id, {wanted.begin(), wanted.end()});
    if (!node.children.empty() && node.children[0] != child)
        scene_.remove_child(id, node.children[0]);
    if (node.children.empty() && child) scene_.add_child(id, *child);
}

void Recording::place_next_slot(const Matrix4& placement) {
    end_run();
    scene_.set_transform(next_slot().node, placement);
}

void Recording::draw(const Matrix4& placement, NodeId child) {
    place_next_slot(placement);
    fill(next_slot().node, {}, child);
    ++next_;
}

void Recording::draw(const Matrix4& placement, MeshId mesh, const Finish& finish) {
    place_next_slot(placement);
    fill(next_slot().node, Drawable{mesh, store(finish)}, {});
    ++next_;
}

void Recording::draw(const Matrix4& placement, const Mesh& primitives, const Finish& finish) {
    const auto root_children = [&] { return scene_.node(Scene::root()).children.size(); };
    if (!run_ || run_->finish != finish || run_->mesh.topology != primitives.topology ||
        run_->root_children != root_children() ||
        scene_.node(next_slot().node).parent_from_node != placement) {
        place_next_slot(placement);
        run_ = {{.topology = primitives.topology, .order = PrimitiveOrder::given},
                finish,
                root_children()};
    }
    Mesh& mesh = run_->mesh;
    for (const std::uint32_t index : primitives.indices) {
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size() + index));
    }
    mesh.positions.append_range(primitives.positions);
    mesh.normals.append_range(primitives.normals);
    mesh.colors.append_range(primitives.colors);
}

void Recording::end_run() {
    if (!run_) return;
    Run run = *std::exchange(run_, {});
    if (all_are(run.mesh.normals, Float3{})) run.mesh.normals = std::vector<Float3>();
    // One colour goes to the material, so that shapes of different colours share their mesh.
    if (all_are(run.mesh.colors, run.mesh.colors[0]))
        run.finish.tint = std::exchange(run.mesh.colors, {})[0];
    fill(next_slot().node, Drawable{store(std::move(run.mesh)), store(run.finish)}, {});
    ++next_;
}

void Recording::end_frame() {
    end_run();
    for (std::size_t i = next_; i < slots_.size(); ++i) fill(slots_[i].node, {}, {});
}

void Recording::mark() {
    end_run();
    first_animated_ = next_;
}

void Recording::rewind() {
    run_.reset();
    next_ = first_animated_;
    earlier_slots_ = slots_.size();
}

}  // namespace rastrum
