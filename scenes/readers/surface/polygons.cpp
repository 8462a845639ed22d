#include <algorithm>

#include "common/math/narrow.hpp"
#include "common/math/triangulate.hpp"
#include "common/support/refusals.hpp"
#include "scenes/readers/parallel.hpp"
#include "scenes/readers/surface/surface.hpp"

namespace rastrum {
namespace {

/// The triangles, as places in the piece's arrays of corners.
Indices cut(const Polygons& piece, std::span<const Float3> positions) {
    Indices triangles;
    triangles.reserve(3 * (piece.corners.positions.size() - 2 * piece.sizes.size()));
    std::vector<Vec3> outline;
    std::uint32_t first = 0;
    for (const std::uint32_t size : piece.sizes) {
        outline.clear();
        for (std::uint32_t corner = first; corner < first + size; ++corner) {
            outline.push_back(widened(positions[piece.corners.positions[corner]]));
        }
        const std::size_t start = triangles.size();
        triangulate(outline, triangles);
        for (std::uint32_t& corner : std::span(triangles).subspan(start)) corner += first;
        first += size;
    }
    return triangles;
}

void cut_in_place(Polygons& piece, std::span<const Float3> positions) {
    if (piece.corners.positions.size() == 3 * piece.sizes.size()) return;
    const Indices triangles = cut(piece, positions);
    for (const auto attribute : kCornerAttributes) {
        Indices& indices = piece.corners.*attribute;
        if (indices.empty()) continue;
        Indices reordered(triangles.size());
        std::ranges::transform(triangles, reordered.begin(), [&](std::uint32_t corner) {
            return corner < indices.size() ? indices[corner] : kNoIndex;
        });
        indices = std::move(reordered);
    }
}

}  // namespace

Corners triangulated(std::vector<Polygons> pieces, std::span<const Float3> positions) {
    run_jobs(pieces.size(), [&](std::size_t piece) {
        cut_in_place(pieces[piece], positions);
        release(pieces[piece].sizes);
    });
    std::vector<std::size_t> sizes;
    std::size_t total = 0;
    for (const Polygons& piece : pieces)
        total += sizes.emplace_back(piece.corners.positions.size());
    require_at_most(static_cast<double>(total) / 3, kMaxPrimitives, "triangles");
    Corners corners;
    run_jobs(kCornerAttributes.size(), [&](std::size_t which) {
        const auto of = [&](Polygons& piece) -> Indices& {
            return piece.corners.*kCornerAttributes[which];
        };
        if (std::ranges::all_of(pieces, &Indices::empty, of)) return;
        for (std::size_t i = 0; i < pieces.size(); ++i) of(pieces[i]).resize(sizes[i], kNoIndex);
        corners.*kCornerAttributes[which] = concatenate(pieces, of);
    });
    return corners;
}

}  // namespace rastrum
