#include "tests/lua/scripts.hpp"

namespace rastrum::testing {
namespace {

TEST_CASE_METHOD(Scripts, "a frame depends on its time alone, and changes only matrices", "[lua]") {
    Scene scene = run(R"(
        local part = r.node { r.box() }
        r.scene:add(part)
        r.model_view:translate(0, 5, 0)
        r.animate(function(time)
          if time > 2 then part:set_position(time, 0, 0) end
          r.model_view:translate(time, math.random(), 0)
          r.begin "points" r.vertex(0, 0) r.end_()
          r.draw(r.sphere(1, 4))
        end, 4))");
    REQUIRE(scene.animations().size() == 1);
    CHECK(scene.animations()[0].duration_seconds == 4);
    const std::vector<Vec3> at_start = drawn_positions(scene);
    Revisions expected = scene.revisions();
    Scene copy = scene;
    scene.pose(0, 3);
    CHECK(world_bounds(scene).min.x == 2);
    CHECK(drawn_positions(copy) == at_start);
    copy.pose(0, 3);
    CHECK(drawn_positions(copy) == drawn_positions(scene));
    scene.pose(0, 0);
    CHECK(drawn_positions(scene) == at_start);
    expected.transforms = scene.revisions().transforms;
    CHECK(scene.revisions() == expected);
}

TEST_CASE_METHOD(Scripts, "an error in one frame leaves the scene ready for the next", "[lua]") {
    Scene scene =
        run("r.animate(function(t) r.model_view:push():translate(t, 0)\nassert(t ~= 1) "
            "r.draw(r.box()) r.model_view:pop() end)");
    CHECK_CONTAINS(input_error_of([&] { scene.pose(0, 1); }), "scene.lua:2: assertion failed");
    scene.pose(0, 2);
    CHECK(world_bounds(scene).center() == Vec3{2, 0, 0});
}

TEST_CASE_METHOD(Scripts, "a function of time sees the first frame once", "[lua]") {
    Scene scene = run("r.animate(function(t) print(t) end) r.draw(r.box())");
    scene.pose(0, 0);
    scene.pose(0, 1);
    scene.pose(0, 0);
    CHECK(printed == "0.0\n1.0\n0.0\n");
}

TEST_CASE_METHOD(Scripts, "shapes that change with time do not pile up", "[lua]") {
    Scene scene = run(R"(r.animate(function(t)
        if t == 1 then kept = r.box(0.5) end
        if t == 40 then r.draw(kept) else r.draw(r.box(2 + t)) r.draw(r.box(1)) end
      end))");
    for (int time = 1; time < 40; ++time) {
        scene.pose(0, time);
        REQUIRE(world_bounds(scene).max.x == (2 + time) / 2.0);
    }
    CHECK(scene.mesh_count() <= 5);
    scene.pose(0, 40);
    CHECK(world_bounds(scene).max.x == 0.25);
}

TEST_CASE_METHOD(Scripts, "a copy that lacks what the script has since made is refused", "[lua]") {
    Scene scene = run("r.animate(function(t) r.draw(r.box(1 + t)) end)");
    Scene stale = scene;
    scene.pose(0, 1);
    CHECK_CONTAINS(input_error_of([&] { stale.pose(0, 1); }), "another copy of this scene");
    Scene fresh = scene;
    fresh.pose(0, 3);
    CHECK(world_bounds(fresh).max.x == 2);
}

}  // namespace
}  // namespace rastrum::testing
