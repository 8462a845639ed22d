#pragma once

#include <vector>

#include <rastrum/affine2.hpp>
#include <rastrum/mesh.hpp>

/// Meshes with outward faces, normals and texture coordinates, placed as in three.js: centred on
/// the origin, upright along Y, and flat ones facing +Z. They throw InputError for a size that is
/// not above 0. `segments` go once round, and number from 3 to `kMaxSegments`.
namespace rastrum::shapes {

inline constexpr int kDefaultSegments = 64;
inline constexpr int kMaxSegments = 2048;

Mesh box(Vec3 size = {1, 1, 1});
Mesh sphere(double radius = 1, int segments = kDefaultSegments);
Mesh cylinder(double radius = 1, double height = 1, int segments = kDefaultSegments);
/// The tip is at y = height / 2.
Mesh cone(double radius = 1, double height = 1, int segments = kDefaultSegments);
/// A ring round Z. `radius` reaches the middle of the tube.
Mesh torus(double radius = 1, double tube_radius = 0.25, int segments = kDefaultSegments);

Mesh plane(Vec2 size = {1, 1});
Mesh disc(double radius = 1, int segments = kDefaultSegments);
/// The outline may be concave and run either way, but must not cross itself.
Mesh polygon(const std::vector<Vec2>& outline);
/// That polygon, made solid from z = -depth / 2 to depth / 2.
Mesh prism(const std::vector<Vec2>& outline, double depth = 1);

/// Turns a profile of (radius, y), listed from the bottom up, round Y. A bend of more than
/// 40 degrees stays sharp.
Mesh lathe(const std::vector<Vec2>& profile, int segments = kDefaultSegments);

}  // namespace rastrum::shapes
