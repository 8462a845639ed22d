#include "common/scene/traversal.hpp"

#include <algorithm>
#include <limits>

#include "common/math/affine.hpp"

namespace rastrum {
namespace {

void add_saturating(std::uint64_t& total, std::uint64_t more) {
    if (__builtin_add_overflow(total, more, &total)) {
        total = std::numeric_limits<std::uint64_t>::max();
    }
}

void add(DrawnCounts& total, const DrawnCounts& more) {
    add_saturating(total.instances, more.instances);
    add_saturating(total.triangles, more.triangles);
    add_saturating(total.lines, more.lines);
    add_saturating(total.points, more.points);
}

DrawnCounts counts_of(const Mesh& mesh) {
    const auto count = [&](Topology kind) {
        return mesh.topology == kind ? mesh.primitive_count() : 0;
    };
    return {1, count(Topology::triangles), count(Topology::lines), count(Topology::points)};
}

Box padded(const Box& box, double slack) {
    if (box.empty()) return box;
    const double margin =
        slack * std::max({-box.min.x, -box.min.y, -box.min.z, box.max.x, box.max.y, box.max.z});
    return {box.min - Vec3{margin, margin, margin}, box.max + Vec3{margin, margin, margin}};
}

/// A camera takes its node's position and orientation but, as glTF says, not its scale.
Matrix4 view_from_world_of(const Matrix4& world_from_node) {
    return look_at({}, transform_direction(world_from_node, {0, 0, -1}),
                   transform_direction(world_from_node, {0, 1, 0})) *
           translation(transform_point(world_from_node, {}) * -1);
}

}  // namespace

std::vector<NodeId> children_first(const Scene& scene, NodeId top) {
    struct Visit {
        NodeId node;
        std::size_t next_child;
    };
    std::vector<NodeId> order;
    std::vector<bool> seen(scene.nodes().size());
    std::vector<Visit> path{{top, 0}};
    while (!path.empty()) {
        Visit& visit = path.back();
        const std::vector<NodeId>& children = scene.node(visit.node).children;
        if (visit.next_child == children.size()) {
            order.push_back(visit.node);
            path.pop_back();
        } else if (const NodeId child = children[visit.next_child++]; !seen[index_of(child)]) {
            seen[index_of(child)] = true;
            path.push_back({child, 0});
        }
    }
    return order;
}

std::vector<DrawnCounts> subtree_counts(const Scene& scene, std::span<const NodeId> order) {
    std::vector<DrawnCounts> counts(scene.nodes().size());
    for (const NodeId id : order) {
        const Node& node = scene.node(id);
        DrawnCounts& total = counts[index_of(id)];
        for (const Drawable& drawn : node.drawables) add(total, counts_of(scene.mesh(drawn.mesh)));
        for (const NodeId child : node.children) add(total, counts[index_of(child)]);
    }
    return counts;
}

DrawnCounts count_drawn(const Scene& scene, NodeId top) {
    return subtree_counts(scene, children_first(scene, top))[index_of(top)];
}

Box bounds_under(const Scene& scene, NodeId id, std::span<const Box> bounds, double slack) {
    const Node& node = scene.node(id);
    Box box;
    for (const Drawable& drawn : node.drawables)
        box = inline_merged(box, padded(scene.bounds(drawn.mesh), slack));
    for (const NodeId child : node.children) box = inline_merged(box, bounds[index_of(child)]);
    return transform_box(node.parent_from_node, box);
}

std::vector<Box> subtree_bounds(const Scene& scene, std::span<const NodeId> order) {
    std::vector<Box> bounds(scene.nodes().size());
    for (const NodeId id : order) bounds[index_of(id)] = bounds_under(scene, id, bounds, 0);
    return bounds;
}

Box world_bounds(const Scene& scene) {
    return subtree_bounds(scene, children_first(scene))[index_of(Scene::root())];
}

void walk_paths(const Scene& scene, const std::function<bool(NodeId)>& enter,
                const NodeVisitor& visit, NodeId top) {
    struct Step {
        const Node* node;
        Matrix4 world_from_node;
        std::size_t next_child;
    };
    std::vector<Step> path;
    const auto descend = [&](NodeId id, const Matrix4& world_from_parent) {
        if (!enter(id)) return;
        const Node& node = scene.node(id);
        path.push_back({&node, world_from_parent * node.parent_from_node, 0});
        visit(id, path.back().world_from_node);
    };
    descend(top, {});
    while (!path.empty()) {
        Step& step = path.back();
        if (step.next_child == step.node->children.size()) {
            path.pop_back();
        } else {
            descend(step.node->children[step.next_child++], step.world_from_node);
        }
    }
}

void for_each_path(const Scene& scene, const NodeVisitor& visit) {
    walk_paths(scene, [](NodeId) { return true; }, visit);
}

std::vector<NamedCamera> placed_cameras(const Scene& scene) {
    if (scene.cameras().empty()) return {};
    std::vector<std::optional<Matrix4>> first_placement(scene.nodes().size());
    walk_paths(
        scene, [&](NodeId id) { return !first_placement[index_of(id)]; },
        [&](NodeId id, const Matrix4& placement) { first_placement[index_of(id)] = placement; });
    std::vector<NamedCamera> cameras;
    for (const NodeCamera& camera : scene.cameras()) {
        if (const auto& placement = first_placement[index_of(camera.node)]) {
            cameras.push_back({camera.name, {view_from_world_of(*placement), camera.lens}});
        }
    }
    return cameras;
}

}  // namespace rastrum
