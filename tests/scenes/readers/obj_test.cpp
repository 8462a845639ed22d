#include <cmath>

#include <fmt/core.h>

#include <rastrum/rastrum.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

constexpr const char* kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

Scene read(const std::string& text) { return load_strictly(ScratchFolder().write("m.obj", text)); }

/// Two squares that meet along the y axis, the second bent back by an angle.
std::string hinge(double bend_degrees, const std::string& first = "",
                  const std::string& second = "") {
    const double x = std::cos(degrees(bend_degrees).in_radians());
    const double z = -std::sin(degrees(bend_degrees).in_radians());
    return fmt::format(
        "v -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv 0 0 0\nv {0} 0 {1}\nv {0} 1 {1}\nv 0 1 0\n"
        "{2}\nf 1 2 3 4\n{3}\nf 5 6 7 8\n",
        x, z, first, second);
}

/// How far the first square's normal leans at the hinge.
double lean_degrees(const std::string& text) {
    return radians(std::asin(drawn_corners(read(text))[1].normal[0])).in_degrees();
}

}  // namespace

TEST_CASE("OBJ corners take each attribute by its own index", "[obj]") {
    const auto corners = drawn_corners(
        read(kSquare + std::string("vt 0.25 1\nvt 0.5\nvn 0 1 0\nvn 1 0 0\nf 1/2/1 2//2 3/1\n")));
    REQUIRE(corners.size() == 3);
    CHECK(corners[0] == Corner{{0, 0, 0}, {0, 1, 0}, {0.5, 1}});
    CHECK(corners[1] == Corner{{1, 0, 0}, {1, 0, 0}, {0, 0}});
    CHECK(corners[2] == Corner{{1, 1, 0}, {0, 0, 1}, {0.25, 0}});
}

TEST_CASE("OBJ spellings of one square agree", "[obj]") {
    const std::string square = kSquare;
    const std::string text = GENERATE_COPY(
        square + "f -4 -3 -2 -1\nv 9 9 9\n", square + "f 1 2 \\\n 3 \\  \r\n4",
        square + "f 1 2\\\n3 4 # a comment, from C:\\\n", "f 1 2 3 4\n" + square,
        square + "f 1/ 2// 3 4\n", "# C:\\models\\\n" + square + "f 1 2 3 4\n\x1a",
        std::string("v 0 -0 +0 1\nv 1,0 .0 0e-005\nv 10e-1 1. 0\nv 0 1 0#\nf 1 2 3 4\n"));
    CAPTURE(text);
    CHECK(drawn_corners(read(text)) == drawn_corners(read(square + "f 1 2 3\nf 1 3 4\n")));
}

TEST_CASE("a concave OBJ face leaves its notch empty, and is two-sided", "[obj]") {
    const Scene scene = read(
        "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 "
        "8\n");
    CHECK(surface_area(scene) == 7);
    CHECK(scene.materials()[0].sides == Sides::both);
}

TEST_CASE("normals are smooth below the crease angle, or within a smoothing group", "[obj]") {
    CHECK(lean_degrees(hinge(30)) == Approx(15).margin(0.01));
    CHECK(lean_degrees(hinge(40)) == 0);
    CHECK(lean_degrees(hinge(30, "g a", "g b")) == Approx(15).margin(0.01));
    CHECK(lean_degrees(hinge(90, "s 1")) == Approx(45).margin(0.01));
    CHECK(lean_degrees(hinge(30, "s 1", "s 2")) == 0);
    CHECK(lean_degrees(hinge(30, "s off")) == 0);
    CHECK(read(hinge(30)).mesh(MeshId{0}).positions.size() == 6);
    CHECK(read(hinge(40)).mesh(MeshId{0}).positions.size() == 8);
}

