#include <map>
#include <numbers>

#include <rastrum/error.hpp>
#include <rastrum/shapes.hpp>

#include "tests/properties/oracles/rays.hpp"
#include "tests/support/catch.hpp"

namespace rastrum {
namespace {

constexpr double kPi = std::numbers::pi;

struct Survey {
    double volume = 0, area = 0;
    int open_edges = 0, normals_against_face = 0;
};

Survey survey(const Mesh& mesh) {
    const auto vector = [](const Float3& v) { return oracle::Vector{v[0], v[1], v[2]}; };
    Survey found;
    std::map<std::pair<Float3, Float3>, int> edges;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](int k) { return mesh.positions[mesh.indices[i + k % 3]]; };
        const oracle::Vector a = vector(corner(0));
        const oracle::Vector facing = cross(vector(corner(1)) - a, vector(corner(2)) - a);
        found.volume += dot(a, facing) / 6;
        found.area += std::sqrt(dot(facing, facing)) / 2;
        for (int k = 0; k < 3; ++k) {
            ++edges[{corner(k), corner(k + 1)}];
            --edges[{corner(k + 1), corner(k)}];
            found.normals_against_face +=
                !(dot(vector(mesh.normals[mesh.indices[i + k]]), unit(facing)) > 0.9);
        }
    }
    for (const auto& [edge, balance] : edges) found.open_edges += balance != 0;
    return found;
}

/// Clockwise, concave, and of area 3.
std::vector<Vec2> corner_piece() { return {{0, 0}, {0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 0}}; }

TEST_CASE("solids are closed, face outwards and have their volumes", "[shapes]") {
    const std::vector<std::pair<Mesh, double>> solids{
        {shapes::box({1, 2, 3}), 6},
        {shapes::sphere(2), 4 * kPi * 8 / 3},
        {shapes::sphere(1, 61), 4 * kPi / 3},
        {shapes::cylinder(2, 3), kPi * 4 * 3},
        {shapes::cone(2, 3), kPi * 4},
        {shapes::torus(2, 0.5), 2 * kPi * kPi * 2 * 0.25},
        {shapes::prism(corner_piece(), 2), 6},
        {shapes::lathe({{0, 0}, {2, 0}, {1, 3}, {0, 3}}), 7 * kPi}};
    for (const auto& [mesh, volume] : solids) {
        CAPTURE(mesh.name);
        const Survey found = survey(mesh);
        CHECK(found.volume == Approx(volume).epsilon(0.01));
        CHECK(found.open_edges == 0);
        CHECK(found.normals_against_face == 0);
    }
}

TEST_CASE("flat shapes face +Z and have their areas", "[shapes]") {
    const std::vector<std::pair<Mesh, double>> flats{{shapes::plane({2, 3}), 6},
                                                     {shapes::disc(2), 4 * kPi},
                                                     {shapes::polygon(corner_piece()), 3}};
    for (const auto& [mesh, area] : flats) {
        CAPTURE(mesh.name);
        CHECK(survey(mesh).area == Approx(area).epsilon(0.002));
        CHECK(survey(mesh).normals_against_face == 0);
        CHECK(mesh.normals[0] == Float3{0, 0, 1});
    }
}

TEST_CASE("a shape that cannot exist is refused", "[shapes]") {
    CHECK_THROWS_AS(shapes::sphere(0), InputError);
    CHECK_THROWS_AS(shapes::sphere(1, 2), InputError);
    CHECK_THROWS_AS(shapes::cone(1, 1, shapes::kMaxSegments + 1), InputError);
    CHECK_THROWS_AS(shapes::box({1, NAN, 1}), InputError);
    CHECK_THROWS_AS(shapes::torus(1, 2), InputError);
    CHECK_THROWS_AS(shapes::polygon({{0, 0}, {1, 1}}), InputError);
    CHECK_THROWS_AS(shapes::polygon({}), InputError);
    CHECK_THROWS_AS(shapes::lathe({{-1, 0}, {1, 1}}), InputError);
}

}  // namespace
}  // namespace rastrum
