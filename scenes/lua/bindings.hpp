#pragma once

#include "scenes/lua/script.hpp"

/// The `rastrum` table, which mirrors the C++ interface. docs/lua.md describes it.
namespace rastrum::lua {

template <>
inline constexpr const char* kTypeName<Angle> = "rastrum angle";
template <>
inline constexpr const char* kTypeName<Matrix4> = "matrix";
template <>
inline constexpr const char* kTypeName<Color> = "colour";
template <>
inline constexpr const char* kTypeName<MeshId> = "mesh";
template <>
inline constexpr const char* kTypeName<MaterialId> = "material";
template <>
inline constexpr const char* kTypeName<Part> = "node";

void bind_math(Script& script);
void bind_meshes(Script& script);
void bind_materials(Script& script);
void bind_drawing(Script& script);
void bind_scene_graph(Script& script);
/// Comes last, and after it no script can reach outside.
void install_sandbox(Script& script);

/// Refuses a bare number, whose unit would be a guess.
Angle to_angle(const Value& value);
/// A table of the angles x, y and z, and perhaps an order.
Euler to_euler(const Value& value);
/// "#rrggbb", a colour object, or a table of linear r, g, b and perhaps alpha.
Color to_color(const Value& value);
/// A table of x, y and perhaps z.
Vec3 to_point(const Value& value);
/// Such a table, or its numbers one by one.
Vec3 read_point(Call& call);
/// One factor for every axis, or one for each.
Vec3 to_factors(const Value& value);
Vec3 read_factors(Call& call);
/// A material, or a colour that stands for the default material in that colour.
MaterialId to_material(Script& script, const Value& value);

/// A mesh from tables of vertices and of polygons, whose indices count from `first_index`.
Mesh polygon_mesh(const Script& script, const Value& vertices, const Value& faces, int first_index);

}  // namespace rastrum::lua
