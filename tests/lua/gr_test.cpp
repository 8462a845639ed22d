#include "tests/lua/scripts.hpp"
#include "tests/properties/oracles/rays.hpp"

namespace rastrum::testing {
namespace {

constexpr const char* kTriangleObj =
    "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvn 1 0 0\nf 1//1 2//1 3//1\n";
constexpr const char* kRender =
    " gr.render(n, 'out.png', 64.9, 48, {0, 0, 9}, {0, 0, -1}, {0, 1, 0}, 50, {1, 1, 1}, {})";
/// The last call first gives x = 22 for the point (1, 0, 0), and the first call first 12.
constexpr const char* kMoves = " n:scale(2, 2, 2) n:translate(10, 0, 0)";

TEST_CASE_METHOD(Scripts, "each of the four dialects multiplies in its own order", "[gr]") {
    write("project/scenes/triangle.obj", kTriangleObj);
    const auto [node, ending, right] = GENERATE(table<std::string, std::string, double>({
        {"gr.sphere('s')", " return n", 22},
        {"gr.mesh('m', {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}})", kRender, 22},
        {"gr.mesh('sphere', 's')", " return n", 12},
        {"gr.mesh('m', 'triangle.obj')", kRender, 12},
        {"gr.cube('c')", kRender, 12},
    }));
    const std::string source = "n = " + node + kMoves + ending;
    CHECK(world_bounds(run(source)).max.x == right);
    options.script.gr_dialect = right == 22 ? GrDialect::new_order : GrDialect::old_order;
    CHECK(world_bounds(run(source)).max.x == 34 - right);
    CHECK(warnings.empty());
}

TEST_CASE_METHOD(Scripts, "shapes lie where the format puts them", "[gr]") {
    const auto [node, low, high] = GENERATE(table<std::string, Vec3, Vec3>({
        {"gr.cube('c', 'surplus')", {0, 0, 0}, {1, 1, 1}},
        {"gr.mesh('cube', 'c')", {-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}},
        {"gr.nh_box('b', {1, 2, 3}, '2')", {1, 2, 3}, {3, 4, 5}},
        {"gr.nh_sphere('s', {1, 2, 3}, 2)", {-1, 0, 1}, {3, 4, 5}},
        {"gr.cylinder()", {-1, 0, -1}, {1, 1, 1}},
        {"gr.cube('c') n:rotate('Z', 90)", {-1, 0, 0}, {0, 1, 1}},
        // A child takes its parent's scale, but not the centre and the radius.
        {"gr.nh_sphere('s', {9, 0, 0}, 0.5) n:scale(2, 2, 2) n:add_child(gr.cube('c'))",
         {0, -1, -1},
         {19, 2, 2}},
        {"gr.joint('j', {-9, 30, 90}, {0, 0, 0}) n:add_child(gr.cube('c'))", {0, 0, 0}, {1, 1, 1}},
    }));
    const Box bounds = world_bounds(run("n = " + node + kRender));
    CAPTURE(node);
    CHECK(near(bounds.min, low));
    CHECK(near(bounds.max, high));
}

TEST_CASE_METHOD(Scripts, "a picture matches a ray cast of the format's camera and formula",
                 "[gr]") {
    const Scene scene = run(R"(
        local ball = gr.nh_sphere('ball', {10, 0, -400}, 150)
        ball:set_material(gr.material({0.7, 0.4, 0.2}, {0.3, 0.5, 0.6}, 12, 'surplus'))
        ball:render('ball.png', 96, 64, {0, 50, 100}, {1, -2, -20}, {0.3, 2, 0}, 40, {0.2, 0.3, 0.1},
                    {gr.light({-300, 400, 200}, {0.9, 0.8, 1}, {0.5, 0.0005, 1e-6})}))");
    CHECK(scene.presentation.size == Size{96, 64});
    CHECK(scene.presentation.output == "ball.png");
    const Frame frame = picture_of(scene, {96, 64});
    using oracle::Vector;
    const oracle::Viewer viewer{{0, 50, 100}, {1, 48, 80}, {0.3, 2, 0}, 96, 64, 40};
    const Vector center{10, 0, -400}, light{-300, 400, 200};
    double worst = 0;
    int compared = 0;
    for (int i = 0; i < 96 * 64; ++i) {
        const auto [row, column] = std::div(i, 96);
        const Vector ray = unit(viewer.ray_through(column + 0.5, row + 0.5).direction),
                     offset = center - viewer.eye;
        const double half_chord_squared =
            150 * 150 - dot(offset, offset) + dot(offset, ray) * dot(offset, ray);
        if (half_chord_squared < 50 * 50) continue;
        const Vector point = viewer.eye + ray * (dot(offset, ray) - std::sqrt(half_chord_squared));
        const Vector normal = unit(point - center), to_light = unit(light - point);
        const double d = std::sqrt(dot(light - point, light - point)),
                     facing = dot(normal, to_light);
        const double shine =
            std::pow(std::max(0.0, -dot(normal * (2 * facing) - to_light, ray)), 12);
        const double green = 0.4 * 0.3 + (facing > 0 ? 0.8 * (0.4 * facing + 0.5 * shine) /
                                                           (0.5 + 0.0005 * d + 1e-6 * d * d)
                                                     : 0);
        worst = std::max(worst, std::abs(frame.color.pixels[i].g - 255 * std::min(green, 1.0)));
        ++compared;
    }
    CHECK(compared > 1500);
    CHECK(worst < 2);
}

TEST_CASE_METHOD(Scripts, "a sphere's outline is round at the size it is drawn", "[gr]") {
    const int side = GENERATE(100, 2000, 16000);
    options.size = Size{side, side};
    const Scene scene = run(std::string("n = gr.sphere('s') n:scale(3, 3, 3)") + kRender);
    // A square on the outline, which is a circle of this many pixels.
    const double radius =
        side / 2.0 * std::tan(std::asin(3.0 / 9)) / std::tan(degrees(25).in_radians());
    const Region region{static_cast<int>(side / 2.0 + radius * 0.6) - 19,
                        static_cast<int>(side / 2.0 + radius * 0.8) - 19,
                        {38, 38}};
    const Frame frame = render_everywhere(scene, default_camera(scene, *options.size),
                                          {.size = options.size,
                                           .samples = 1,
                                           .surfaces = SurfaceOutput::pixel_centers,
                                           .region = region});
    int wrong = 0;
    for (int i = 0; i < 38 * 38; ++i) {
        const auto [row, column] = std::div(i, 38);
        const double inside = radius - std::hypot(region.x + column + 0.5 - side / 2.0,
                                                  region.y + row + 0.5 - side / 2.0);
        wrong += std::abs(inside) > 0.15 && (inside > 0) != (frame.surfaces.instance[i] != 0);
    }
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(Scripts, "a puppet gets its era's viewer", "[gr]") {
    const auto [node, fov, grey] = GENERATE(table<std::string, double, int>(
        {{"gr.sphere('s')", 40, 0}, {"gr.mesh('suzanne', 's')", 60, 89}}));
    const Scene scene = run("n = " + node + " n:translate(0, 0, -5) return n");
    const Camera camera = default_camera(scene, {9, 9});
    CHECK(camera.view_from_world == Matrix4{});
    CHECK(std::get<Perspective>(camera.lens).fov_y == degrees(fov));
    const Frame frame = picture_of(scene, {9, 9});
    CHECK(frame.color.at(0, 0).g == grey);
    CHECK(frame.surfaces.depth[40] == Approx(4).margin(0.01));
    CHECK(warnings.contains("scene.lua:1: suzanne.obj was not found") == (fov == 60));
}

TEST_CASE_METHOD(Scripts, "files are found from the script, its parent and Assets, and read once",
                 "[gr]") {
    write("project/Assets/horn.obj", kTriangleObj);
    const Scene flat = run(
        std::string(
            "n = gr.mesh('a', 'Assets/horn.obj') n:add_child(gr.mesh('b', 'Assets/horn.obj'))") +
        kRender);
    CHECK(flat.mesh_count() == 1);
    CHECK(drawn_corners(flat)[0].normal == Float3{});
    CHECK(drawn_corners(run("return gr.mesh('horn', 'h')"))[0].normal == Float3{1, 0, 0});
}

TEST_CASE_METHOD(Scripts, "a reader of meshes written for Lua 5.1 works", "[gr]") {
    write("project/scenes/quad.txt", "v 0 0 0\r\nv 2 0 0\r\nv 2 2 0\r\nv 0 2 0\r\nf 0 1 2 3\r\n");
    write("project/scenes/reader.lua", R"(
        function read(name)
          local rows, file = { v = {}, f = {} }, io.open(name, "r")
          for line in file:lines() do
            local row = {}
            for word in string.gfind(line, "%d+") do table.insert(row, word) end
            table.insert(rows[line:sub(1, 1)], row)
          end
          file:close()
          return rows.v, rows.f
        end)");
    const Scene scene =
        run(std::string(
                "require 'reader' n = gr.mesh('q', read 'quad.txt') n:scale(unpack {3, 1, 1})") +
            kRender);
    CHECK(surface_area(scene) == 12);
}

TEST_CASE_METHOD(Scripts, "the functional notation builds the same hierarchy", "[gr]") {
    const std::string model = R"(
        n = gr.transform()
        local post = gr.cylinder()
        gr.set_transform(post, gr.translation(1, 0, 0) * gr.rotation('z', 90) * gr.scaling(0.5, 3, 0.5))
        for i = 0, 1 do
          local group = gr.transform()
          gr.set_transform(group, gr.translation {0, 2 * i, 0})
          gr.setmaterial(group, gr.material({i, 1 - i, 0}, {0, 0, 0}, 1))
          gr.add_child(post, group)
          gr.add_child(group, n)
        end)";
    const Scene methods = run(std::string(R"(
        n = gr.node('n')
        for i = 0, 1 do
          local post = gr.cylinder('post')
          post:scale(0.5, 3, 0.5) post:rotate('z', 90) post:translate(1, 2 * i, 0)
          post:set_material(gr.material({i, 1 - i, 0}, {0, 0, 0}, 1))
          n:add_child(post)
        end)") + kRender);
    const Frame expected = picture_of(methods, {64, 48});
    CHECK(expected.color.at(30, 24) == Rgba8{0, 255, 0});
    CHECK_THAT(first_difference(picture_of(run(model + kRender), {64, 48}), expected),
               Catch::Matchers::Equals(""));
    for (const char* ending : {"", " return n"})
        CHECK(covered_samples(picture_of(run(model + ending), {64, 48})) > 500);
}

TEST_CASE_METHOD(Scripts, "each call of gr.render keeps the scene as it was then", "[gr]") {
    Scene scene = run(std::string("n = gr.cube('c')") + kRender + " n:translate(5, 0, 0)" +
                      replaced(kRender, "out", "next") + " n:scale(9, 9, 9)");
    CHECK_CONTAINS(warnings, "gr.render is called 2 times");
    CHECK(world_bounds(scene).max.x == 1);
    scene.pose(choose_named(scene.animations(), "next.png", "animation"), 0);
    CHECK(world_bounds(scene).min.x == 5);
    CHECK(scene.presentation.output == "next.png");
    CHECK(placed_cameras(scene).size() == 1);
}

TEST_CASE_METHOD(Scripts, "what the format forbids is refused at its line", "[gr]") {
    for (const char* source :
         {"gr.node('n'):set_material(gr.material({1, 1, 1}, {0, 0, 0}, 1))",
          "gr.material({1, 1}, {0, 0, 0}, 1)", "gr.node('n'):rotate('w', 1)",
          "gr.node('n'):translate(1, 2)", "gr.node('n'):scale(1 / 0, 1, 1)",
          "gr.mesh('m', 'absent.obj')", "gr.mesh('m', {{0, 0, 0}}, {{0, 0, 1}})",
          "gr.node('n'):add_child(r.node {})", "gr.render(gr.node 'n', 'a.png', 0, 9)",
          "gr.node'n':render('a.png', 9, 9, {0,0,0}, {0,0,0}, {0,1,0}, 50, {0,0,0}, {})"}) {
        CAPTURE(source);
        CHECK(error_of(std::string("\n") + source).starts_with("scene.lua:2: "));
    }
}

}  // namespace
}  // namespace rastrum::testing
