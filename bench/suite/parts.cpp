#include "bench/suite/parts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <Eigen/Geometry>
#include <tbb/parallel_for.h>

#include <rastrum/eigen.hpp>

#include "common/math/narrow.hpp"

namespace rastrum::bench {
namespace {

using std::numbers::pi;

}  // namespace

Mesh surface(int columns, int rows, const std::function<Vec3(double, double)>& point,
             Float2 tiles) {
    const std::size_t pitch = columns + 1, count = pitch * (rows + 1);
    Mesh mesh{.positions = std::vector<Float3>(count),
              .normals = std::vector<Float3>(count),
              .uvs = {std::vector<Float2>(count)},
              .indices = std::vector<std::uint32_t>(std::size_t{6} * columns * rows)};
    tbb::parallel_for(0, rows + 1, [&](int row) {
        for (int column = 0; column <= columns; ++column) {
            // Normals come from differences, taken just inside the patch so that poles have one.
            constexpr double kStep = 1e-6;
            const double u = 1.0 * column / columns, v = 1.0 * row / rows;
            const double inner_v = std::clamp(v, kStep, 1 - 2 * kStep);
            const Vec3 base = point(u, inner_v);
            const Eigen::Vector3d normal = to_eigen(point(u + kStep, inner_v) - base)
                                               .cross(to_eigen(point(u, inner_v + kStep) - base));
            const auto here = static_cast<std::uint32_t>(row * pitch + column);
            mesh.positions[here] = to_float3(v == inner_v ? base : point(u, v));
            mesh.normals[here] = to_float3(to_vec3(normal.normalized()));
            mesh.uvs[0][here] = {static_cast<float>(u * tiles[0]),
                                 static_cast<float>(v * tiles[1])};
            if (row == rows || column == columns) continue;
            const auto above = static_cast<std::uint32_t>(here + pitch);
            std::ranges::copy(
                std::array{here, here + 1, above + 1, here, above + 1, above},
                &mesh.indices[6 * (static_cast<std::size_t>(row) * columns + column)]);
        }
    });
    return mesh;
}

Mesh lathe(int segments, int rings, const std::function<Float2(double)>& profile, Float2 tiles) {
    // The profile is joined by straight lines, which keeps the differences of `surface` in double.
    return surface(
        segments, rings,
        [&](double u, double v) {
            const double ring = std::min(std::floor(v * rings), rings - 1.0),
                         along = v * rings - ring;
            const Float2 from = profile(ring / rings), to = profile((ring + 1) / rings);
            const double radius = std::lerp(from[0], to[0], along);
            return Vec3{radius * std::sin(2 * pi * u), std::lerp(from[1], to[1], along),
                        radius * std::cos(2 * pi * u)};
        },
        tiles);
}

Mesh boulder(double triangles) {
    const int rows = std::max(2, static_cast<int>(std::lround(std::sqrt(triangles / 4))));
    return surface(2 * rows, rows, [](double u, double v) {
        const Vec3 p{std::sin(pi * v) * std::sin(2 * pi * u), -std::cos(pi * v),
                     std::sin(pi * v) * std::cos(2 * pi * u)};
        return p * (1 + 0.1 * std::sin(7 * p.x + 3 * p.y) * std::sin(5 * p.z - 4 * p.y) +
                    0.012 * std::sin(41 * p.x + 29 * p.z) * std::sin(47 * p.y));
    });
}

Mesh cube() {
    const Mesh face =
        surface(1, 1, [](double u, double v) { return Vec3{2 * u - 1, 2 * v - 1, 1}; });
    Mesh mesh;
    for (const int turn : {0, 90, 180, 270}) append(mesh, face, rotation(degrees(turn), {0, 1, 0}));
    for (const int turn : {90, 270}) append(mesh, face, rotation(degrees(turn), {1, 0, 0}));
    return mesh;
}

void append(Mesh& mesh, const Mesh& more, const Matrix4& placement) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const Float3& position : more.positions) {
        mesh.positions.push_back(to_float3(transform_point(placement, widened(position))));
    }
    for (const Float3& normal : more.normals) {
        mesh.normals.push_back(to_float3(transform_direction(placement, widened(normal))));
    }
    mesh.uvs[0].insert(mesh.uvs[0].end(), more.uvs[0].begin(), more.uvs[0].end());
    for (const std::uint32_t index : more.indices) mesh.indices.push_back(first + index);
}

Texture brick_texture(Rgba8 tint, Random& random) {
    constexpr int kSide = 1024, kCourse = 64, kMortar = 5;
    const Image image{{kSide, kSide}, Buffer<Rgba8>(std::size_t{kSide} * kSide)};
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column) {
            const int along = column + row / kCourse % 2 * kCourse;
            const bool joint = row % kCourse < kMortar || along % (2 * kCourse) < kMortar;
            const double shade = (joint ? 0.5 : 0.9) + random.between(-0.1, 0.1);
            const auto shaded = [&](std::uint8_t code) {
                return static_cast<std::uint8_t>(code * shade);
            };
            image.at(column, row) = {shaded(tint.r), shaded(tint.g), shaded(tint.b)};
        }
    }
    return make_texture(image, "bricks");
}

MaterialId add_paint(Scene& scene, Color color, Sides sides) {
    return scene.add_material({.base_color = color, .sides = sides});
}

void place(Scene& scene, NodeId parent, Drawable drawable, const Matrix4& placement) {
    const NodeId node = scene.add_node({}, placement);
    scene.add_drawable(node, drawable);
    scene.add_child(parent, node);
}

void add_view(Scene& scene, Vec3 eye, Vec3 target, Angle fov_y) {
    const NodeId node = scene.add_node("camera", inverse(look_at(eye, target, {0, 1, 0})));
    scene.add_child(Scene::root(), node);
    scene.add_camera({"camera", node, Perspective{fov_y}});
    scene.presentation.size = Size{1920, 1080};
}

int scaled(double count, double scale) {
    return std::max(1, static_cast<int>(std::lround(count * scale)));
}

Float2 outline(double radius, double height) {
    return {static_cast<float>(radius), static_cast<float>(height)};
}

Color random_color(Random& random) {
    const auto channel = [&] { return static_cast<float>(random.between(0.1, 0.9)); };
    return {channel(), channel(), channel()};
}

Vec3 random_point(Random& random, double reach) {
    return {random.between(-reach, reach), random.between(-reach, reach),
            random.between(-reach, reach)};
}

Scene portrait(Mesh mesh, double distance, Sides sides) {
    Scene scene;
    scene.add_drawable(
        kRoot, {scene.add_mesh(std::move(mesh)), add_paint(scene, {0.7F, 0.55F, 0.4F}, sides)});
    add_view(scene, Vec3{0.48, 0.36, 0.8} * distance, {}, degrees(40));
    return scene;
}

}  // namespace rastrum::bench
