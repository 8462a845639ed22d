#include "scenes/lua/gr/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include <rastrum/scene_queries.hpp>
#include <rastrum/shapes.hpp>

#include "common/math/narrow.hpp"
#include "common/scene/traversal.hpp"

namespace rastrum::lua {
namespace {

void append(Mesh& whole, const Mesh& part, const Matrix4& placement) {
    if (part.topology != Topology::triangles) return;
    const auto first = static_cast<std::uint32_t>(whole.positions.size());
    for (std::uint32_t i = 0; i < 3 * part.primitive_count(); ++i) {
        whole.indices.push_back(first + (part.indices.empty() ? i : part.indices[i]));
    }
    for (const Float3& position : part.positions) {
        whole.positions.push_back(to_float3(transform_point(placement, widened(position))));
    }
    whole.normals.append_range(part.normals);
    whole.normals.resize(whole.positions.size());
}

double length(Vec3 v) { return std::hypot(v.x, v.y, v.z); }

/// The middle of a facet lies up to r (pi / n)^2 inside a sphere of n segments. The outline, at the
/// distance of a tangent from the eye, must not show that.
double segments_needed(const Matrix4& world_from_sphere, Vec3 eye, double focal_pixels) {
    constexpr double kUnseenPixels = 0.125;
    double radius = 0;
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        radius = std::max(radius, length(transform_direction(world_from_sphere, axis)));
    }
    const double distance = length(transform_point(world_from_sphere, {}) - eye);
    const double tangent = std::sqrt(std::abs(distance * distance - radius * radius));
    return std::numbers::pi * std::sqrt(radius / tangent * focal_pixels / kUnseenPixels);
}

struct SphereUse {
    int segments;
    int instances = 0;
};

/// Spheres that want more than this between them must hide each other many times over.
constexpr double kSphereTriangleBudget = 1e8;

double triangle_count(const std::map<NodeId, SphereUse>& uses, int most_segments) {
    double count = 0;
    for (const auto& [id, use] : uses)
        count += use.instances * std::pow(std::min(use.segments, most_segments), 2);
    return count;
}

}  // namespace

MeshId GrMeshes::stored(const std::string& key, const std::function<Mesh()>& make) {
    if (const auto found = meshes_.find(key); found != meshes_.end()) return found->second;
    return meshes_.emplace(key, script_.scene.add_mesh(make())).first->second;
}

MeshId GrMeshes::sphere(int segments) {
    return stored(fmt::format("sphere {}", segments), [&] { return shapes::sphere(1, segments); });
}

MeshId GrMeshes::cube() {
    return stored("cube", [] { return shapes::box(); });
}
MeshId GrMeshes::cylinder() {
    return stored("cylinder", [] { return shapes::cylinder(1, 1, 128); });
}

Mesh GrMeshes::read_model(const std::string& file) const {
    // The format ignores materials, so a missing library is not worth a warning.
    Scene model;
    model.add_child(Scene::root(),
                    script_.load_model(file, model, {.threads = script_.options.threads}));
    Mesh whole{.name = file};
    for_each_path(model, [&](NodeId id, const Matrix4& placement) {
        for (const Drawable& drawn : model.node(id).drawables)
            append(whole, model.mesh(drawn.mesh), placement);
    });
    return whole;
}

MeshId GrMeshes::flat_model(const std::string& file) {
    return stored("file " + file, [&] {
        Mesh mesh = read_model(file);
        mesh.normals.clear();
        return mesh;
    });
}

MeshId GrMeshes::puppet_shape(const std::string& shape, SourceLine at) {
    if (shape == "sphere") return sphere();
    const std::string key = "shape " + shape, file = "Assets/" + shape + ".obj";
    if (!meshes_.contains(key) && !script_.files.exists(file)) {
        if (shape == "cube") meshes_.emplace(key, cube());
        if (shape == "suzanne") {
            script_.warn(at.says("suzanne.obj was not found, so a sphere is drawn in its place"));
            meshes_.emplace(key, sphere());
        }
    }
    return stored(key, [&] { return read_model(file); });
}

void GrMeshes::round_spheres(NodeId top, Vec3 eye, double focal_pixels) {
    Scene& scene = script_.scene;
    const auto coarse = meshes_.find(fmt::format("sphere {}", kLeastSegments));
    if (coarse == meshes_.end()) return;
    // Beyond this many placements there are more spheres than pixels.
    std::int64_t visits_left = 1 << 21;
    std::map<NodeId, SphereUse> uses;
    walk_paths(
        scene, [&](NodeId) { return visits_left-- > 0; },
        [&](NodeId id, const Matrix4& placement) {
            const std::vector<Drawable>& drawn = scene.node(id).drawables;
            if (drawn.empty() || drawn[0].mesh != coarse->second) return;
            const double needed = segments_needed(placement, eye, focal_pixels);
            SphereUse& use = uses.try_emplace(id, SphereUse{kLeastSegments}).first->second;
            ++use.instances;
            while (use.segments < needed && use.segments < kMostSegments) use.segments *= 2;
        },
        top);
    int most = kMostSegments;
    while (most > kLeastSegments && triangle_count(uses, most) > kSphereTriangleBudget) most /= 2;
    for (const auto& [id, use] : uses) {
        scene.set_drawables(
            id, {{sphere(std::min(use.segments, most)), scene.node(id).drawables[0].material}});
    }
}

}  // namespace rastrum::lua
