#include <fstream>
#include <set>
#include <sstream>

#include "tests/lua/scripts.hpp"

namespace rastrum::testing {
namespace {

std::filesystem::path source_file(const char* name) {
    return std::filesystem::path(RASTRUM_SOURCE_DIR) / name;
}

std::size_t distinct_colors(const Image& image) {
    std::set<int> seen;
    for (const Rgba8 pixel : image.pixels) seen.insert(pixel.r << 16 | pixel.g << 8 | pixel.b);
    return seen.size();
}

TEST_CASE("every example draws alike on every backend, and the animated ones move", "[examples]") {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(source_file("scenes/examples"))) {
        if (entry.path().extension() != ".lua" || entry.path().stem() == "forest") continue;
        CAPTURE(entry.path());
        ++count;
        Scene scene = load_strictly(entry.path());
        const Frame first = picture_of(scene, {64, 48}, 2);
        CHECK(distinct_colors(first.color) > 50);
        if (scene.animations().empty()) continue;
        Revisions expected = scene.revisions();
        scene.pose(0, 0.3);
        expected.transforms = scene.revisions().transforms;
        CHECK(scene.revisions() == expected);
        CHECK_FALSE(first_difference(first, picture_of(scene, {64, 48}, 2)).empty());
    }
    CHECK(count >= 12);
}

TEST_CASE("the forest has ten million instances and two billion triangles", "[examples]") {
    const Scene scene = load_strictly(source_file("scenes/examples/forest.lua"));
    CHECK(count_drawn(scene).instances >= 10'000'000);
    CHECK(count_drawn(scene).triangles >= 2'000'000'000);
    CHECK(scene.nodes().size() < 10'000);
}

TEST_CASE_METHOD(Scripts, "the scenes in the manual run", "[examples]") {
    const char* page = GENERATE("docs/lua.md", "docs/gr.md");
    std::ostringstream contents;
    contents << std::ifstream(source_file(page)).rdbuf();
    const std::string text = contents.str(), opening = "```lua\n";
    int count = 0;
    for (std::size_t at = text.find(opening); at != std::string::npos;
         at = text.find(opening, at), ++count) {
        at += opening.size();
        const std::string source = text.substr(at, text.find("```", at) - at);
        CAPTURE(page, source);
        printed.clear();
        CHECK(covered_samples(
                  picture_of(load(write("project/manual.lua", source), options), {32, 24})) > 10);
        CHECK(text.contains(printed));
    }
    CHECK(count >= 2);
    CHECK(warnings.empty());
}

}  // namespace
}  // namespace rastrum::testing
