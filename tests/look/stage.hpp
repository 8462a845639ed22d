#pragma once

#include <cmath>

#include <rastrum/rastrum.hpp>

#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {

inline Vec3 unit(Vec3 v) { return v * (1 / std::sqrt(dot(v, v))); }

/// From -1 to 1 in x and y, facing +Z.
inline Mesh square() {
    return {.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
            .uvs = {std::vector<Float2>{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
            .indices = {0, 1, 2, 0, 2, 3}};
}

inline void put(Scene& scene, const Mesh& mesh, const Material& material,
                const Matrix4& placement = {}) {
    const NodeId node = scene.add_node({}, placement);
    scene.add_drawable(node, {scene.add_mesh(mesh), scene.add_material(material)});
    scene.add_child(Scene::root(), node);
}

/// The light stands at `position`, and shines at the origin.
inline void put(Scene& scene, const Light& light, Vec3 position) {
    Matrix4 placement = inverse(look_at(position, {}, {0.1, 1, 0.013}));
    placement(3, 3) = 1;
    const NodeId node = scene.add_node({}, placement);
    scene.add_child(Scene::root(), node);
    scene.add_light({node, light});
}

inline Material physical(Color color, const PhysicalMaterial& factors) {
    return {
        .reflectance = Reflectance::metallic_roughness, .base_color = color, .physical = factors};
}

/// Looks down -Z at a square `side` wide.
inline Camera head_on(double side = 2) {
    return {translation({0, 0, -5 * side}), Orthographic{side}};
}

inline LinearImage light_in(const Scene& scene, const Camera& camera, const Look& look,
                            int side = 32) {
    return render_everywhere(scene, camera,
                             {.size = Size{side, side},
                              .background = Rgba8{0, 0, 0},
                              .samples = 1,
                              .color = ColorOutput::linear,
                              .look = look})
        .linear;
}

inline constexpr Color kBlack{0, 0, 0}, kWhite{1, 1, 1};

}  // namespace rastrum::testing
