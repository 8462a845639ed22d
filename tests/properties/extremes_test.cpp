#include <algorithm>
#include <limits>

#include <rastrum/error.hpp>

#include "tests/properties/harness.hpp"

namespace rastrum::testing {
namespace {

constexpr Rgba8 kBlack{0, 0, 0, 255}, kWhite{255, 255, 255, 255};

TEST_CASE("18. triangles from corner to corner of the guard band match the oracle", "[extremes]") {
    // A side that is a power of two keeps these positions exact as floats.
    const Size size{32, 32};
    constexpr std::int64_t kLow = (16 - 65536) * 256, kHigh = (16 + 65536) * 256;
    const Point a{kLow, kLow}, b{kHigh, kLow}, c{kHigh, kHigh}, d{kLow, kHigh};
    const auto hits = require_coverage(mesh_of({{a, b, c}, {a, c, d}, {a, b, d}, {b, d, c}}, size),
                                       options_for(size, GENERATE(1, 8)));
    CHECK(std::ranges::count(hits, 2U) == std::ssize(hits));
}

TEST_CASE("18. the longest, the least and ragged images match the oracle", "[extremes]") {
    const Size size =
        GENERATE(Size{32768, 1}, Size{1, 32768}, Size{1, 1}, Size{129, 3}, Size{5, 67});
    CAPTURE(size.width, size.height);
    const Point end = corner_of(size.width, size.height);
    const Point last = corner_of(size.width - 1, size.height - 1);
    const auto hits = require_coverage(mesh_of({{Point{0, 0}, Point{end.x, 0}, end},
                                                {Point{0, 0}, end, Point{0, end.y}},
                                                {last, last + Point{600, 0}, last + Point{0, 600}}},
                                               size),
                                       options_for(size, 2));
    CHECK(std::ranges::count(hits, 1U) == std::ssize(hits) - 2);
    CHECK(hits.back() == 2);
}

TEST_CASE("18. samples past the 2^32nd of the largest image match the oracle", "[extremes]") {
    const Size size{32768, 32768};
    RenderOptions options = options_for(size, 8);
    options.region = Region{32768 - 37, 32768 - 35, {37, 35}};
    Random random(18);
    std::vector<Triangle> triangles = scattered_triangles(random, 60, 256 * 40);
    for (Triangle& triangle : triangles) {
        for (Point& corner : triangle) corner = corner + corner_of(32768 - 38, 32768 - 38);
    }
    const auto hits = require_coverage(mesh_of(triangles, size), options);
    CHECK(std::ranges::count(hits, 1U) > 500);
}

TEST_CASE("18. a primitive that is not finite is left out, and no other", "[extremes]") {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const float bad = GENERATE(std::numeric_limits<float>::quiet_NaN(), +kInfinity, -kInfinity);
    const Topology topology = GENERATE(Topology::points, Topology::lines, Topology::triangles);
    const Size size{20, 20};
    const RenderOptions options = options_for(size, 4);
    Mesh mesh{.topology = topology,
              .order = PrimitiveOrder::given,
              .positions = {{-0.8F, -0.7F, 0.5F}, {0.9F, -0.2F, 0.5F}, {0.1F, 0.8F, 0.5F}}};
    mesh.positions.resize(static_cast<std::size_t>(topology));
    const std::vector<Float3> good = mesh.positions;
    const Frame expected = render_everywhere(scene_of(mesh), flat_camera(), options);
    REQUIRE(std::ranges::contains(expected.surfaces.instance, 1U));
    for (int axis = 0; axis < 3; ++axis) {
        for (const auto& [x, y, z] : good) mesh.positions.push_back({-x, -y, 0.75F});
        mesh.positions.back()[axis] = bad;
    }
    CAPTURE(bad, topology);
    CHECK(first_difference(expected, render_everywhere(scene_of(mesh), flat_camera(), options))
              .empty());
}

TEST_CASE("18. a floor with corners at w = 0 fills the view below its far corner", "[extremes]") {
    // The far corner is on the edge between rows 9 and 10, at y / w = -1/4.
    const Size size{16, 16};
    const Mesh floor{.positions = {{-4096, -1, 0}, {4096, -1, 0}, {0, -1, -4}}};
    const Frame frame = render_everywhere(scene_of(floor), deep_camera(0.5), options_for(size));
    require_at_every_sample(options_for(size), [&](const Sample& sample) {
        return frame.color.pixels[sample.index] == (sample.row >= 10 ? kWhite : kBlack);
    });
}

TEST_CASE("18. an empty scene, and one wholly at w = 0, give the background", "[extremes]") {
    const RenderOptions options = options_for({9, 7}, 4);
    for (const Scene& scene :
         {Scene(), scene_of({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}})}) {
        const Frame frame = render_everywhere(scene, deep_camera(), options);
        CHECK(std::ranges::count(frame.color.pixels, kBlack) == 9 * 7);
        CHECK(std::ranges::count(frame.surfaces.instance, 0U) == 9 * 7 * 4);
    }
}

TEST_CASE("18. an image with a side beyond the limits is refused", "[extremes]") {
    const Size size = GENERATE(Size{0, 1}, Size{1, -1}, Size{32769, 1}, Size{1, 32769});
    for (const TestBackend& backend : test_backends()) {
        CHECK_THROWS_AS(Renderer(backend.options).render({}, flat_camera(), options_for(size)),
                        InputError);
    }
}

}  // namespace
}  // namespace rastrum::testing
