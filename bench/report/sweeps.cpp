#include "bench/report/sweeps.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include <rastrum/auto_camera.hpp>

#include "bench/suite/parts.hpp"
#include "bench/suite/suite.hpp"

namespace rastrum::bench {
namespace {

struct Subject {
    Scene scene;
    Size size;
};

struct Range {
    double first, factor, last;
};

Scene ball(double triangles) { return find_in_suite("dense")->build(triangles / kDenseTriangles); }

/// A grid that fills a square image with triangles of about `area` pixels.
Scene wall(int side, double area) {
    const int cells = std::max(1, static_cast<int>(std::lround(side / std::sqrt(2 * area))));
    Scene scene;
    const Mesh grid =
        surface(cells, cells, [](double u, double v) { return Vec3{2 * u - 1, 2 * v - 1, 0}; });
    scene.add_drawable(Scene::root(), {scene.add_mesh(grid), add_paint(scene, {0.7F, 0.5F, 0.4F})});
    add_view(scene, {0, 0, 1}, {}, degrees(90));
    return scene;
}

std::vector<SweepPoint> points_of(const RaceSettings& settings, Range range,
                                  const std::function<Subject(double)>& subject_at) {
    std::vector<SweepPoint> points;
    for (double value = range.first; value <= range.last || points.size() < 2;) {
        const auto [scene, size] = subject_at(value);
        SweepPoint point{value};
        for (std::uint32_t mesh = 0; mesh < scene.mesh_count(); ++mesh)
            point.stored_triangles += scene.mesh(MeshId{mesh}).primitive_count();
        point.results = race(scene, default_camera(scene, size),
                             {.size = size, .samples = 1, .shading = Shading::phong}, settings);
        for (Result& result : point.results) result.picture = {};
        points.push_back(std::move(point));
        value *= range.factor;
    }
    return points;
}

}  // namespace

std::vector<Sweep> run_sweeps(const RaceSettings& settings, double scale) {
    constexpr double kBallTriangles = 1000;
    const double share = std::min(scale, 1.0);
    const int side = std::max(16, static_cast<int>(512 * std::sqrt(share)));
    const Size size{side, side};
    const auto by_count = [&](double triangles) { return Subject{ball(triangles), size}; };
    const auto by_area = [&](double area) { return Subject{wall(side, area), size}; };
    const auto by_pixels = [&](double pixels) {
        const auto own_side = static_cast<int>(std::sqrt(pixels));
        return Subject{ball(kBallTriangles), {own_side, own_side}};
    };
    const auto by_instances = [&](double instances) {
        return Subject{find_in_suite("confetti")->build(instances / kConfettiInstances), size};
    };
    const std::string at = fmt::format("at {0}x{0}", side);
    return {{"Triangles", "One ball " + at, points_of(settings, {100, 10, 1e7 * share}, by_count)},
            {"Pixels in a triangle", "A wall that fills the image " + at,
             points_of(settings, {0.125, 16, side * side / 2.0}, by_area)},
            {"Pixels", fmt::format("A ball of {} triangles in a square image", kBallTriangles),
             points_of(settings, {256, 4, 0x1p24 * share}, by_pixels)},
            {"Instances", "Flakes of two triangles " + at,
             points_of(settings, {1, 10, 1e6 * share}, by_instances)}};
}

}  // namespace rastrum::bench
