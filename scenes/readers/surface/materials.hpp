#pragma once

#include <rastrum/material.hpp>
#include <rastrum/mesh.hpp>

namespace rastrum {

/// Makes a material Blinn-Phong, with the highlight of a file's specular colour and exponent.
void set_highlight(Material& material, Color specular, double exponent);

/// A scale and then an offset of coordinates whose v runs up, for a mesh that holds 1 - v.
std::array<float, 6> flipped_uv_transform(Float2 scale, Float2 offset);

/// For a mesh whose file gives it none: two-sided, and white under the mesh's own colours.
Material plain_material(const Mesh& mesh);

}  // namespace rastrum