TEST_CASE("OBJ has lines, points, clouds and sRGB vertex colours", "[obj]") {
    const DrawnCounts counts =
        count_drawn(read(kSquare + std::string("l 1 2 3\np 1 4\nf 1 2 3\n")));
    CHECK(std::array{counts.triangles, counts.lines, counts.points} ==
          std::array<std::uint64_t, 3>{1, 2, 2});
    CHECK(count_drawn(read(kSquare)).points == 4);

    const std::string color = GENERATE("1 0.50196078 0", "255 128 0");
    const auto corners = drawn_corners(read("v 0 0 0 " + color + "\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    CHECK(corners[0].color[0] == 1);
    CHECK(corners[0].color[1] == Approx(0.2158605));
    CHECK(corners[1].color == Float4{1, 1, 1, 1});
}

TEST_CASE("OBJ objects and groups become nodes", "[obj]") {
    const Scene scene =
        read(kSquare +
             std::string("o car\ng left wheel\nf 1 2 3\ng body\nf 1 3 4\ng left wheel\nf 2 3 4\n"));
    const auto only_child = [&](NodeId id) { return scene.node(id).children.at(0); };
    const Node& car = scene.node(only_child(only_child(Scene::root())));
    CHECK(car.name == "car");
    REQUIRE(car.children.size() == 2);
    CHECK(scene.node(car.children[0]).name == "left wheel");
    CHECK(count_drawn(scene, car.children[0]).triangles == 2);
}

TEST_CASE("survey coordinates and tiny models keep their detail", "[obj]") {
    const std::string stray = GENERATE("", "v 0 0 0\n");
    const auto survey = drawn_positions(
        read("v 500000.001 4000000 7\nv 500000.002 4000000 7\nv 500000.001 4000000.003 7\n" +
             stray + "f 1 2 3\n"));
    CHECK(near(survey[2], {500000.001, 4000000.003, 7}, 1e-8));
    CHECK(near(survey[1] - survey[0], {0.001, 0, 0}, 1e-8));

    const auto tiny = drawn_corners(read("v 0 0 0\nv 1e-25 0 0\nv 0 1e-25 0\nf 1 2 3\n"));
    CHECK(near(tiny[1].position, {1e-25, 0, 0}, 1e-31));
    CHECK(tiny[1].normal == Float3{0, 0, 1});
}

TEST_CASE("an OBJ file of many pieces carries its state across them", "[obj]") {
    constexpr int kCount = 40'000;
    std::string text = "s off\n";
    for (int i = 0; i < kCount; ++i) {
        text += fmt::format(
            "v {0} 0 0\nv {0} 1 0\nv {0} \\\n 0 1\nvt {0} 0\n{1}f -3/-1 -2/-1 \\\n -1/-1\n", i,
            i == kCount / 2 ? "g late\n" : "");
    }
    REQUIRE(text.size() > (2U << 20));
    const Scene scene = read(text);
    const auto corners = drawn_corners(scene);
    REQUIRE(corners.size() == 3U * kCount);
    int wrong = 0;
    for (int i = 0; i < kCount; ++i) {
        wrong +=
            corners[3 * i + 2] != Corner{{1.0 * i, 0, 1}, {1, 0, 0}, {static_cast<float>(i), 1}};
    }
    CHECK(wrong == 0);
    CHECK(scene.mesh(MeshId{1}).primitive_count() == kCount / 2);
    CHECK_CONTAINS(load_error_of(ScratchFolder().write("m.obj", text + "v 1 x")),
                   fmt::format("m.obj:{}: 'x'", 7 * kCount + 3));
}

TEST_CASE("a malformed OBJ names the line and the cause", "[obj]") {
    const auto [ending, message] = GENERATE(table<std::string, std::string>({
        {"f 1 2 90\n", "m.obj:5: vertex 90 is used, but the file has 4"},
        {"f 1 2 -5\n", "m.obj:5: vertex -5 is used, but the file has 4 so far"},
        {"f 0 1 2\n", "m.obj:5: vertex 0 is used, but indices count from 1"},
        {"vt 0 0\nf 1/1 2/2 3/1\n", "m.obj:6: texture coordinate 2 is used, but the file has 1"},
        {"f 1 2 99999999999999999999999\n", "m.obj:5: '99999999999999999999999' is not a whole"},
        {"f 1 2", "m.obj:5: the file ends inside a face"},
        {"\r\nv 1 nan 0\n", "m.obj:6: 'nan' is not a finite number"},
        {"v 1 1e999 0\n", "m.obj:5: '1e999' is not a finite number"},
        {"v 1 2\nf 1 2 3", "m.obj:5: the line ends where a number belongs"},
        {"f 1 1 2\n", "m.obj: the file has nothing to draw"},
    }));
    CHECK_CONTAINS(load_error_of(ScratchFolder().write("m.obj", kSquare + ending)), message);
}

TEST_CASE("a flood of warnings is cut short", "[obj]") {
    std::string text = kSquare;
    for (int i = 0; i < 500; ++i) text += fmt::format("usemtl m{}\nf 1 2 3\n", i);
    const std::string warnings = warnings_of(ScratchFolder().write("m.obj", text));
    CHECK(std::ranges::count(warnings, '\n') == 33);
    CHECK_CONTAINS(warnings, "further warnings are left out");
}

TEST_CASE("what an OBJ can be drawn without is a warning", "[obj]") {
    const ScratchFolder folder;
    const auto path = folder.write(
        "m.obj",
        kSquare + std::string("vn nan nan nan\nf 1/1/1 2/1/1 3/1/1\nf 1 2\ncurv 0 1 \\\n 1 2\n"));
    CHECK_CONTAINS(warnings_of(path), "m.obj:5: a normal is not a finite number");
    CHECK_CONTAINS(warnings_of(path), "m.obj:6: faces have texture coordinate indices, but");
    CHECK_CONTAINS(warnings_of(path), "m.obj:7: a face with fewer than 3 corners");
    CHECK_CONTAINS(warnings_of(path), "m.obj:8: the statement 'curv' is not supported");
    CHECK(drawn_corners(load(path)).at(0).normal == Float3{0, 0, 1});
    CHECK_THROWS_AS(load_strictly(path), InputError);
}
