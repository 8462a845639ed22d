#include "tests/support/loading.hpp"

#include <cmath>

#include <rastrum/error.hpp>
#include <rastrum/scene_queries.hpp>

namespace rastrum::testing {

std::vector<Corner> drawn_corners(const Scene& scene) {
    std::vector<Corner> corners;
    for_each_path(scene, [&](NodeId id, const Matrix4& world_from_node) {
        for (const Drawable& drawn : scene.node(id).drawables) {
            const Mesh& mesh = scene.mesh(drawn.mesh);
            const std::size_t count =
                mesh.indices.empty() ? mesh.positions.size() : mesh.indices.size();
            for (std::size_t i = 0; i < count; ++i) {
                const std::size_t vertex = mesh.indices.empty() ? i : mesh.indices[i];
                const auto [x, y, z] = mesh.positions[vertex];
                Corner& corner =
                    corners.emplace_back(Corner{transform_point(world_from_node, {x, y, z})});
                if (!mesh.normals.empty()) corner.normal = mesh.normals[vertex];
                if (!mesh.uvs[0].empty()) corner.uv = mesh.uvs[0][vertex];
                if (!mesh.colors.empty()) corner.color = mesh.colors[vertex];
            }
        }
    });
    return corners;
}

std::vector<Vec3> drawn_positions(const Scene& scene) {
    std::vector<Vec3> positions;
    for (const Corner& corner : drawn_corners(scene)) positions.push_back(corner.position);
    return positions;
}

double surface_area(const Scene& scene) {
    const std::vector<Vec3> p = drawn_positions(scene);
    double area = 0;
    for (std::size_t i = 0; i + 2 < p.size(); i += 3) {
        const Vec3 a = p[i + 1] - p[i], b = p[i + 2] - p[i];
        area += std::hypot(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x) / 2;
    }
    return area;
}

bool near(Vec3 a, Vec3 b, double tolerance) {
    return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z) <= tolerance;
}

Scene load_strictly(const std::filesystem::path& path, LoadOptions options) {
    options.strict = true;
    return load(path, options);
}

std::string warnings_of(const std::filesystem::path& path) {
    std::string lines;
    load(path, {.on_warning = [&](const std::string& message) { lines += message + "\n"; }});
    return lines;
}

std::string input_error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

std::string load_error_of(const std::filesystem::path& path) {
    return input_error_of([&] { load(path); });
}

}  // namespace rastrum::testing
