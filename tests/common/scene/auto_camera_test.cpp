#include <cmath>
#include <random>

#include <rastrum/rastrum.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

NodeId add_points(Scene& scene, std::vector<Float3> positions, const Matrix4& transform = {}) {
    const NodeId node = scene.add_node("points", transform);
    const MeshId mesh =
        scene.add_mesh({.topology = Topology::points, .positions = std::move(positions)});
    scene.add_drawable(node, {mesh, scene.add_material({})});
    return node;
}

/// The box round the points in an image that runs from -1 to 1, with their distance as z.
Box projected(const std::vector<Vec3>& points, const Camera& camera, Size size) {
    Box box;
    for (const Vec3& point : points) {
        const Vec3 seen = transform_point(camera.view_from_world, point);
        const auto* lens = std::get_if<Perspective>(&camera.lens);
        const double half = lens != nullptr ? -seen.z * std::tan(lens->fov_y.in_radians() / 2)
                                            : std::get<Orthographic>(camera.lens).height / 2;
        const Vec3 image{seen.x / half / size.aspect(), seen.y / half, -seen.z};
        box = merged(box, {image, image});
    }
    return box;
}

Vec3 backwards(const Camera& camera) {
    return transform_direction(inverse(camera.view_from_world), {0, 0, 1});
}

}  // namespace

TEST_CASE("the automatic camera centres a model and fills nine tenths of the image", "[camera]") {
    const auto seed = GENERATE(range(0U, 12U));
    const Size size = GENERATE(Size{640, 480}, Size{200, 900});
    const Framing framing{.fov_y = GENERATE(std::optional(degrees(30)), std::optional<Angle>())};
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> unit(-1, 1);
    std::vector<Float3> positions(200);
    for (Float3& position : positions)
        position = {unit(random) * 3, unit(random), unit(random) / 2};
    const double scale = std::pow(1e3, seed % 5 - 2.0);
    Scene scene;
    scene.add_child(Scene::root(),
                    add_points(scene, positions,
                               scaling({scale, scale, scale}) * translation({1e5, 0, 7}) *
                                   rotation(radians(seed), {1, 2, 3})));

    const Box box = projected(drawn_positions(scene), auto_camera(scene, size, framing), size);
    CAPTURE(seed, size.width);
    CHECK(std::max(box.max.x, box.max.y) == Approx(0.9).margin(1e-3));
    CHECK(std::abs(box.center().x) < 0.01);
    CHECK(std::abs(box.center().y) < 0.01);
    CHECK(box.min.z > 0);
}

TEST_CASE("azimuth and elevation count from the model's front, for either up axis", "[camera]") {
    Scene scene;
    scene.add_child(Scene::root(), add_points(scene, {{0, 0, 0}, {1, 1, 1}}));
    const auto from = [&](double azimuth, double elevation) {
        return backwards(auto_camera(scene, {8, 8}, {degrees(azimuth), degrees(elevation)}));
    };
    CHECK(near(from(0, 0), {0, 0, 1}));
    CHECK(near(from(90, 0), {1, 0, 0}));
    CHECK(near(from(0, 90), {0, 1, 0}));
    scene.presentation.up = {0, 0, 1};
    CHECK(near(from(0, 0), {0, -1, 0}));
    CHECK(near(from(90, 30), {std::sqrt(0.75), 0, 0.5}));
    CHECK_THROWS_AS(from(0, 91), InputError);
}

TEST_CASE("a lone point and a needle seen end on lie in front of the camera", "[camera]") {
    Scene scene;
    scene.add_child(Scene::root(), add_points(scene, {{5, 5, 5}, {5, 5, GENERATE(5.0F, 9.0F)}}));
    const Camera camera = auto_camera(scene, {8, 8}, {degrees(0), degrees(0)});
    const Box box = projected(drawn_positions(scene), camera, {8, 8});
    CHECK(box.min.z > 0.01);
    CHECK(std::abs(box.max.x) < 1e-6);
}

TEST_CASE("a DAG of 2^60 instances is framed without being expanded", "[camera]") {
    Scene scene;
    NodeId top = add_points(scene, {{0, 0, 0}, {0, 1, 0}});
    for (int level = 0; level < 60; ++level) {
        const NodeId pair = scene.add_node(), moved = scene.add_node({}, translation({1, 0, 0}));
        scene.add_child(moved, top);
        scene.add_child(pair, top);
        scene.add_child(pair, moved);
        top = pair;
    }
    scene.add_child(Scene::root(), top);
    const Box box = projected({{0, 0, 0}, {60, 1, 0}}, auto_camera(scene, {8, 8}), {8, 8});
    CHECK(box.min.x == Approx(-0.9).margin(0.02));
    CHECK(box.max.x == Approx(0.9).margin(0.02));
    CHECK(near(fitted_bounds(scene).max, {60, 1, 0}));
}

TEST_CASE("the default camera is the scene's first", "[camera]") {
    Scene scene;
    const NodeId node = add_points(scene, {{0, 0, 0}}, translation({0, 0, 4}));
    scene.add_child(Scene::root(), node);
    scene.add_camera({"own", node, Orthographic{7}});
    CHECK(std::get<Orthographic>(default_camera(scene, {8, 8}).lens).height == 7);
}
