#include "common/prepare/clustering.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "common/prepare/spatial_sort.hpp"
#include "tests/support/catch.hpp"

namespace rastrum {
namespace {

TEST_CASE("the Hilbert curve steps from each cell to a neighbour", "[prepare]") {
    constexpr std::uint32_t kSide = 16;
    std::vector<std::array<int, 3>> cells(std::size_t{kSide} * kSide * kSide, {-9, -9, -9});
    for (std::uint32_t index = 0; index < cells.size(); ++index) {
        const std::uint32_t x = index % kSide, y = index / kSide % kSide, z = index / kSide / kSide;
        cells.at(hilbert_index({x, y, z})) = {static_cast<int>(x), static_cast<int>(y),
                                              static_cast<int>(z)};
    }
    const auto apart = [](const auto& a, const auto& b) {
        return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]) != 1;
    };
    CHECK(std::ranges::adjacent_find(cells, apart) == cells.end());
}

/// A sheet of 40,000 triangles in no order.
Mesh shuffled_sheet(float height) {
    constexpr std::uint32_t kColumns = 201, kRows = 101;
    Mesh mesh;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::uint32_t row = 0; row < kRows; ++row) {
        for (std::uint32_t column = 0; column < kColumns; ++column) {
            mesh.positions.push_back({static_cast<float>(column), static_cast<float>(row),
                                      height * static_cast<float>(row % 2)});
            const std::uint32_t here = row * kColumns + column;
            if (row == 0 || column == 0) continue;
            triangles.push_back({here, here - 1, here - kColumns});
            triangles.push_back({here - 1, here - kColumns - 1, here - kColumns});
        }
    }
    std::ranges::shuffle(triangles, std::mt19937(3));
    for (const auto& triangle : triangles) mesh.indices.append_range(triangle);
    return mesh;
}

TEST_CASE("clusters hold every triangle once, and share their vertices", "[prepare]") {
    const Mesh mesh = shuffled_sheet(1);
    // In the larger bounds, the sheet is the fine detail of a huge mesh.
    const double reach = GENERATE(200.0, 2e4);
    const MeshLayout layout = lay_out_clusters(mesh, {{0, 0, 0}, {reach, reach, reach}});
    std::vector<std::uint32_t> indices(mesh.indices.size());
    std::size_t clusters = 0;
    for (const ClusterRun& run : layout.runs) {
        for (std::size_t index = 0; index < run.layouts.size(); ++index, ++clusters) {
            const ClusterLayout& cluster = run.layouts[index];
            for (int corner = 0; corner < 3 * cluster.size.primitives; ++corner) {
                const int local = run.corners[index][corner / 3] >> (8 * (corner % 3)) & 0xFF;
                indices[3 * layout.order[cluster.first_primitive + corner / 3] + corner % 3] =
                    cluster.vertices.at(local);
            }
        }
    }
    CHECK(indices == mesh.indices);
    CHECK(mesh.primitive_count() / clusters > 50);  // In the given order it would be 21.
}

TEST_CASE("a flat mesh, or one that asks to, keeps its order", "[prepare]") {
    CHECK(lay_out_clusters(shuffled_sheet(0), {{0, 0, 0}, {200, 100, 0}}).order.empty());
    Mesh mesh = shuffled_sheet(1);
    mesh.order = PrimitiveOrder::given;
    CHECK(lay_out_clusters(mesh, {{0, 0, 0}, {200, 100, 1}}).order.empty());
}

}  // namespace
}  // namespace rastrum
