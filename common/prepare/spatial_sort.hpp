#pragma once

#include <array>
#include <cstdint>

#include <rastrum/buffer.hpp>
#include <rastrum/mesh.hpp>

namespace rastrum {

inline constexpr int kHilbertBits = 10;

/// The place of a cell of a 1024^3 grid along a Hilbert curve.
std::uint32_t hilbert_index(std::array<std::uint32_t, 3> cell);

/// The vertex at a primitive's corner 0, 1 or 2. Lines and points repeat their last one.
inline std::uint32_t vertex_at(const Mesh& mesh, std::size_t primitive, int corner) {
    const int corners = static_cast<int>(mesh.topology);
    const std::size_t index = primitive * corners + (corner < corners ? corner : corners - 1);
    return mesh.indices.empty() ? static_cast<std::uint32_t>(index) : mesh.indices[index];
}

/// The mesh's primitives along a Hilbert curve through their centres, so that neighbours in the
/// list are neighbours in space. Ties keep their order, and threads do not change the result.
Buffer<std::uint32_t> sort_spatially(const Mesh& mesh, const Box& bounds);

}  // namespace rastrum
