#include <nlohmann/json.hpp>

#include <rastrum/rastrum.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/catch.hpp"

using namespace rastrum;
using namespace rastrum::testing;
using Json = nlohmann::json;

TEST_CASE("diff tells equal images from different ones", "[cli]") {
    const Workplace place;
    save(image_of({2, 1}, {{1, 2, 3}, {9, 9, 9}}), place / "a.png");
    save(image_of({2, 1}, {{1, 2, 3}, {9, 9, 10}}), place / "b.png");
    save(image_of({1, 1}, {{1, 2, 3}}), place / "small.png");
    CHECK(place.run("diff a.png a.png").status == 0);
    CHECK(place.run("diff a.png small.png").status == 1);
    CHECK(place.run("diff a.png absent.png").status == 2);
    CHECK(place.run("diff a.png").status == 2);
    CHECK(place.run("diff a.png b.png -o ./a.png").status == 2);

    const Outcome outcome = place.run("diff a.png b.png -o heat.png");
    CHECK(outcome.status == 1);
    CHECK_CONTAINS(outcome.output, "differing pixels: 1 of 2");
    CHECK_CONTAINS(outcome.output, "largest difference: 1 of 255");
    CHECK_CONTAINS(outcome.output, "column 1, row 0: #090909ff and #09090aff");
    CHECK(load_image(place / "heat.png").at(1, 0) == Rgba8{255, 0, 0});
}

TEST_CASE("diff compares backends", "[cli]") {
    const Outcome outcome =
        Workplace().run("diff --backends reference,auto square.obj --size 64x48");
    CHECK(outcome.status == 0);
    CHECK(outcome.output == "reference and auto are identical in colour, depth and ids\n");
}

TEST_CASE("info shows the counts, the bounds and the tree", "[cli]") {
    const Workplace place;
    place.write("m.obj",
                "o a \"caf\xE9\" \x1b[31m\n" + place.read("square.obj") + "usemtl gone\nl 1 2\n");
    const Outcome text = place.run("info m.obj");
    CHECK(text.status == 0);
    CHECK_CONTAINS(text.output, "triangles  2\n");
    CHECK_CONTAINS(text.output, "-1,-1,0 to 1,1,0");
    CHECK_CONTAINS(text.output, "\\x1b[31m  [1 lines]  [2 triangles]");
    CHECK_CONTAINS(text.errors, "rastrum: warning: m.obj:7: material 'gone'");

    const Json json = Json::parse(place.run("info m.obj --json").output);
    CHECK(json["triangles"] == 2);
    CHECK(json["lines"] == 1);
    CHECK(json["bounds"]["max"] == Json{1, 1, 0});
    CHECK(json["nodes"].back()["name"] == "a \"caf\uFFFD\" \x1b[31m");
    CHECK(json["warnings"].size() == 1);
}

TEST_CASE("without a scene, the program describes itself", "[cli]") {
    const Workplace place;
    CHECK_CONTAINS(place.run("info").output, "reference");
    const Json json = Json::parse(place.run("info --json").output);
    CHECK(json["backends"].size() == backend_statuses().size());
    CHECK(place.run("--version").output == "rastrum " + json["version"].get<std::string>() + "\n");
    CHECK_CONTAINS(place.run("render --help").output, "--eye");
    CHECK(place.run("").status == 2);
}

TEST_CASE("bench keeps the results of the scenes before one that fails", "[cli]") {
    const Workplace place;
    CHECK(
        place.run("bench small typo --backends cpu --size 16x16 --frames 1 --json b.json").status ==
        2);
    CHECK_CONTAINS(place.read("b.json"), "small");
    CHECK(place.run("bench small --backends cpu/99999999999").status == 2);
}
