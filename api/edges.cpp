#include <algorithm>
#include <cmath>

#include <rastrum/edges.hpp>

#include "common/math/narrow.hpp"
#include "common/scene/traversal.hpp"
#include "common/support/parallel.hpp"
#include "scenes/readers/surface/mesh_edges.hpp"

namespace rastrum {
namespace {

/// Outlines cost a test of every smooth edge of every instance. These keep that to seconds.
constexpr std::uint64_t kMostOutlinedInstances = 1 << 20, kMostOutlinedTriangles = 1 << 26;

constexpr Color kInk{0.01F, 0.01F, 0.012F};
/// Lines keep their weight as the image grows.
constexpr float kRowsPerPixelOfWidth = 600;
/// In line widths. A face that slopes away at 76 degrees gains this much depth in half a width.
constexpr double kLift = 2;

/// What a lens shows from top to bottom: at a distance of 1, unless its rays are parallel.
struct Sight {
    double height;
    bool is_parallel;
};

Sight sight_of(const Lens& lens, Size size) {
    if (const auto* perspective = std::get_if<Perspective>(&lens)) {
        return {2 * std::tan(perspective->fov_y.in_radians() / 2), false};
    }
    if (const auto* box = std::get_if<Orthographic>(&lens)) {
        return {box->height_at(size.aspect()), true};
    }
    const Matrix4& matrix = std::get<ProjectionMatrix>(lens).clip_from_view;
    return {2 / std::hypot(matrix(1, 0), matrix(1, 1)), matrix(3, 2) == 0};
}

/// Slides view space along the rays toward the eye, which changes depth and no pixel.
Matrix4 lift_of(Sight sight, double share_of_height) {
    const double distance = sight.height * share_of_height;
    if (sight.is_parallel) return translation({0, 0, distance});
    return scaling(Vec3{1, 1, 1} * (1 / (1 + distance)));
}

/// Indexed by mesh. Those that are not drawn have none.
std::vector<MeshEdges> edges_of_meshes(const Scene& scene, std::span<const NodeId> nodes) {
    std::vector<bool> is_drawn(scene.mesh_count());
    for (const NodeId id : nodes) {
        for (const Drawable& drawn : scene.node(id).drawables)
            is_drawn[index_of(drawn.mesh)] = true;
    }
    std::vector<MeshEdges> edges(scene.mesh_count());
    parallel_each(edges.size(), 1, [&](std::size_t index) {
        if (is_drawn[index]) edges[index] = find_edges(scene.mesh(static_cast<MeshId>(index)));
    });
    return edges;
}

/// An outline runs where both faces lie on one side of the plane through their edge and the eye.
void append_outline(std::span<const Float3> positions, std::span<const Hinge> hinges,
                    const Matrix4& view_from_object, Sight sight, std::vector<Float3>& ends) {
    std::vector<Vec3> in_view;
    in_view.reserve(positions.size());
    for (const Float3& at : positions)
        in_view.push_back(transform_point(view_from_object, widened(at)));
    for (const Hinge& hinge : hinges) {
        const Vec3 from = in_view[hinge.from], to = in_view[hinge.to];
        const Vec3 ray = sight.is_parallel ? Vec3{0, 0, 1} : from;
        const Vec3 across = cross(to - from, ray);
        const auto side = [&](std::uint32_t wing) { return dot(across, in_view[wing] - from); };
        if (side(hinge.wing) * side(hinge.other_wing) >= 0) {
            ends.insert(ends.end(), {to_float3(from), to_float3(to)});
        }
    }
}

/// In view space, where floats are as precise as the picture needs.
Mesh outlines_of(const Scene& scene, std::span<const NodeId> nodes,
                 std::span<const MeshEdges> edges, const Matrix4& view_from_world, Sight sight) {
    Mesh lines{.name = "outlines", .topology = Topology::lines};
    const std::vector<DrawnCounts> below = subtree_counts(scene, nodes);
    const DrawnCounts& counts = below[index_of(Scene::root())];
    if (counts.instances > kMostOutlinedInstances || counts.triangles > kMostOutlinedTriangles) {
        return lines;
    }

    walk_paths(
        scene, [&](NodeId id) { return below[index_of(id)].triangles > 0; },
        [&](NodeId id, const Matrix4& world_from_node) {
            for (const Drawable& drawn : scene.node(id).drawables) {
                const std::vector<Hinge>& hinges = edges[index_of(drawn.mesh)].smooth;
                if (hinges.empty()) continue;
                append_outline(scene.mesh(drawn.mesh).positions, hinges,
                               view_from_world * world_from_node, sight, lines.positions);
            }
        });
    return lines;
}

/// Indexed by the mesh that they lie on.
std::vector<std::optional<MeshId>> add_crease_meshes(Scene& scene,
                                                     std::span<const MeshEdges> edges) {
    std::vector<std::optional<MeshId>> creases(edges.size());
    for (std::size_t index = 0; index < edges.size(); ++index) {
        if (edges[index].sharp.empty()) continue;
        const Mesh& surface = scene.mesh(static_cast<MeshId>(index));
        Mesh lines{.name = "creases", .topology = Topology::lines};
        for (const std::uint32_t end : edges[index].sharp)
            lines.positions.push_back(surface.positions[end]);
        creases[index] = scene.add_mesh(std::move(lines));
    }
    return creases;
}

/// Copies the hierarchy with creases for meshes, so that what the scene shares stays shared.
/// `nodes` is `children_first`. Returns the copy of the root.
NodeId add_crease_nodes(Scene& scene, std::span<const NodeId> nodes,
                        std::span<const std::optional<MeshId>> creases, MaterialId ink) {
    std::vector<NodeId> copies(scene.nodes().size());
    for (const NodeId id : nodes) {
        const Node original = scene.node(id);  // Adding a node moves the others.
        const NodeId copy = copies[index_of(id)] = scene.add_node({}, original.parent_from_node);
        for (const Drawable& drawn : original.drawables) {
            if (const auto& lines = creases[index_of(drawn.mesh)])
                scene.add_drawable(copy, {*lines, ink});
        }
        for (const NodeId child : original.children) scene.add_child(copy, copies[index_of(child)]);
    }
    return copies[index_of(Scene::root())];
}

}  // namespace

void add_edges(Scene& scene, const Camera& camera, Size size) {
    const Sight sight = sight_of(camera.lens, size);
    const float width = std::max(1.0F, static_cast<float>(size.height) / kRowsPerPixelOfWidth);
    const Matrix4 root_from_view =
        inverse(camera.view_from_world * scene.node(Scene::root()).parent_from_node) *
        lift_of(sight, kLift * width / size.height);

    const std::vector<NodeId> nodes = children_first(scene);
    const std::vector<MeshEdges> edges = edges_of_meshes(scene, nodes);
    Mesh outlines = outlines_of(scene, nodes, edges, camera.view_from_world, sight);

    const NodeId view = scene.add_node("edges", root_from_view);
    const MaterialId ink = scene.add_material({.name = "edges",
                                               .reflectance = Reflectance::unlit,
                                               .base_color = kInk,
                                               .line_width = width});
    if (!outlines.positions.empty())
        scene.add_drawable(view, {scene.add_mesh(std::move(outlines)), ink});
    const NodeId world = scene.add_node("creases", camera.view_from_world);
    scene.add_child(world, add_crease_nodes(scene, nodes, add_crease_meshes(scene, edges), ink));
    scene.add_child(view, world);
    scene.add_child(Scene::root(), view);
}

}  // namespace rastrum
