#include <fmt/core.h>

#include "common/support/bytes.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::testing {
namespace {

std::string seed(const std::string& name) {
    return std::string(Bytes::map_file(RASTRUM_FUZZ_SEEDS "/" + name).text());
}

std::string error_of(std::string_view target, const std::string& input) {
    return input_error_of([&] { fuzz::target_named(target).read(input); });
}

TEST_CASE("an EXR that trips an assertion of its library is refused", "[findings]") {
    const std::string size = "tiledesc" + std::string(1, '\0');
    CHECK_CONTAINS(
        error_of("panorama", replaced(seed("panorama/tiles.exr"), size + '\x09', size + '\x08')),
        "damaged or unsupported EXR");
}

TEST_CASE("the tiles of an EXR land in their places", "[findings]") {
    // Each of two tiles of 2x2 counts from 0: row by row, and in a row through B, G and R.
    const LinearImage image = load_environment(RASTRUM_FUZZ_SEEDS "/panorama/tiles.exr");
    REQUIRE(image.size == Size{4, 2});
    CHECK(image.at(0, 0) == Color{4, 2, 0});
    CHECK(image.at(3, 1) == Color{11, 9, 7});
}

TEST_CASE("an image that is cut short is refused, not filled in", "[findings]") {
    for (const std::string name : {"runs.tga", "palette.tga", "rgba.bmp", "rgb.ppm", "runs.psd"}) {
        CAPTURE(name);
        const std::string whole = seed("image/" + name);
        CHECK_CONTAINS(error_of("image", whole.substr(0, whole.size() - 5)), "truncated");
    }
}

TEST_CASE("Draco data cannot count far more than its accessors", "[findings]") {
    constexpr std::size_t kHeaderSize = 11;
    const std::string billion = "\x80\x94\xeb\xdc\x03";
    CHECK_CONTAINS(error_of("draco", seed("draco/sequential.drc").replace(kHeaderSize, 1, billion)),
                   "it counts 1000000000 elements");
    CHECK_CONTAINS(
        error_of("draco", seed("draco/edgebreaker.drc").replace(kHeaderSize + 2, 1, billion)),
        "it counts 1000000000 elements");
}

TEST_CASE("materials share an image however it is spelt, and the maps made from it", "[findings]") {
    const ScratchFolder folder;
    folder.write("map.png", seed("image/rgba.png"));
    std::string model = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n", library, path = "map.png";
    for (int material = 0; material < 30; ++material, path.insert(0, "./")) {
        library += fmt::format("newmtl {0}\nmap_d {1}\nbump {1}\n", material, path);
        model += fmt::format("usemtl {}\nf 1 2 3\n", material);
    }
    folder.write("m.mtl", library);
    CHECK(load_strictly(folder.write("m.obj", model)).textures().size() == 3);
}

TEST_CASE("brackets in a JSON string are not nesting", "[findings]") {
    const std::string name = R"(\\\")" + std::string(200, '[') + R"(\\)";
    CHECK(error_of("cameras", replaced(seed("cameras/nerf.json"), "a.png", name)) == "no error");
    CHECK_CONTAINS(error_of("cameras", "[\"" + name + "\"," + std::string(100, '[')), "nested");
}

TEST_CASE("a JPEG of inks has its colour, and one with bad Huffman codes ends no process",
          "[findings]") {
    const Rgba8 brown = load_image(RASTRUM_FUZZ_SEEDS "/image/inks.jpg").at(3, 3);
    CHECK(std::max({std::abs(brown.r - 200), std::abs(brown.g - 100), std::abs(brown.b - 50)}) <=
          2);
    CHECK(brown.a == 255);
    const std::string damaged = seed("../findings/bad_codes.jpg");
    CHECK(error_of("image", damaged) == "no error");
    CHECK_CONTAINS(error_of("image", "\xFF" + damaged), "damaged JPEG");
}

TEST_CASE("a PNM of 16 bits is refused, and one of 8 has its colours", "[findings]") {
    CHECK_CONTAINS(error_of("image", "P6 1 1 65535\naabbcc\n"), "a PNM of 16 bits");
    CHECK_CONTAINS(error_of("image", "P63\n663\n633"), "truncated");
    const ScratchFolder folder;
    CHECK(load_image(folder.write("a.ppm", "P6 1 1 255\nabc")).at(0, 0) == Rgba8{97, 98, 99});
    CHECK(load_image(folder.write("a.pgm", "P5 1 1 255\na")).at(0, 0) == Rgba8{97, 97, 97});
}

}  // namespace
}  // namespace rastrum::testing
