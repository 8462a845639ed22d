#include <rastrum/intrinsics.hpp>

#include "tests/properties/harness.hpp"

namespace rastrum::testing {
namespace {

using oracle::Face;
using oracle::Vector;

constexpr Size kSize{96, 64};
constexpr int kFacesInAnInstance = 5;

/// Triangles at every slope, over a floor that runs from behind the eye to the horizon. Their
/// attribute is a normal that leans away from the face's.
std::vector<Face> random_faces(unsigned seed) {
    Random random(seed);
    const auto point = [&](double reach) {
        return Vector{random.real(-reach, reach), random.real(-reach, reach),
                      random.real(-reach, reach)};
    };
    std::vector<Face> faces{{{{{-500, -2, 500}, {500, -2, 500}, {0, -2, -900}}}}};
    while (faces.size() < 6 * kFacesInAnInstance) faces.push_back({{point(2), point(2), point(2)}});
    for (auto& [at, normals] : faces) {
        for (Vector& normal : normals)
            normal = unit(unit(cross(at[1] - at[0], at[2] - at[0])) + point(0.3));
    }
    return faces;
}

Scene scene_with_normals(const std::vector<Face>& faces) {
    Scene scene;
    for (auto first = faces.begin(); first != faces.end(); first += kFacesInAnInstance) {
        const std::vector<Face> part(first, first + kFacesInAnInstance);
        Mesh mesh = mesh_of(part);
        for (const Face& face : part) {
            for (const auto& [x, y, z] : face.attributes)
                mesh.normals.push_back(
                    {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
        }
        add(scene, mesh, first == faces.begin() + kFacesInAnInstance ? blended() : opaque());
    }
    return scene;
}

/// Compares each pixel with its ray, which `ray_at` gives for a column and a row. Snapping moves an
/// edge by up to 1/512 pixel, so a few pixels may show the face on its other side.
void require_rays(unsigned seed, const Camera& camera, const auto& ray_at) {
    const std::vector<Face> faces = random_faces(seed);
    const Surfaces seen =
        render_everywhere(
            scene_with_normals(faces), camera,
            {.size = kSize, .surfaces = SurfaceOutput::pixel_centers, .normals = true})
            .surfaces;
    int hits = 0, other_faces = 0;
    double depth_error = 0, normal_error = 0;
    for (int index = 0; index < kSize.width * kSize.height; ++index) {
        const oracle::Ray ray = ray_at(index % kSize.width, index / kSize.width);
        const auto hit = oracle::cast(ray, faces);
        const auto [x, y, z] = seen.normal[index];
        if (!hit) {
            other_faces += seen.instance[index] != 0 || seen.depth[index] != 0 || x != 0;
        } else if ((seen.instance[index] - 1) * kFacesInAnInstance + seen.primitive[index] !=
                   hit->face) {
            ++other_faces;
        } else {
            ++hits;
            const auto& at = faces[hit->face].positions;
            const double side =
                dot(cross(at[1] - at[0], at[2] - at[0]), ray.direction) < 0 ? 1 : -1;
            const Vector miss = Vector{x, y, z} - unit(hit->attribute) * side;
            normal_error = std::max(normal_error, std::sqrt(dot(miss, miss)));
            depth_error = std::max(depth_error, std::abs(seen.depth[index] / hit->depth - 1));
        }
    }
    CAPTURE(seed);
    CHECK(hits > 2000);
    CHECK(other_faces <= hits / 200);
    CHECK(depth_error < 3e-5);
    CHECK(normal_error < 1e-4);
}

TEST_CASE("depth, normals and ids are those of the ray through a pixel's centre", "[dataset]") {
    const unsigned seed = GENERATE(range(0U, 4U));
    const double fov = GENERATE(0, 50);
    const oracle::Viewer viewer{{3, 2, 6},    {0, 0.1, 0}, {0, 1, 0}, kSize.width,
                                kSize.height, fov,         5};
    require_rays(seed, camera_of(viewer),
                 [&](int column, int row) { return viewer.ray_through(column + 0.5, row + 0.5); });
}

TEST_CASE("a pixel shows the ray that OpenCV's intrinsics and extrinsics give it", "[dataset]") {
    const Intrinsics k{70, 55, 40.25, 20.5};
    const Vector eye{1, 1, 6}, forward = unit(eye * -1), right = unit(cross(forward, {0.2, 1, 0})),
                               down = cross(forward, right);
    Matrix4 extrinsics;
    for (int row = 0; const Vector axis : {right, down, forward}) {
        for (int column = 0; const double value : {axis.x, axis.y, axis.z, -dot(axis, eye)})
            extrinsics(row, column++) = value;
        ++row;
    }
    require_rays(7, {view_from_extrinsics(extrinsics), lens_from_intrinsics(k, kSize)},
                 [&](int column, int row) {
                     return oracle::Ray{eye, forward + right * ((column - k.cx) / k.fx) +
                                                 down * ((row - k.cy) / k.fy)};
                 });
}

TEST_CASE("normals follow a mirror and an uneven scale, and a bare line faces the eye",
          "[dataset]") {
    Scene scene;
    const NodeId node = scene.add_node({}, scaling({-2, 1, 1}));
    scene.add_child(Scene::root(), node);
    add(scene, {.positions = {{-1, -2, 1}, {1, -2, -1}, {0, 2, 0}}}, opaque(), node);
    add(scene, {.topology = Topology::lines, .positions = {{-9, 1, 2}, {9, 1, 2}}}, opaque());
    const Surfaces seen =
        render_everywhere(
            scene, {translation({0, 0, -5}), Orthographic{3}},
            {.size = Size{3, 3}, .surfaces = SurfaceOutput::pixel_centers, .normals = true})
            .surfaces;
    CHECK(seen.normal[4][0] == Approx(-1 / std::sqrt(5)));
    CHECK(seen.normal[4][2] == Approx(2 / std::sqrt(5)));
    CHECK(seen.normal[1] == Float3{0, 0, 1});
    CHECK(seen.depth[1] == Approx(3));
}

}  // namespace
}  // namespace rastrum::testing
