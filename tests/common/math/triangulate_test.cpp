#include "common/math/triangulate.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/catch.hpp"

namespace rastrum {
namespace {

double area(Vec3 a, Vec3 b, Vec3 c) {
    return ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
}

/// Triangles that all keep the winding and sum to the polygon's area fill it exactly.
void check_filled(std::vector<Vec3> flat, double expected_area) {
    for (std::size_t start = 0; start < flat.size(); ++start) {
        std::ranges::rotate(flat, flat.begin() + 1);
        std::vector<Vec3> tilted = flat;
        for (Vec3& p : tilted) p = start % 2 ? Vec3{p.y, 5e6, p.x} : Vec3{p.x / 2, p.y, p.x};
        std::vector<std::uint32_t> triangles;
        triangulate(tilted, triangles);
        REQUIRE(triangles.size() == 3 * (flat.size() - 2));
        double unsigned_area = 0;
        for (std::size_t i = 0; i < triangles.size(); i += 3) {
            unsigned_area +=
                std::abs(area(flat[triangles[i]], flat[triangles[i + 1]], flat[triangles[i + 2]]));
        }
        CHECK(unsigned_area == Approx(expected_area));
    }
}

TEST_CASE("concave polygons are filled from any starting corner", "[triangulate]") {
    check_filled({{0, 0}, {2, 1}, {4, 0}, {2, 3}}, 4);
    check_filled({{0, 0}, {1, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {2, 1}, {1, 1}, {1, 3}, {0, 3}},
                 7);
    // A square with a square hole, joined by a doubled edge.
    check_filled({{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}},
                 12);

    std::mt19937 random(1);
    std::vector<Vec3> star(60);
    for (std::size_t i = 0; i < star.size(); ++i) {
        const double angle = degrees(6.0 * i).in_radians();
        star[i] = Vec3{std::cos(angle), std::sin(angle)} * (1.0 + random() % 9);
    }
    double star_area = 0;
    for (std::size_t i = 0; i < star.size(); ++i)
        star_area += area({}, star[i], star[(i + 1) % 60]);
    check_filled(star, star_area);
}

TEST_CASE("a convex polygon is a fan, and a broken one still ends", "[triangulate]") {
    std::vector<std::uint32_t> triangles;
    triangulate(std::vector<Vec3>{{0, 0}, {0, 1}, {1, 1}, {1, 0}}, triangles);
    CHECK(triangles == std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3});
    triangulate(std::vector<Vec3>{{0, 0}, {3, 2}, {3, 0}, {0, 1}}, triangles);
    triangulate(std::vector<Vec3>{{0, 0}, {NAN, 1}, {1, 1}, {1, 0}}, triangles);
    triangulate(std::vector<Vec3>{{0, 0}, {1, 1}}, triangles);
    CHECK(triangles.size() == 18);
}

}  // namespace
}  // namespace rastrum
