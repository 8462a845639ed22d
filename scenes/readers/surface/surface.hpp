#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <rastrum/mesh.hpp>

/// Polygons as files give them, with separate indices for each attribute, and their way to a Mesh.
namespace rastrum {

using Indices = std::vector<std::uint32_t>;

/// Of a corner that lacks an attribute which others have.
inline constexpr std::uint32_t kNoIndex = 0xFFFF'FFFF;

/// Smoothing groups that no file numbers. Faces of any other group are smooth with each other.
inline constexpr std::uint32_t kFlat = 0, kSmoothBelowCrease = kNoIndex;

struct VertexPools {
    std::vector<Float3> positions, normals;
    std::vector<Float2> uvs;
    std::vector<Float4> colors;
    /// Whether a pool runs parallel to `positions`, so that corners need no index into it.
    bool normals_per_position = false, uvs_per_position = false, colors_per_position = false;
};

/// Indices into the pools. The arrays after `positions` may stop short: the rest is `kNoIndex`.
struct Corners {
    Indices positions, normals, uvs, colors;
    Indices smoothing_groups;

    /// Sets an index of the corner that was last added to `positions`.
    void set_last(Indices Corners::* attribute, std::uint32_t index) {
        Indices& indices = this->*attribute;
        if (indices.size() + 1 < positions.size()) indices.resize(positions.size() - 1, kNoIndex);
        indices.push_back(index);
    }
};

inline constexpr std::array kCornerAttributes{&Corners::positions, &Corners::normals, &Corners::uvs,
                                              &Corners::colors, &Corners::smoothing_groups};

struct Polygons {
    Corners corners;
    Indices sizes;  ///< Each is at least 3.
};

/// Cuts the polygons of consecutive pieces of a file into one list of triangles.
Corners triangulated(std::vector<Polygons> pieces, std::span<const Float3> positions);

/// One vertex for each different corner of `triangulated`. Triangles whose normals are absent or
/// zero get them from their neighbours: smooth below the crease angle or within a smoothing group.
Mesh build_triangles(const VertexPools& pools, const Corners& corners);

/// Lines or points, with the colours and normals that run parallel to the positions.
Mesh build_strokes(const VertexPools& pools, Topology topology, Indices indices);
Mesh build_point_cloud(VertexPools pools);

/// Consecutive primitives that belong to one part.
struct PartRun {
    std::size_t part = 0, primitives = 0;
};

void extend_runs(std::vector<PartRun>& runs, std::size_t part, std::size_t primitives);

/// A mesh for each part. The runs cover the whole mesh.
std::vector<Mesh> split_mesh(Mesh whole, std::span<const PartRun> runs, std::size_t part_count);

}  // namespace rastrum
