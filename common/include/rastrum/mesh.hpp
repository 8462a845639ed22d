#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <rastrum/math.hpp>

namespace rastrum {

/// The value is the number of indices that one primitive takes.
enum class Topology : std::uint8_t { points = 1, lines = 2, triangles = 3 };

/// Of two primitives at the same depth, the later one is seen.
enum class PrimitiveOrder : std::uint8_t {
    any,    ///< May be sorted for speed, alike on every backend. A flat mesh never is.
    given,  ///< Drawn in the order of `indices`.
};

/// Every attribute but `positions` is either empty or as long as `positions`.
struct Mesh {
    std::string name;
    Topology topology = Topology::triangles;
    PrimitiveOrder order = PrimitiveOrder::any;
    std::vector<Float3> positions;
    /// Where they are absent or zero, triangles are flat shaded, and lines and points are unlit.
    std::vector<Float3> normals;
    /// As in glTF: the direction of growing u, and in w the sign of the bitangent. Where they are
    /// absent, a normal map takes its frame from each triangle's texture coordinates.
    std::vector<Float4> tangents;
    /// Two sets of texture coordinates. (0, 0) is the image's top-left corner.
    std::array<std::vector<Float2>, 2> uvs;
    /// Linear, with straight alpha. They multiply the material's base colour.
    std::vector<Float4> colors;
    /// Front faces are counter-clockwise. Empty means the vertices in their order.
    std::vector<std::uint32_t> indices;

    std::size_t primitive_count() const {
        return (indices.empty() ? positions.size() : indices.size()) /
               static_cast<std::size_t>(topology);
    }
};

}  // namespace rastrum
