#include <rastrum/scene_graph.hpp>
#include <rastrum/scene_queries.hpp>
#include <rastrum/shapes.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"

namespace rastrum::testing {
namespace {

struct Model {
    Scene scene;
    SceneGraph graph{scene};
    Part box = graph.shape(scene.add_mesh(shapes::box()), scene.add_material({}), "box");
};

Vec3 moved(Part part, Vec3 point) { return transform_point(part.matrix(), point); }

TEST_CASE_METHOD(Model, "a part is scaled, turned and moved, whatever the order of the calls",
                 "[graph]") {
    box.set_position({10, 0, 0}).set_scale({2, 3, 4}).set_rotation(Euler{.z = degrees(90)});
    CHECK(moved(box, {1, 1, 1}) == Vec3{7, 2, 4});
    box.set_rotation(Quaternion{0, 0, 1, 1});
    CHECK(near(moved(box, {1, 1, 1}), {7, 2, 4}));
    box.set_pivot({0, 1, 0});
    CHECK(near(moved(box, {0, 1, 0}), {10, 1, 0}));
}

TEST_CASE("Euler angles multiply in the order named", "[graph]") {
    const Angle quarter = degrees(90);
    CHECK(transform_point(rotation(Euler{quarter, quarter, {}}), {1, 0, 0}) == Vec3{0, 1, 0});
    CHECK(transform_point(rotation(Euler{quarter, quarter, {}, "yxz"}), {1, 0, 0}) ==
          Vec3{0, 0, -1});
    CHECK_THROWS_AS(rotation(Euler{.order = "xxy"}), InputError);
}

TEST_CASE_METHOD(Model, "a matrix is kept exactly, and later calls change one part of it",
                 "[graph]") {
    const Matrix4 placed =
        translation({1, 2, 3}) * rotation(degrees(40), {1, 2, 3}) * scaling({-2, 3, 4});
    CHECK(box.set_matrix(placed).matrix() == placed);
    CHECK(near(moved(box.set_position({}), {1, 1, 1}), transform_direction(placed, {1, 1, 1})));
    CHECK(near(moved(box.set_rotation(Euler{}), {1, 1, 1}), {-2, 3, 4}));
    CHECK_THROWS_AS(box.set_position({INFINITY, 0, 0}), InputError);
    CHECK(near(moved(box.set_scale({1, 1, 1}), {1, 1, 1}), {1, 1, 1}));
}

TEST_CASE_METHOD(Model, "a joint bends within its limits, in its own frame", "[graph]") {
    CHECK_THROWS_WITH(box.bend({}), "node 'box' is not a joint");
    box.set_rotation(Euler{.y = degrees(90)}).set_joint({.z = {degrees(0), degrees(90)}});
    CHECK(moved(box.bend({.x = degrees(30), .z = degrees(170)}), {0, 1, 0}) == Vec3{0, 0, 1});
    CHECK(moved(box.bend({.z = degrees(-20)}), {0, 1, 0}) == Vec3{0, 1, 0});
    CHECK_THROWS_AS(box.set_joint({.x = {degrees(1), degrees(0)}}), InputError);
}

TEST_CASE_METHOD(Model, "a shared part moves everywhere, and a clone by itself", "[graph]") {
    const Part pair =
        graph.group("pair").add(box).add(graph.group().set_position({5, 0, 0}).add(box));
    pair.add(graph.light({}));
    const Part copy = pair.clone();
    graph.root().add(pair).add(copy);
    CHECK(count_drawn(scene).instances == 4);
    CHECK(scene.mesh_count() == 1);
    CHECK(scene.lights().size() == 2);

    copy.find("box")->set_position({0, 7, 0});
    CHECK(graph.root().find("box") == box);
    CHECK_FALSE(copy.find("lid").has_value());
    CHECK(box.world_matrix() == Matrix4{});
    graph.root().remove(pair);
    CHECK(world_bounds(scene).min == Vec3{-0.5, 6.5, -0.5});
    CHECK(world_bounds(scene).max == Vec3{5.5, 7.5, 0.5});
    CHECK_THROWS_AS(box.world_matrix(), InputError);
}

TEST_CASE_METHOD(Model, "rewinding returns every part to its marked pose", "[graph]") {
    box.set_position({1, 0, 0});
    graph.mark();
    box.set_scale({2, 2, 2}).set_position({9, 9, 9});
    graph.rewind();
    CHECK(box.matrix() == translation({1, 0, 0}));
    CHECK(box.set_position({}).matrix() == Matrix4{});
}

TEST_CASE_METHOD(Model, "a cycle and too many instances name the line", "[graph]") {
    const auto at_line = [](int line) { return SourceLine{__FILE__, line}.says(""); };
    CHECK_CONTAINS(input_error_of([&] { box.add(box); }), at_line(__LINE__) + "node 'box' under");
    Part top = box;
    const int doubled_at = __LINE__ + 1;
    for (int level = 0; level < 40; ++level) top = graph.group().add(top).add(top);
    CHECK_CONTAINS(input_error_of([&] { graph.check_instances(top); }),
                   at_line(doubled_at) + "node '' has 4294967296 instances");
}

}  // namespace
}  // namespace rastrum::testing
