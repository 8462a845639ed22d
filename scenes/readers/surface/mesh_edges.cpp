#include "scenes/readers/surface/mesh_edges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/math/narrow.hpp"
#include "common/support/parallel.hpp"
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
    const auto for_each_side = [&](const auto& visit) {
        for (std::size_t first = 0; first < 3 * mesh.primitive_count(); first += 3) {
            std::array corners{vertex(first), vertex(first + 1), vertex(first + 2)};
            std::ranges::sort(corners);
            const auto [a, b, c] = corners;
            if (a == b || b == c || !std::ranges::all_of(corners, is_finite)) continue;
            for (const Side side : {Side{a, b, c}, Side{a, c, b}, Side{b, c, a}}) visit(side);
        }
    };
    // A counting sort by `from` leaves a few sides at each vertex to be sorted.
    std::vector<std::size_t> starts(mesh.positions.size() + 1);
    for_each_side([&](Side side) { ++starts[side.from]; });
    std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
    std::vector<Side> sides = large_array<Side>(starts.back());
    for_each_side([&](Side side) { sides[--starts[side.from]] = side; });
    constexpr std::size_t kGrain = 4096;
    parallel_each(mesh.positions.size(), kGrain, [&](std::size_t from) {
        std::sort(sides.data() + starts[from], sides.data() + starts[from + 1]);
    });
    // A face that is stored twice, once for each side, is one face.
    sides.erase(std::unique(sides.begin(), sides.end()), sides.end());
    return sides;
}

/// Of the angle between the two faces' normals. 1 where either has no area.
double bend_cosine(const Mesh& mesh, const Hinge& hinge) {
    const auto offset = [&](std::uint32_t index) {
        return widened(mesh.positions[index]) - widened(mesh.positions[hinge.from]);
    };
    const Vec3 normal = cross(offset(hinge.to), offset(hinge.wing));
    const Vec3 other_normal = cross(offset(hinge.other_wing), offset(hinge.to));
    const double lengths =
        std::sqrt(dot(normal, normal)) * std::sqrt(dot(other_normal, other_normal));
    return lengths > 0 ? dot(normal, other_normal) / lengths : 1;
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
