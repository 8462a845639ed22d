#include "bench/suite/hostile.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "bench/suite/parts.hpp"
#include "bench/suite/suite.hpp"
#include "common/math/narrow.hpp"

namespace rastrum::bench {

using std::numbers::pi;

/// Rough, and in the order in which a scanner's voxel grid gives its triangles: slice by slice.
Scene scan(double scale) {
    Random random;
    Mesh mesh = boulder(1e6 * scale);
    for (Float3& position : mesh.positions) {
        for (float& axis : position) axis += static_cast<float>(random.between(-4e-4, 4e-4));
    }
    const std::span triangles(reinterpret_cast<std::array<std::uint32_t, 3>*>(mesh.indices.data()),
                              mesh.primitive_count());
    std::ranges::stable_sort(triangles, {}, [&](const auto& triangle) {
        const Float3& at = mesh.positions[triangle[0]];
        return std::pair(std::floor(at[0] * 200), at[1]);
    });
    return portrait(std::move(mesh), 3.2);
}

Scene shuffled(double scale) {
    Random random;
    Mesh mesh = boulder(1e6 * scale);
    for (std::size_t count = mesh.primitive_count(); count > 1; --count) {
        std::uint32_t* last = &mesh.indices[3 * (count - 1)];
        std::swap_ranges(last, last + 3, &mesh.indices[3 * random.below(count - 1)]);
    }
    return portrait(std::move(mesh), 3.2);
}

/// Needles a pixel or two wide and up to 200 long, at every angle.
Scene slivers(double scale) {
    Random random;
    Mesh mesh;
    for (int index = 0; index < scaled(2e5, scale); ++index) {
        const Vec3 base = random_point(random, 0.8);
        const Vec3 normal = random_point(random, 1);
        for (const Vec3 corner :
             {base, base + random_point(random, 0.004), base + random_point(random, 0.25)}) {
            mesh.positions.push_back(to_float3(corner));
            mesh.normals.push_back(to_float3(normal));
        }
    }
    return portrait(std::move(mesh), 3.6, Sides::both);
}

/// Instances of two triangles.
Scene confetti(double scale) {
    Scene scene;
    Random random;
    const Drawable flake{
        scene.add_mesh(surface(1, 1, [](double u, double v) { return Vec3{u, v, 0} * 0.008; })),
        add_paint(scene, {0.9F, 0.3F, 0.4F}, Sides::both)};
    for (int index = 0; index < scaled(kConfettiInstances, scale); ++index) {
        const Vec3 at = random_point(random, 1), axis = random_point(random, 1);
        place(scene, kRoot, flake,
              translation(at) * rotation(radians(random.between(0, pi)), axis));
    }
    add_view(scene, {2, 1.5, 3.3}, {}, degrees(40));
    return scene;
}

/// Instances of 69,000 triangles, all in view.
Scene crowd(double scale) {
    Scene scene;
    Random random;
    const Drawable rock{scene.add_mesh(boulder(69e3)), add_paint(scene, {0.6F, 0.6F, 0.55F})};
    const int count = scaled(1e4, scale), across = scaled(1, std::sqrt(count));
    for (int index = 0; index < count; ++index) {
        const int row = index / across;
        place(scene, kRoot, rock,
              translation(Vec3{index % across - across / 2.0, 0, row - across / 2.0} * 2.4) *
                  rotation(radians(random.between(0, 2 * pi)), kUp));
    }
    add_view(scene, Vec3{0, 2.2, 2.6} * across, {0, 0, 0.15 * across}, degrees(40));
    return scene;
}

/// Plates, long pipes and many small bolts: huge, thin and tiny triangles side by side.
Scene cad(double scale) {
    Scene scene;
    Random random;
    const Drawable plate{scene.add_mesh(cube()), add_paint(scene, {0.3F, 0.4F, 0.6F})};
    const Drawable pipe{
        scene.add_mesh(lathe(96, 1, [](double v) { return outline(0.04, 1.9 * v - 0.95); })),
        add_paint(scene, {0.8F, 0.5F, 0.2F})};
    const Drawable bolt{
        scene.add_mesh(lathe(24, 20,
                             [](double v) {
                                 return outline(v == 1    ? 0
                                                : v > 0.8 ? 0.03
                                                          : 0.015 + 0.002 * std::cos(20 * pi * v),
                                                0.1 * v);
                             })),
        add_paint(scene, {0.7F, 0.7F, 0.7F})};
    const NodeId module = scene.add_node("module");
    place(scene, module, plate, scaling({1, 0.02, 1}));
    for (int index = 0; index < 24; ++index) {
        const Matrix4 turn = rotation(degrees(15 * index), kUp);
        place(scene, module, bolt, turn * translation({0.9, 0, 0}));
        if (index % 2 != 0) continue;
        place(scene, module, pipe,
              turn * translation({0.3, random.between(0.1, 0.7), 0}) *
                  rotation(degrees(90), {1, 0, 0}));
    }
    const int side = scaled(4, std::cbrt(scale));
    for (int index = 0; index < side * side * side; ++index) {
        const int row = index / side % side, floor = index / (side * side);
        const NodeId copy =
            scene.add_node({}, translation({2.2 * (index % side), 1.1 * floor, 2.2 * row}));
        scene.add_child(copy, module);
        scene.add_child(kRoot, copy);
    }
    add_view(scene, Vec3{2.9, 1.8, 3.5} * side, Vec3{0.9, 0.3, 0.9} * side, degrees(40));
    return scene;
}

}  // namespace rastrum::bench
