#pragma once

#include <rastrum/material.hpp>
#include <rastrum/mesh.hpp>

namespace rastrum {

/// Gives a material the Blinn-Phong highlight that resembles these glTF factors.
void set_highlight(Material& material, double metallic, double roughness);

/// Gives it the highlight of a file's specular colour and Phong exponent.
void set_highlight(Material& material, Color specular, double exponent);

/// A scale and then an offset of coordinates whose v runs up, for a mesh that holds 1 - v.
std::array<float, 6> flipped_uv_transform(Float2 scale, Float2 offset);

/// For a mesh whose file gives it none: two-sided, and white under the mesh's own colours.
Material plain_material(const Mesh& mesh);

}  // namespace rastrum
