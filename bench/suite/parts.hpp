#pragma once

#include <functional>
#include <random>

#include <rastrum/scene.hpp>

/// What the suite's scenes are made of.
namespace rastrum::bench {

inline constexpr NodeId kRoot = Scene::root();
inline constexpr Vec3 kUp{0, 1, 0};

/// The same numbers with every standard library, which its distributions do not promise.
class Random {
public:
    double between(double low, double high) { return low + (high - low) * (engine_() * 0x1p-32); }
    std::size_t below(std::size_t count) { return engine_() % count; }

private:
    std::mt19937 engine_{2027};
};

Color random_color(Random& random);
Vec3 random_point(Random& random, double reach);
/// At least 1.
int scaled(double count, double scale);
Float2 outline(double radius, double height);

/// A grid of 2 * columns * rows triangles over a function of u and v from 0 to 1, row by row. Its
/// front is the side from which u runs right and v up. Textures repeat `tiles` times.
Mesh surface(int columns, int rows, const std::function<Vec3(double u, double v)>& point,
             Float2 tiles = {1, 1});

/// The outline (radius, height) at v, turned round the y axis.
Mesh lathe(int segments, int rings, const std::function<Float2(double v)>& profile,
           Float2 tiles = {1, 1});

/// A lumpy ball of radius about 1.
Mesh boulder(double triangles);

/// From -1 to 1, with flat faces.
Mesh cube();

void append(Mesh& mesh, const Mesh& more, const Matrix4& placement = {});

Texture brick_texture(Rgba8 tint, Random& random);

MaterialId add_paint(Scene& scene, Color color, Sides sides = Sides::front);
void place(Scene& scene, NodeId parent, Drawable drawable, const Matrix4& placement = {});
void add_view(Scene& scene, Vec3 eye, Vec3 target, Angle fov_y);

/// One mesh of radius about 1, seen from `distance`.
Scene portrait(Mesh mesh, double distance, Sides sides = Sides::front);

}  // namespace rastrum::bench
