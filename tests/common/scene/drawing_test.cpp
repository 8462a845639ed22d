#include <rastrum/drawing.hpp>
#include <rastrum/renderer.hpp>
#include <rastrum/scene_queries.hpp>
#include <rastrum/shapes.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"

namespace rastrum::testing {
namespace {

struct Sheet {
    Scene scene;
    Drawing drawing{scene};

    void draw_run(Primitive kind, int count, double y = 0) {
        drawing.begin(kind);
        for (int i = 0; i < count; ++i) drawing.vertex({1.0 * i, y, 0});
        drawing.end();
    }
};

TEST_CASE_METHOD(Sheet, "each kind of primitive joins its vertices as OpenGL does", "[drawing]") {
    const auto [kind, corners, order] = GENERATE(table<Primitive, int, std::string>({
        {Primitive::points, 1, "012345"},
        {Primitive::lines, 2, "012345"},
        {Primitive::line_strip, 2, "0112233445"},
        {Primitive::line_loop, 2, "011223344550"},
        {Primitive::triangles, 3, "012345"},
        {Primitive::triangle_strip, 3, "012132234354"},
        {Primitive::triangle_fan, 3, "012023034045"},
    }));
    draw_run(kind, 0);
    draw_run(kind, 6);
    drawing.finish();
    std::string drawn;
    for (const Vec3 position : drawn_positions(scene))
        drawn += std::to_string(static_cast<int>(position.x));
    CHECK(drawn == order);
    CHECK(static_cast<int>(scene.mesh(MeshId{0}).topology) == corners);
}

TEST_CASE_METHOD(Sheet, "equal geometry is stored once, whatever its colour", "[drawing]") {
    const MeshId box = scene.add_mesh(shapes::box());
    for (int i = 0; i < 100; ++i) {
        drawing.model_view.translate({1, 0, 0});
        drawing.color({static_cast<float>(i % 2), 0, 0});
        draw_run(Primitive::triangles, 3);
        drawing.draw(box);
    }
    CHECK(count_drawn(scene).instances == 200);
    CHECK(scene.mesh_count() == 2);
    CHECK(scene.materials().size() == 2);
}

TEST_CASE_METHOD(Sheet, "later frames change only what differs, and do not grow the scene",
                 "[drawing]") {
    draw_run(Primitive::points, 1);
    drawing.mark();
    const auto frame = [&](double x, double y, int runs) {
        drawing.rewind();
        drawing.stack_2d.translate({x, 0});
        drawing.color({static_cast<float>(y), 0, 0});
        for (int i = 0; i < runs; ++i) {
            draw_run(Primitive::lines, 2, y);
            drawing.stack_2d.translate({0, 1});
        }
        drawing.finish();
    };
    frame(0, 0, 2);
    Revisions expected = scene.revisions();
    frame(5, 0, 2);
    expected.transforms = scene.revisions().transforms;
    CHECK(scene.revisions() == expected);
    for (int i = 1; i <= 20; ++i) frame(5, i, 1);
    CHECK(drawn_positions(scene) == std::vector<Vec3>{{0, 0, 0}, {5, 20, 0}, {6, 20, 0}});
    CHECK(scene.mesh_count() == 3);
    CHECK(scene.materials().size() == 3);
    CHECK(scene.nodes().size() == 4);
}

TEST_CASE_METHOD(Sheet, "a run of primitives is one instance, until anything comes between",
                 "[drawing]") {
    const auto frame = [&](float shade) {
        drawing.rewind();
        for (int i = 0; i < 3; ++i) {
            drawing.color({shade * static_cast<float>(i), 0, 0});
            draw_run(Primitive::points, 1, i);
        }
    };
    for (const float shade : {0.5F, 0.125F, 0.25F}) {
        frame(shade);
        drawing.finish();
    }
    CHECK(count_drawn(scene).instances == 1);
    CHECK(scene.mesh_count() == 2);
    CHECK(drawn_corners(scene)[2] == Corner{.position = {0, 2, 0}, .color = {0.5F, 0, 0, 1}});

    frame(0);
    scene.add_child(Scene::root(), scene.add_node());
    draw_run(Primitive::points, 1);
    drawing.point_size(2);
    draw_run(Primitive::points, 1);
    drawing.finish();
    CHECK(count_drawn(scene).instances == 3);
}

TEST_CASE_METHOD(Sheet, "a frame that was never finished is refused", "[drawing]") {
    const auto render = [&] {
        Renderer().render(scene, {{}, ProjectionMatrix{}}, {.size = Size{4, 4}});
    };
    draw_run(Primitive::lines, 2);
    CHECK_CONTAINS(input_error_of(render), "call Drawing::finish");
    drawing.finish();
    CHECK(input_error_of(render) == "no error");
    drawing.rewind();  // The line is still there, until `finish` finds that it was not drawn again.
    CHECK_CONTAINS(input_error_of(render), "call Drawing::finish");
    drawing.finish();
    drawing.draw(scene.add_mesh(shapes::box({1, 1, 1})));
    CHECK_CONTAINS(input_error_of(render), "call Drawing::finish");
}

TEST_CASE_METHOD(Sheet, "mistakes in drawing are refused", "[drawing]") {
    CHECK_CONTAINS(input_error_of([&] { drawing.vertex({}); }), "between begin and end");
    CHECK_CONTAINS(input_error_of([&] { drawing.end(); }), "no matching begin");
    CHECK_CONTAINS(input_error_of([&] { drawing.line_width(0); }), "above 0");
    CHECK_CONTAINS(input_error_of([&] { draw_run(Primitive::triangles, 4); }),
                   "4 vertices do not make whole triangles");
    drawing.rewind();
    const int begun_at = (drawing.begin(Primitive::points), __LINE__);
    CHECK_CONTAINS(input_error_of([&] { drawing.finish(); }),
                   (SourceLine{__FILE__, begun_at}.says("unbalanced begin")));
    drawing.model_view.scale({2, 2, 2});
    CHECK_CONTAINS(input_error_of([&] { drawing.end(); }), "matrix changed");
    drawing.rewind();
    drawing.projection.ortho(0, 1, 0, 1, 0, 1);
    draw_run(Primitive::points, 1);
    drawing.projection.scale({2, 2, 2});
    CHECK_CONTAINS(input_error_of([&] { draw_run(Primitive::points, 1); }), "a frame has only one");
}

TEST_CASE_METHOD(Sheet, "a tinted draw follows its material from frame to frame", "[drawing]") {
    const MaterialId paint = scene.add_material({.shininess = 1});
    drawing.mark();
    for (const float shininess : {1.0F, 2.0F}) {
        scene.set_material(paint, {.shininess = shininess});
        drawing.rewind();
        drawing.use(paint);
        drawing.line_width(3);
        draw_run(Primitive::lines, 2);
        drawing.finish();
        CHECK(scene.material(scene.nodes().back().drawables.at(0).material).shininess == shininess);
    }
}

}  // namespace
}  // namespace rastrum::testing
