#include "bench/suite/suite.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "bench/suite/parts.hpp"
#include "common/math/narrow.hpp"

namespace rastrum::bench {
namespace {

using std::numbers::pi;

constexpr NodeId kRoot = Scene::root();
constexpr Vec3 kUp{0, 1, 0};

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

/// One mesh of radius about 1, seen from `distance`.
Scene portrait(Mesh mesh, double distance, Sides sides = Sides::front) {
    Scene scene;
    scene.add_drawable(
        kRoot, {scene.add_mesh(std::move(mesh)), add_paint(scene, {0.7F, 0.55F, 0.4F}, sides)});
    add_view(scene, Vec3{0.48, 0.36, 0.8} * distance, {}, degrees(40));
    return scene;
}

Scene dense(double scale) { return portrait(boulder(2e6 * scale), 3.2); }
Scene unique(double scale) { return dense(50 * scale); }
Scene stone(double scale) { return dense(0.035 * scale); }
Scene small(double /*scale*/) { return portrait(cube(), 5.5); }

/// A million triangles inside one tile.
Scene hot_tile(double scale) { return portrait(boulder(1e6 * scale), 28); }

/// Trees of 200 triangles on a square of hills, with the camera above one edge.
Scene forest(double scale) {
    Scene scene;
    Random random;
    Mesh tree = lathe(10, 8, [](double v) {
        return outline(v == 0 ? 0 : (1 - v) * (0.75 + 0.2 * std::cos(8 * pi * v)),
                       0.5 + 2.5 * std::max(v, 0.125));
    });
    append(tree, lathe(10, 2, [](double v) { return outline(0.12, v); }));
    const MeshId mesh = scene.add_mesh(std::move(tree));
    const std::array paints{
        add_paint(scene, {0.1F, 0.35F, 0.08F}), add_paint(scene, {0.2F, 0.4F, 0.05F}),
        add_paint(scene, {0.05F, 0.25F, 0.12F}), add_paint(scene, {0.5F, 0.35F, 0.05F})};
    const int count = scaled(1e5, scale);
    const double reach = std::sqrt(count);
    const auto ground = [](double x, double z) {
        return Vec3{x, 4 * std::sin(x / 23) * std::cos(z / 31), z};
    };
    const Mesh hills = surface(128, 128, [&](double u, double v) {
        return ground((2 * u - 1) * reach, (1 - 2 * v) * reach);
    });
    scene.add_drawable(kRoot, {scene.add_mesh(hills), add_paint(scene, {0.25F, 0.2F, 0.1F})});
    for (int index = 0; index < count; ++index) {
        const Vec3 at = random_point(random, reach);
        const double size = random.between(0.7, 1.4);
        place(scene, kRoot, {mesh, paints[random.below(paints.size())]},
              translation(ground(at.x, at.z)) * rotation(radians(at.y), kUp) *
                  scaling({size, size, size}));
    }
    add_view(scene, {0, 0.16 * reach + 6, 1.05 * reach}, {0, 0, 0.4 * reach}, degrees(50));
    return scene;
}

/// A textured hall of columns and vaults, seen from inside.
Scene interior(double scale) {
    Scene scene;
    Random random;
    const auto add_bricks = [&](Rgba8 tint) {
        return scene.add_material(
            {.base_color = {1, 1, 1},
             .base_color_map = TextureMap{scene.add_texture(brick_texture(tint, random))}});
    };
    const int detail = scaled(8, std::sqrt(scale));
    const auto add_sheet = [&](Rgba8 tint, Float2 tiles,
                               const std::function<Vec3(double, double)>& point) {
        scene.add_drawable(kRoot, {scene.add_mesh(surface(10 * detail, 5 * detail, point, tiles)),
                                   add_bricks(tint)});
    };
    add_sheet({170, 160, 150}, {15, 4}, [](double u, double v) {
        return Vec3{60 * u - 30, 0, 8 - 16 * v};
    });
    add_sheet({200, 120, 90}, {15, 2}, [](double u, double v) {
        return Vec3{60 * u - 30, 7 * v, -8};
    });
    add_sheet({200, 140, 90}, {15, 2}, [](double u, double v) {
        return Vec3{30 - 60 * u, 7 * v, 8};
    });
    add_sheet({140, 150, 200}, {4, 3}, [](double u, double v) {
        return Vec3{30, 13 * v, 16 * u - 8};
    });
    add_sheet({220, 210, 180}, {15, 5}, [](double u, double v) {
        return Vec3{60 * u - 30, 7 + std::sin(pi * v) * (4 + std::abs(std::sin(6 * pi * u))),
                    -8 * std::cos(pi * v)};
    });
    const Mesh column = lathe(
        6 * detail, 6 * detail,
        [](double v) {
            return outline(0.45 + 0.3 * std::pow(2 * v - 1, 8) + 0.02 * std::sin(60 * v), 10 * v);
        },
        {1, 3});
    const Drawable drawn{scene.add_mesh(column), add_bricks({230, 225, 215})};
    for (int index = 0; index < 48; ++index) {
        constexpr std::array kAisles{-6.0, -3.0, 3.0, 6.0};
        const int bay = index / 4;
        place(scene, kRoot, drawn, translation({-27.5 + 5 * bay, 0, kAisles[index % 4]}));
    }
    add_view(scene, {-26, 2, 0.7}, {10, 4, -1}, degrees(60));
    return scene;
}

/// Sheets that each fill the view, in no order.
Scene layers(double scale) {
    Scene scene;
    Random random;
    const MeshId sheet = scene.add_mesh(surface(1, 1, [](double u, double v) {
        return Vec3{8 * u - 4, 6 * v - 3, 0};
    }));
    for (int index = 0; index < scaled(32, scale); ++index) {
        place(scene, kRoot, {sheet, add_paint(scene, random_color(random))},
              translation({0, 0, random.between(-1, 1)}));
    }
    add_view(scene, {0.2, 0.1, 4}, {}, degrees(40));
    return scene;
}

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
    const Drawable flake{scene.add_mesh(surface(1, 1,
                                                [](double u, double v) {
                                                    return Vec3{u, v, 0} * 0.008;
                                                })),
                         add_paint(scene, {0.9F, 0.3F, 0.4F}, Sides::both)};
    for (int index = 0; index < scaled(5e5, scale); ++index) {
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

Scene billion(double scale) { return crowd(1.5 * scale); }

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

/// A textured physical material under the default light.
Scene studio(double scale) {
    Random random;
    Scene scene = portrait(boulder(1e5 * scale), 3.2);
    const TextureMap bricks{scene.add_texture(brick_texture({230, 150, 110}, random))};
    scene.set_material(MaterialId{0},
                       {.reflectance = Reflectance::metallic_roughness,
                        .base_color_map = bricks,
                        .physical = {.metallic = 0.5F, .metallic_roughness_map = bricks}});
    return scene;
}

/// The interior, lit by one lamp among its columns.
Scene shadows(double scale) {
    Scene scene = interior(scale);
    const NodeId lamp = scene.add_node("lamp", translation({-15, 5, 0.5}));
    scene.add_child(kRoot, lamp);
    scene.add_light({lamp, {.kind = LightKind::point}});
    scene.add_light({lamp, {.kind = LightKind::ambient, .color = {0.15F, 0.15F, 0.15F}}});
    return scene;
}

/// Half-transparent stones that pass through each other. OpenGL blends them in the wrong order.
Scene glass(double scale) {
    Scene scene;
    Random random;
    const MeshId mesh = scene.add_mesh(boulder(2000));
    for (int index = 0; index < scaled(50, scale); ++index) {
        Color color = random_color(random);
        color.a = 0.5F;
        place(scene, kRoot,
              {mesh, scene.add_material({.base_color = color, .alpha_mode = AlphaMode::blend})},
              translation(random_point(random, 2.5)));
    }
    add_view(scene, {5, 4, 9}, {}, degrees(40));
    return scene;
}

constexpr std::array<SuiteEntry, 18> kSuite{{{"dense", dense},
                                             {"forest", forest},
                                             {"interior", interior},
                                             {"layers", layers},
                                             {"small", small},
                                             {"scan", scan},
                                             {"shuffled", shuffled},
                                             {"slivers", slivers},
                                             {"confetti", confetti},
                                             {"crowd", crowd},
                                             {"hot-tile", hot_tile},
                                             {"cad", cad},
                                             {"studio", studio, Shading::automatic},
                                             {"shadows", shadows, Shading::automatic},
                                             {"glass", glass},
                                             {"billion", billion, Shading::phong, false},
                                             {"unique", unique, Shading::phong, false},
                                             {"stone", stone, Shading::phong, false}}};

}  // namespace

std::span<const SuiteEntry> suite() { return kSuite; }

const SuiteEntry* find_in_suite(std::string_view name) {
    const auto* const found = std::ranges::find(kSuite, name, &SuiteEntry::name);
    return found == kSuite.end() ? nullptr : found;
}

}  // namespace rastrum::bench
