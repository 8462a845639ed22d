#include "scenes/readers/surface/mesh_edges.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Geometry>
#include <tbb/parallel_sort.h>

#include <rastrum/eigen.hpp>

#include "common/math/narrow.hpp"
#include "scenes/readers/surface/normals.hpp"
#include "scenes/readers/surface/weld.hpp"

namespace rastrum {
namespace {

/// One triangle's use of an edge, with `from` below `to`.
struct Side {
    std::uint32_t from, to, wing;
    friend auto operator<=>(const Side&, const Side&) = default;
};

std::vector<Side> sorted_sides(const Mesh& mesh) {
    const Indices welded = first_equal_points<Float3>(mesh.positions);
    const auto vertex = [&](std::size_t corner) {
        return welded[mesh.indices.empty() ? corner : mesh.indices[corner]];
    };
    const auto is_finite = [&](std::uint32_t index) {
        return std::ranges::all_of(mesh.positions[index], [](float x) { return std::isfinite(x); });
    };
    std::vector<Side> sides;
    reserve_large(sides, 3 * mesh.primitive_count());
    for (std::size_t first = 0; first < 3 * mesh.primitive_count(); first += 3) {
        std::array corners{vertex(first), vertex(first + 1), vertex(first + 2)};
        std::ranges::sort(corners);
        const auto [a, b, c] = corners;
        if (a == b || b == c || !std::ranges::all_of(corners, is_finite)) continue;
        sides.insert(sides.end(), {{a, b, c}, {a, c, b}, {b, c, a}});
    }
    tbb::parallel_sort(sides);
    // A face that is stored twice, once for each side, is one face.
    sides.erase(std::unique(sides.begin(), sides.end()), sides.end());
    return sides;
}

/// Of the angle between the two faces' normals. 1 where either has no area.
double bend_cosine(const Mesh& mesh, const Hinge& hinge) {
    const auto offset = [&](std::uint32_t index) {
        return to_eigen(widened(mesh.positions[index]) - widened(mesh.positions[hinge.from]));
    };
    const Eigen::Vector3d normal = offset(hinge.to).cross(offset(hinge.wing));
    const Eigen::Vector3d other_normal = offset(hinge.other_wing).cross(offset(hinge.to));
    const double lengths = normal.norm() * other_normal.norm();
    return lengths > 0 ? normal.dot(other_normal) / lengths : 1;
}

}  // namespace

MeshEdges find_edges(const Mesh& mesh) {
    if (mesh.topology != Topology::triangles) return {};
    const std::vector<Side> sides = sorted_sides(mesh);
    MeshEdges edges;
    for (auto first = sides.begin(); first != sides.end();) {
        const auto last = std::find_if(first, sides.end(), [&](const Side& side) {
            return side.from != first->from || side.to != first->to;
        });
        const Hinge hinge{first->from, first->to, first->wing, last[-1].wing};
        const double cosine = last - first == 2 ? bend_cosine(mesh, hinge) : -1;
        if (cosine <= kCosCrease) {
            edges.sharp.insert(edges.sharp.end(), {hinge.from, hinge.to});
        } else if (cosine < 1) {
            edges.smooth.push_back(hinge);
        }
        first = last;
    }
    return edges;
}

}  // namespace rastrum
