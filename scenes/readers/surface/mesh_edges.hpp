#pragma once

#include <cstdint>
#include <vector>

#include <rastrum/mesh.hpp>

namespace rastrum {

/// An edge between two triangles, as indices of positions. Each wing is a triangle's third corner.
struct Hinge {
    std::uint32_t from, to, wing, other_wing;
};

struct MeshEdges {
    /// Pairs of indices: creases, open borders, and edges of three or more triangles.
    std::vector<std::uint32_t> sharp;
    /// The rest, less those that are flat. Any of them may be part of an outline.
    std::vector<Hinge> smooth;
};

/// Joins a mesh's triangles where their positions are equal, whichever way each is wound.
MeshEdges find_edges(const Mesh& mesh);

}  // namespace rastrum
