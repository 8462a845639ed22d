#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <Eigen/LU>
#include <fmt/core.h>

#include <rastrum/eigen.hpp>
#include <rastrum/scene_graph.hpp>

#include "common/scene/traversal.hpp"

namespace rastrum {
namespace {

Angle clamped(Angle angle, AngleRange range) { return std::clamp(angle, range.min, range.max); }

/// The nodes from `top` down in drawing order, each once, for as long as `visit` returns true.
/// The cost is that of the subtree, however large the scene is.
void visit_subtree(const Scene& scene, NodeId top, const std::function<bool(NodeId)>& visit) {
    std::unordered_set<NodeId> seen;
    std::vector<NodeId> pending{top};
    while (!pending.empty()) {
        const NodeId id = pending.back();
        pending.pop_back();
        if (!seen.insert(id).second) continue;
        if (!visit(id)) return;
        const std::vector<NodeId>& children = scene.node(id).children;
        pending.insert(pending.end(), children.rbegin(), children.rend());
    }
}

}  // namespace

Matrix4 rotation(const Euler& angles) {
    if (!std::ranges::is_permutation(angles.order, std::string_view("xyz"))) {
        throw InputError(fmt::format("'{}' is not an order of x, y and z", angles.order));
    }
    Matrix4 product;
    for (const char axis : angles.order) {
        if (axis == 'x') product = product * rotation(angles.x, {1, 0, 0});
        if (axis == 'y') product = product * rotation(angles.y, {0, 1, 0});
        if (axis == 'z') product = product * rotation(angles.z, {0, 0, 1});
    }
    return product;
}

/// The scale is the length of each column, with a mirror put in x. Any shear stays in `rotation`.
SceneGraph::Pose SceneGraph::Pose::of(const Matrix4& matrix) {
    Pose pose{.position = transform_point(matrix, {})};
    const double determinant = to_eigen(matrix).topLeftCorner<3, 3>().determinant();
    std::array<double, 3> scale{};
    for (int column = 0; column < 3; ++column) {
        scale[column] = std::hypot(matrix(0, column), matrix(1, column), matrix(2, column));
        if (column == 0 && determinant < 0) scale[column] = -scale[column];
        for (int row = 0; row < 3 && scale[column] != 0; ++row) {
            pose.rotation(row, column) = matrix(row, column) / scale[column];
        }
    }
    pose.scale = {scale[0], scale[1], scale[2]};
    return pose;
}

Matrix4 SceneGraph::Pose::matrix() const {
    Matrix4 placed = translation(position + pivot) * rotation;
    if (joint) {
        placed =
            placed * rastrum::rotation(Euler{clamped(bend[0], joint->x), clamped(bend[1], joint->y),
                                             clamped(bend[2], joint->z)});
    }
    return placed * scaling(scale) * translation(pivot * -1);
}

SceneGraph::Pose SceneGraph::pose(NodeId id) const {
    const auto stored = poses_.find(id);
    const Matrix4& matrix = scene_.node(id).parent_from_node;
    if (stored == poses_.end()) return Pose::of(matrix);
    if (stored->second.matrix() == matrix) return stored->second;
    // Something else, such as an animation, has moved the node since.
    Pose moved = Pose::of(matrix);
    moved.joint = stored->second.joint;
    return moved;
}

void SceneGraph::store(NodeId id, const Pose& changed, const Matrix4& matrix) {
    if (marked_ && !marked_->contains(id)) {
        marked_->emplace(id, Marked{pose(id), scene_.node(id).parent_from_node});
    }
    scene_.set_transform(id, matrix);
    poses_.insert_or_assign(id, changed);
}

template <class Change>
Part SceneGraph::edit(NodeId id, const Change& change) {
    Pose changed = pose(id);
    change(changed);
    store(id, changed, changed.matrix());
    return {*this, id};
}

void SceneGraph::rewind() {
    if (!marked_) return;
    for (const auto& [id, marked] : *marked_) store(id, marked.pose, marked.matrix);
}

Part SceneGraph::part(NodeId id) {
    scene_.node(id);
    return {*this, id};
}

Part SceneGraph::group(std::string name) { return part(scene_.add_node(std::move(name))); }

Part SceneGraph::shape(MeshId mesh, MaterialId material, std::string name) {
    const Part made = group(std::move(name));
    scene_.add_drawable(made.id(), {mesh, material});
    return made;
}

Part SceneGraph::light(const Light& light, std::string name) {
    const Part made = group(std::move(name));
    scene_.add_light({made.id(), light});
    return made;
}

Part SceneGraph::camera(const Lens& lens, const std::string& name) {
    const Part made = group(name);
    scene_.add_camera({name, made.id(), lens});
    return made;
}

void SceneGraph::check_instances(Part top, SourceLine at) const {
    const std::vector<NodeId> order = children_first(scene_, top.id());
    const std::vector<DrawnCounts> counts = subtree_counts(scene_, order);
    for (const NodeId id : order) {
        if (counts[index_of(id)].instances <= kMaxInstances) continue;
        const auto added = latest_add_.find(id);
        throw SourceError(
            added != latest_add_.end() ? added->second : at,
            fmt::format("node '{}' has {} instances, and the limit is {}", scene_.node(id).name,
                        counts[index_of(id)].instances, kMaxInstances));
    }
}

const std::string& Part::name() const { return graph_->scene_.node(id_).name; }
Matrix4 Part::matrix() const { return graph_->scene_.node(id_).parent_from_node; }

Part Part::add(Part child, SourceLine at) const {
    if (child.graph_ != graph_) throw SourceError(at, "the child belongs to another scene graph");
    blaming(at, [&] { graph_->scene_.add_child(id_, child.id_); });
    graph_->latest_add_.insert_or_assign(id_, at);
    return *this;
}

Part Part::remove(Part child, SourceLine at) const {
    if (child.graph_ != graph_) throw SourceError(at, "the child belongs to another scene graph");
    blaming(at, [&] { graph_->scene_.remove_child(id_, child.id_); });
    return *this;
}

Part Part::clone() const {
    Scene& scene = graph_->scene_;
    std::vector<NodeId> originals;
    std::unordered_map<NodeId, NodeId> copy_of;
    visit_subtree(scene, id_, [&](NodeId id) {
        const NodeId copy = scene.add_node(scene.node(id).name, scene.node(id).parent_from_node);
        scene.set_drawables(copy, scene.node(id).drawables);
        if (graph_->poses_.contains(id)) graph_->poses_.emplace(copy, graph_->pose(id));
        originals.push_back(id);
        copy_of.emplace(id, copy);
        return true;
    });
    for (const NodeId id : originals) {
        for (const NodeId child : scene.node(id).children)
            scene.add_child(copy_of.at(id), copy_of.at(child));
    }
    for (NodeLight light : std::vector(scene.lights().begin(), scene.lights().end())) {
        if (copy_of.contains(light.node)) scene.add_light({copy_of.at(light.node), light.light});
    }
    for (const NodeCamera& camera : std::vector(scene.cameras().begin(), scene.cameras().end())) {
        if (copy_of.contains(camera.node))
            scene.add_camera({camera.name, copy_of.at(camera.node), camera.lens});
    }
    return {*graph_, copy_of.at(id_)};
}

std::optional<Part> Part::find(std::string_view name) const {
    std::optional<Part> found;
    visit_subtree(graph_->scene_, id_, [&](NodeId id) {
        if (graph_->scene_.node(id).name == name) found = Part(*graph_, id);
        return !found;
    });
    return found;
}

Part Part::set_position(Vec3 position) const {
    return graph_->edit(id_, [&](auto& pose) { pose.position = position; });
}

Part Part::set_rotation(const Matrix4& turn) const {
    return graph_->edit(id_, [&](auto& pose) { pose.rotation = turn; });
}

Part Part::set_scale(Vec3 factors) const {
    return graph_->edit(id_, [&](auto& pose) { pose.scale = factors; });
}

Part Part::set_pivot(Vec3 pivot) const {
    return graph_->edit(id_, [&](auto& pose) { pose.pivot = pivot; });
}

Part Part::look_at(Vec3 target, Vec3 up, SourceLine at) const {
    return graph_->edit(id_, [&](auto& pose) {
        const Vec3 sight = target - (pose.position + pose.pivot);
        pose.rotation = inverse(blaming(at, [&] { return rastrum::look_at({}, sight, up); }));
    });
}

Part Part::shine_at(Vec3 target, SourceLine at) const {
    // A light has no up, so any direction well away from its axis will do.
    const SceneGraph::Pose pose = graph_->pose(id_);
    const Vec3 axis = target - (pose.position + pose.pivot);
    return look_at(target, std::abs(axis.y) > std::abs(axis.x) ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, at);
}

Part Part::set_matrix(const Matrix4& parent_from_part) const {
    auto pose = SceneGraph::Pose::of(parent_from_part);
    pose.joint = graph_->pose(id_).joint;
    graph_->store(id_, pose, parent_from_part);
    return *this;
}

Part Part::set_joint(const Joint& limits) const {
    for (const AngleRange range : {limits.x, limits.y, limits.z}) {
        if (range.min <= range.max) continue;
        throw InputError(fmt::format("joint '{}' runs from {:g} down to {:g} degrees", name(),
                                     range.min.in_degrees(), range.max.in_degrees()));
    }
    return graph_->edit(id_, [&](auto& pose) { pose.joint = limits; });
}

Part Part::bend(const Euler& angles) const {
    return graph_->edit(id_, [&](auto& pose) {
        if (!pose.joint) throw InputError(fmt::format("node '{}' is not a joint", name()));
        if (angles.order != "xyz") throw InputError("a joint bends in the order xyz");
        pose.bend = {angles.x, angles.y, angles.z};
    });
}

Part Part::set_material(MaterialId material) const {
    Scene& scene = graph_->scene_;
    visit_subtree(scene, id_, [&](NodeId id) {
        std::vector<Drawable> drawables = scene.node(id).drawables;
        for (Drawable& drawable : drawables) drawable.material = material;
        scene.set_drawables(id, std::move(drawables));
        return true;
    });
    return *this;
}

Matrix4 Part::world_matrix() const {
    std::optional<Matrix4> found;
    std::unordered_set<NodeId> seen;
    walk_paths(
        graph_->scene_, [&](NodeId id) { return !found && seen.insert(id).second; },
        [&](NodeId id, const Matrix4& world_from_node) {
            if (id == id_) found = world_from_node;
        });
    if (!found) throw InputError(fmt::format("node '{}' does not hang from the root", name()));
    return *found;
}

}  // namespace rastrum
