#pragma once

#include <array>
#include <span>
#include <vector>

#include <rastrum/mesh.hpp>

#include "scenes/readers/gltf/document.hpp"

namespace rastrum::gltf {

/// Each is empty, or displaces every vertex.
struct MorphTarget {
    std::vector<Float3> positions, normals;
};

/// Four of the joints that move each vertex.
struct Influences {
    std::vector<std::array<std::uint16_t, 4>> joints;
    std::vector<Float4> weights;
};

/// A primitive at rest, with only the vertices that it uses.
struct Geometry {
    Mesh mesh;
    std::vector<MorphTarget> targets;
    std::vector<Influences> influences;
};

/// May run on any thread. A primitive without positions gives an empty mesh.
Geometry read_geometry(const Document& document, const tinygltf::Primitive& primitive,
                       std::span<const int> uv_sets);

}  // namespace rastrum::gltf
