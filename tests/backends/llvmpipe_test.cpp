/// Property 20: a foreign renderer agrees, and every sample where it does not is explained.

#include <cmath>
#include <random>

#include <rastrum/rastrum.hpp>

#include "bench/run/contender.hpp"
#include "bench/suite/suite.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

constexpr int kSide = 256;

/// In pixels, with y down, and a depth.
using Triangle = std::array<Vec3, 3>;

bool peer_is_missing() {
    if (!bench::peers_are_built()) WARN("skipped: this build found no EGL");
    return !bench::peers_are_built();
}

/// Each triangle's colour is its number, from 1.
Scene numbered(const std::vector<Triangle>& triangles) {
    Mesh mesh{.order = PrimitiveOrder::given};
    for (std::size_t number = 1; number <= triangles.size(); ++number) {
        for (const Vec3& corner : triangles[number - 1]) {
            mesh.positions.push_back({static_cast<float>(2 * corner.x / kSide - 1),
                                      static_cast<float>(1 - 2 * corner.y / kSide),
                                      static_cast<float>(corner.z)});
            mesh.colors.push_back({static_cast<float>(number % 256) / 255,
                                   static_cast<float>(number >> 8) / 255, 0, 1});
        }
    }
    Scene scene;
    scene.add_drawable(Scene::root(),
                       {scene.add_mesh(mesh),
                        scene.add_material({.base_color = {1, 1, 1}, .sides = Sides::both})});
    scene.presentation = {.background = Rgba8{0, 0, 0}, .encoding = Encoding::linear};
    return scene;
}

struct Disagreement {
    Vec3 sample;
    std::array<int, 2> numbers;
};

std::vector<Disagreement> disagreements(const std::vector<Triangle>& triangles) {
    const Scene scene = numbered(triangles);
    const Camera camera{{}, ProjectionMatrix{}};
    const RenderOptions options{
        .size = Size{kSide, kSide}, .samples = 1, .shading = Shading::unlit};
    const Image ours = render_everywhere(scene, camera, options).color;
    const Image theirs =
        bench::make_contender("llvmpipe", {}, scene, options)->draw_views({&camera, 1})[0].color;
    std::vector<Disagreement> found;
    int covered = 0;
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column) {
            const Rgba8 a = ours.at(column, row), b = theirs.at(column, row);
            covered += a.r != 0;
            if (a != b)
                found.push_back({{column + 0.5, row + 0.5, 0}, {a.r + 256 * a.g, b.r + 256 * b.g}});
        }
    }
    REQUIRE(covered > kSide * kSide / 8);
    return found;
}

double side_of(Vec3 a, Vec3 b, Vec3 p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

double distance_to_edges(const Triangle& triangle, Vec3 p) {
    double least = INFINITY;
    for (int edge = 0; edge < 3; ++edge) {
        const Vec3 a = triangle[edge], b = triangle[(edge + 1) % 3];
        least = std::min(least, std::abs(side_of(a, b, p)) / std::hypot(b.x - a.x, b.y - a.y));
    }
    return least;
}

double depth_of(const Triangle& triangle, Vec3 p) {
    const auto& [a, b, c] = triangle;
    return (side_of(b, c, p) * a.z + side_of(c, a, p) * b.z + side_of(a, b, p) * c.z) /
           side_of(a, b, c);
}

TEST_CASE("llvmpipe covers the same pixels with exact vertices on the screen", "[llvmpipe]") {
    if (peer_is_missing()) return;
    // Half pixels put samples on edges, and odd 512ths are ties of the snap.
    const int steps_per_pixel = GENERATE(2, 256, 512);
    std::mt19937 random(steps_per_pixel);
    const auto below = [&](int pixels) {
        return static_cast<double>(random() % (pixels * steps_per_pixel)) / steps_per_pixel;
    };
    std::vector<Triangle> triangles(1000);
    for (Triangle& triangle : triangles) {
        const Vec3 origin{below(kSide - 24), below(kSide - 24), 0.5};
        for (Vec3& corner : triangle) corner = origin + Vec3{below(24), below(24), 0};
        if (random() % 4 == 0) triangle[1].y = triangle[0].y;
    }
    CHECK(disagreements(triangles).empty());
}

TEST_CASE("llvmpipe differs only at edges that it clips and at ties in depth", "[llvmpipe]") {
    if (peer_is_missing()) return;
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    const auto between = [&](double low, double high) {
        return low + (high - low) * (random() % 65536) / 65536;
    };
    std::vector<Triangle> triangles(60);
    for (Triangle& triangle : triangles) {
        for (Vec3& corner : triangle)
            corner = {between(-256, 512), between(-256, 512), between(0.125, 0.875)};
    }
    const std::vector<Disagreement> found = disagreements(triangles);
    CHECK(found.size() < 50);
    for (const auto& [sample, numbers] : found) {
        const auto near_edge = [&, &at = sample](int number) {
            return number > 0 && distance_to_edges(triangles[number - 1], at) < 3.0 / 256;
        };
        const bool tied = numbers[0] > 0 && numbers[1] > 0 &&
                          std::abs(depth_of(triangles[numbers[0] - 1], sample) -
                                   depth_of(triangles[numbers[1] - 1], sample)) < 1e-4;
        CAPTURE(sample.x, sample.y, numbers);
        CHECK((near_edge(numbers[0]) || near_edge(numbers[1]) || tied));
    }
}

TEST_CASE("llvmpipe lights and textures a scene as we do", "[llvmpipe]") {
    if (peer_is_missing()) return;
    const Scene scene = bench::find_in_suite("interior")->build(0.05);
    const RenderOptions options{
        .size = Size{320, 180}, .samples = GENERATE(1, 4), .shading = Shading::phong};
    const Camera camera = default_camera(scene, *options.size);
    const Image theirs =
        bench::make_contender("llvmpipe", {}, scene, options)->draw_views({&camera, 1})[0].color;
    // Its derivatives and mip levels are approximate. A Delta E of 1 is about what an eye notices.
    CHECK(compare(render_everywhere(scene, camera, options).color, theirs).mean_delta_e < 1);
}

}  // namespace
}  // namespace rastrum::testing
