#include "common/stages/oriented_box.hpp"

#include <random>

#include "common/prepare/frame_view.hpp"
#include "tests/support/catch.hpp"

namespace rastrum {
namespace {

constexpr int kTriangles = 2;

/// A parallelogram of two triangles.
Cluster patch(Vector3<float> corner, Vector3<float> along, Vector3<float> across) {
    const std::array vertices{corner, corner + along, corner + along + across, corner + across};
    Cluster cluster{.corners = {0x020100, 0x030200}};
    for (int index = 0; index < kClusterVertices; ++index) {
        const auto [x, y, z] = vertices[index < 4 ? index : 0];
        cluster.x[index] = x;
        cluster.y[index] = y;
        cluster.z[index] = z;
    }
    return cluster;
}

TEST_CASE("an oriented box leaves out the corners of a slanted cluster's bounds", "[bounds]") {
    const View view = view_of_image({8, 8}, 1);
    const Transform<float> flat{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 0.5F}, {0, 0, 0, 1}};
    const Cluster diagonal = patch({-1, -0.95F, 0}, {1.95F, 1.95F, 0}, {0.05F, -0.05F, 0});
    const ProjectedBox box = project_box(flat, fit_box(diagonal, kTriangles));
    for (int row = 0; row < 8; ++row) {
        for (int column = 0; column < 8; ++column)
            CHECK(misses(view, box, center_of(column, row)) == (column + row != 7));
    }
    CHECK(misses_all(view, box, {0, 0, 3, 3}));
    CHECK_FALSE(misses_all(view, box, {0, 0, 3, 4}));
}

TEST_CASE("an oriented box holds every snapped vertex, whatever the rounding", "[bounds]") {
    const View view = view_of_image(GENERATE(Size{3, 2}, Size{30000, 20000}), 1);
    const float unit = GENERATE(1e-30F, 1e-12F, 1.0F, 1e12F, 1e30F);
    const float distance = GENERATE(0.0F, 1e4F);  // From its origin, where the transform cancels.
    std::mt19937 random(3);
    const auto around = [&](float reach) {
        return reach * (static_cast<float>(random() % 2001) / 1000 - 1);
    };
    const auto vector = [&](float reach) {
        return Vector3<float>{around(reach), around(reach), around(reach)};
    };
    int missed = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        const Vector3<float> corner = vector(distance * unit);
        const float size = unit * exp2(around(6) - 8);
        const Cluster cluster = patch(corner, vector(size), vector(trial % 10 == 0 ? 0 : size));
        const auto row = [&](float at_corner) {
            const Vector3<float> linear = vector(1 / unit);
            return Vector4<float>{linear.x, linear.y, linear.z, at_corner - dot(linear, corner)};
        };
        const Transform<float> matrix{row(around(3)), row(around(3)), {0, 0, 0, 0.1F}, row(3)};
        const ProjectedBox box = project_box(matrix, fit_box(cluster, kTriangles));
        for (int vertex = 0; vertex < 4; ++vertex)
            missed += misses(view, box,
                             to_screen(view, to_clip(matrix, position_in(cluster, vertex))).at);
    }
    CHECK(missed == 0);
}

}  // namespace
}  // namespace rastrum
