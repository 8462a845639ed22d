#include "bench/suite/suite.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "bench/suite/hostile.hpp"
#include "bench/suite/parts.hpp"

namespace rastrum::bench {
namespace {

using std::numbers::pi;

Scene dense(double scale) { return portrait(boulder(kDenseTriangles * scale), 3.2); }
Scene unique(double scale) { return dense(50 * scale); }
Scene billion(double scale) { return crowd(1.5 * scale); }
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
    add_sheet({170, 160, 150}, {15, 4},
              [](double u, double v) { return Vec3{60 * u - 30, 0, 8 - 16 * v}; });
    add_sheet({200, 120, 90}, {15, 2},
              [](double u, double v) { return Vec3{60 * u - 30, 7 * v, -8}; });
    add_sheet({200, 140, 90}, {15, 2},
              [](double u, double v) { return Vec3{30 - 60 * u, 7 * v, 8}; });
    add_sheet({140, 150, 200}, {4, 3},
              [](double u, double v) { return Vec3{30, 13 * v, 16 * u - 8}; });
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
    const MeshId sheet = scene.add_mesh(
        surface(1, 1, [](double u, double v) { return Vec3{8 * u - 4, 6 * v - 3, 0}; }));
    for (int index = 0; index < scaled(32, scale); ++index) {
        place(scene, kRoot, {sheet, add_paint(scene, random_color(random))},
              translation({0, 0, random.between(-1, 1)}));
    }
    add_view(scene, {0.2, 0.1, 4}, {}, degrees(40));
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
