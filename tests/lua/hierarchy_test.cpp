#include <map>

#include <fmt/core.h>

#include "tests/lua/scripts.hpp"

namespace rastrum::testing {
namespace {

constexpr Size kSize{64, 48};

Camera arm_camera() { return {look_at({2, 3, 9}, {0, 1, 0}, {0, 1, 0}), Perspective{}}; }

Frame arm_picture(const Scene& scene, const Camera& camera = arm_camera()) {
    return render_everywhere(
        scene, camera,
        {.size = kSize, .shading = Shading::phong, .surfaces = SurfaceOutput::every_sample});
}

Drawable add_link(Scene& scene) {
    return {scene.add_mesh(shapes::box()),
            scene.add_material({.base_color = {1, 0.5F, 0.25F}, .sides = Sides::both})};
}

// One hierarchy, written in every way: an arm of three links, each moved, turned and shrunk from
// the one before.

Scene arm_from_a_stack() {
    Scene scene;
    const Drawable link = add_link(scene);
    MatrixStack stack;
    for (int i = 0; i < 3; ++i) {
        stack.translate({0.5, 1, 0});
        stack.rotate_z(degrees(40));
        stack.scale({0.75, 1, 0.75});
        const NodeId node = scene.add_node({}, stack.top());
        scene.add_drawable(node, link);
        scene.add_child(Scene::root(), node);
    }
    return scene;
}

Scene arm_drawn_immediately() {
    Scene scene;
    Drawing drawing(scene);
    const Mesh box = shapes::box();
    drawing.color({1, 0.5F, 0.25F});
    for (int i = 0; i < 3; ++i) {
        drawing.model_view.translate({0.5, 1, 0});
        drawing.model_view.rotate_z(degrees(40));
        drawing.model_view.scale({0.75, 1, 0.75});
        drawing.begin(Primitive::triangles);
        for (const std::uint32_t corner : box.indices) {
            drawing.normal(
                {box.normals[corner][0], box.normals[corner][1], box.normals[corner][2]});
            drawing.vertex(
                {box.positions[corner][0], box.positions[corner][1], box.positions[corner][2]});
        }
        drawing.end();
    }
    drawing.finish();
    return scene;
}

Scene arm_as_a_graph() {
    Scene scene;
    SceneGraph graph(scene);
    const auto [mesh, material] = add_link(scene);
    Part parent = graph.root();
    for (int i = 0; i < 3; ++i) {
        const Part link = graph.shape(mesh, material);
        link.set_scale({0.75, 1, 0.75})
            .set_rotation(Euler{.z = degrees(40)})
            .set_position({0.5, 1, 0});
        std::exchange(parent, link).add(link);
    }
    return scene;
}

TEST_CASE_METHOD(Scripts, "every front gives the same image of one hierarchy", "[fronts]") {
    const Frame expected = arm_picture(arm_from_a_stack());
    REQUIRE(covered_samples(expected) > 500);
    const std::vector<Scene> others{arm_drawn_immediately(), arm_as_a_graph(), run(R"(
        r.color(1, 0.5, 0.25)
        for i = 1, 3 do
          r.model_view:translate(0.5, 1, 0):rotate_z(deg(40)):scale(0.75, 1, 0.75)
          r.draw(r.box())
        end)"),
                                    run(R"(
        local parent = r.scene
        for i = 1, 3 do
          local link = r.node { r.box(), material = {1, 0.5, 0.25}, position = {0.5, 1, 0},
                                rotation = {z = deg(40)}, scale = {0.75, 1, 0.75} }
          parent:add(link)
          parent = link
        end)"),
                                    run(R"(
        local stack = r.matrix_stack()
        for i = 1, 3 do
          stack:multiply(r.translation(0.5, 1, 0) * r.rotation(deg(40), 0, 0, 1) * r.scaling(0.75, 1, 0.75))
          r.scene:add(r.node { r.box(), material = {1, 0.5, 0.25}, matrix = stack:top() })
        end)")};
    for (std::size_t i = 0; i < others.size(); ++i) {
        CAPTURE(i);
        const Frame frame = arm_picture(others[i]);
        CHECK((frame.color == expected.color));
        CHECK((frame.surfaces.z_buffer == expected.surfaces.z_buffer));
        CHECK((frame.surfaces.instance == expected.surfaces.instance));
    }
}

TEST_CASE_METHOD(Scripts, "moving the camera equals moving the world by the inverse", "[fronts]") {
    const auto picture = [&](const char* rig, const char* world) {
        return picture_of(run(fmt::format(R"(
            local move = r.translation(1, 2, 8) * r.rotation {{ x = deg(-12), y = deg(9), z = deg(20) }}
            r.scene:add(r.node {{ r.camera {{ near = 1, far = 99 }}, matrix = {} }})
            r.scene:add(r.node {{ r.torus(), r.cone(), matrix = {},
                                  r.light {{ kind = "point", position = {{3, 4, 5}} }} }}))",
                                          rig, world)),
                          kSize, 4);
    };
    const Frame moved_camera = picture("move", "r.matrix()"),
                moved_world = picture("r.matrix()", "move:inverse()");
    CHECK(covered_samples(moved_camera) > 1000);
    CHECK_THAT(first_difference(moved_camera, moved_world), Catch::Matchers::Equals(""));
}

TEST_CASE_METHOD(Scripts, "the two stacks of OpenGL give the picture of a camera", "[fronts]") {
    options.size = kSize;
    const Frame stacks = picture_of(run(R"(
        r.projection:perspective(deg(30), r.aspect(), 1, 20)
        r.model_view:look_at({2, 3, 9}, {0, 1, 0})
        r.draw(r.torus()))"),
                                    kSize);
    const Frame camera = picture_of(run(R"(
        r.camera { eye = {2, 3, 9}, target = {0, 1, 0}, near = 1, far = 20 }
        r.draw(r.torus()))"),
                                    kSize);
    CHECK(covered_samples(camera) > 100);
    CHECK_THAT(first_difference(stacks, camera), Catch::Matchers::Equals(""));
}

TEST_CASE_METHOD(Scripts, "a 2D scene is head-on, unlit and painted in the order written",
                 "[fronts]") {
    const auto [window, expected] = GENERATE(table<const char*, std::string>(
        {{"0, 4, 0, 2", "kkkkrgbm"}, {"0, 4, 2, 0", "rgbmkkkk"}, {"4, 0, 0, 2", "kkkkmbgr"}}));
    const Scene scene = run(fmt::format("r.window({})", window) + R"(
        r.image { background = "#000000" }
        local function from(x) return r.polygon { {x, 0}, {4, 0}, {4, 1}, {x, 1} } end
        r.color "#ff0000" r.draw(from(0))
        r.color "#ffffff80" r.draw(from(1))
        r.scene:add(r.node { r.node { from(1), material = "#00ff00" } })
        r.color "#0000ff" r.stack_2d:push():translate(1, 0) r.draw(from(1)) r.stack_2d:pop()
        r.color(1, 0, 0, 0.5) r.draw(from(3)))");
    const std::map<char, Rgba8> colors{{'k', {0, 0, 0}},
                                       {'r', {255, 0, 0}},
                                       {'g', {0, 255, 0}},
                                       {'b', {0, 0, 255}},
                                       {'m', {188, 0, 188}}};
    const Frame frame = picture_of(scene, {4, 2}, 4);
    for (std::size_t i = 0; i < expected.size(); ++i)
        CHECK(frame.color.pixels[i] == colors.at(expected[i]));
    CHECK(scene.presentation.size == Size{1024, 512});
}

TEST_CASE_METHOD(Scripts, "lines and points take their width and size", "[fronts]") {
    const Scene scene = run(R"(
        r.window(0, 32, 0, 32)
        r.line_width(3) r.begin "lines" r.vertex(2, 4.5) r.vertex(12, 4.5) r.end_()
        r.point_size(4) r.begin "points" r.vertex(20, 5) r.vertex(28, 5) r.end_()
        r.line_width(1) r.begin "line_loop"
        r.vertex(4.5, 14.5) r.vertex(14.5, 14.5) r.vertex(14.5, 24.5) r.vertex(4.5, 24.5) r.end_())");
    CHECK(covered_samples(picture_of(scene, {32, 32})) == 3 * 10 + 2 * 16 + 40);
}

TEST_CASE_METHOD(Scripts, "wireframe shading draws edges and leaves faces empty", "[fronts]") {
    const Scene scene =
        run("r.window(0, 16, 0, 16) r.draw(r.polygon { {2.5, 2.5}, {12.5, 2.5}, {2.5, 12.5} })");
    const Frame frame = picture_of(scene, {16, 16}, 1, Shading::wireframe);
    CHECK(covered_samples(frame) == 30);
    CHECK(frame.color.at(5, 10) == kDefaultBackground);
}

TEST_CASE_METHOD(Scripts, "a hierarchy 100,000 deep is built, cloned, searched and drawn",
                 "[scale]") {
    options.script.seconds = 120;  // Sanitizers are slow.
    const char* source = GENERATE(R"(
        local top = r.node { r.box(), name = "leaf" }
        for i = 1, 100000 do top = r.node { top, position = {1e-5, 0, 0} } end
        r.scene:add(top:clone())
        assert(math.abs(r.scene:find("leaf"):world_matrix():at(1, 4) - 1) < 1e-9))",
                                  R"(
        local top = gr.node("top")
        local parent = top
        for i = 1, 100000 do
          local child = gr.node("link") child:translate(1e-5, 0, 0) parent:add_child(child) parent = child
        end
        parent:add_child(gr.nh_box("leaf", {-0.5, -0.5, -0.5}, 1))
        gr.render(top, "a.png", 9, 9, {0, 0, 5}, {0, 0, -1}, {0, 1, 0}, 50, {1, 1, 1}, {}))");
    const Scene scene = run(source);
    CHECK(near(world_bounds(scene).center(), {1, 0, 0}));
    CHECK(covered_samples(picture_of(scene, {16, 16})) > 9);
}

TEST_CASE_METHOD(Scripts, "a frame of many batches has the bits of a frame of one", "[scale]") {
    const Scene scene = run(R"(
        local part = r.node { r.sphere(0.7, 6), r.node { r.box(), material = "#ff000080", position = {0, 0, 0.4} } }
        for level = 1, 4 do
          local group = r.node {}
          for i = 1, 3 do group:add(r.node { part, scale = 0.7, position = {i - 2, level % 2 * i, 0}, rotation = {y = deg(50 * i)} }) end
          part = group
        end
        return part)");
    const RenderOptions wanted{.size = kSize, .surfaces = SurfaceOutput::every_sample};
    const Camera camera = default_camera(scene, kSize);
    const Frame whole = render_everywhere(scene, camera, wanted);
    CHECK(covered_samples(whole) > 500);
    for (const std::uint32_t batch : {7U, 64U}) {
        CHECK_THAT(first_difference(
                       whole, render_everywhere(scene, camera, wanted, {.batch_instances = batch})),
                   Catch::Matchers::Equals(""));
    }
}

}  // namespace
}  // namespace rastrum::testing
