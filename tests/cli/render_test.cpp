#include <algorithm>
#include <cstring>

#include <rastrum/rastrum.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/catch.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

constexpr Rgba8 kRed{255, 0, 0};

/// A triangle that moves from z = 0 to z = -2 in two seconds, and two cameras 4 and 6 away.
constexpr const char* kAnimated = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
"nodes": [{"mesh": 0}, {"camera": 0, "translation": [0.5, 0.5, 4]},
          {"camera": 1, "translation": [0.5, 0.5, 6]}],
"cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}},
            {"name": "back", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"animations": [{"name": "leave", "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
"buffers": [{"uri": "m.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
"accessors": [
    {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
    {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2, "byteOffset": 36},
    {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 44}]})";

template <class T>
T centre_of_9x9(const std::string& npy) {
    REQUIRE(npy.size() == 128 + 81 * sizeof(T));
    T value{};
    std::memcpy(&value, &npy[128 + 40 * sizeof(T)], sizeof value);
    return value;
}

}  // namespace

TEST_CASE("a model alone gives a picture named after it", "[cli]") {
    const Workplace place;
    const Outcome outcome = place.run("square.obj");
    CHECK(outcome.status == 0);
    CHECK((outcome.output + outcome.errors).empty());
    const Image image = load_image(place / "square.png");
    CHECK(image.size == Size{1024, 768});
    CHECK(image.at(0, 0) == kDefaultBackground);
    CHECK(image.at(512, 384).r > 150);
}

TEST_CASE("camera options place the picture exactly", "[cli]") {
    const auto [options, red_pixels] = GENERATE(table<std::string, int>({
        {"--eye 0,0,2 --target 0,0,0 --fov 90", 20 * 20},
        {"--eye 0,0,-2 --fov 90", 20 * 20},
        {"--eye 0,0,5 --ortho 8", 10 * 10},
        {"--azimuth 0 --elevation 0 --ortho auto", 36 * 36},
        {"--azimuth 0 --elevation 0 --fov 70", 36 * 36},
        {"--eye 0,0,5 --up 0,0.5,0 --target 0,0,0 --ortho 4 --far 6", 20 * 20},
        {"--eye 0,0,5 --far 4", 0},
        {"--eye 0,0,5 --near 6", 0},
        {"--eye 0,5,0 --target 0,0,0", 0},
    }));
    CAPTURE(options);
    const Workplace place;
    REQUIRE(place
                .run("render " + options +
                     " square.obj --size 40x40 --samples 1 --shading unlit --background "
                     "transparent -o a.png")
                .status == 0);
    const Image image = load_image(place / "a.png");
    CHECK(std::ranges::count(image.pixels, kRed) == red_pixels);
    CHECK(std::ranges::count(image.pixels, kTransparent) == 1600 - red_pixels);
}

TEST_CASE("depth shows which camera and which moment were drawn", "[cli]") {
    const auto [options, depth] =
        GENERATE(table<std::string, float>({{"", 4},
                                            {"--camera back", 6},
                                            {"--camera 1 --fov 20", 6},
                                            {"--time 1", 5},
                                            {"--animation leave --time 9", 6},
                                            {"--eye 0.5,0.5,3 --target 0.5,0.5,0", 3},
                                            {"--ortho auto", 4}}));
    CAPTURE(options);
    const Workplace place;
    place.write("m.gltf", kAnimated);
    place.write("m.bin", bytes_of<float>({0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 2, 0, 0, 0, 0, 0, -2}));
    REQUIRE(place.run("m.gltf --size 9x9 --depth d.npy --ids i.npy " + options).status == 0);
    CHECK(centre_of_9x9<float>(place.read("d.npy")) == Approx(depth));
    CHECK(centre_of_9x9<std::uint32_t>(place.read("i.npy")) == 1);
}

TEST_CASE("a glTF animation plays frame by frame, and its shards equal one run", "[cli]") {
    const Workplace place;
    place.write("m.gltf", kAnimated);
    place.write("m.bin", bytes_of<float>({0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 2, 0, 0, 0, 0, 0, -2}));
    const std::string options = "m.gltf --size 9x9 --time 0.5 --fps 2 -o - --depth ";
    REQUIRE(place.run(options + "'d/{frame}.npy'").status == 0);
    REQUIRE(place.names_in("d") == "0.npy 1.npy 2.npy ");
    CHECK(centre_of_9x9<float>(place.read("d/0.npy")) == Approx(4.5));
    CHECK(centre_of_9x9<float>(place.read("d/2.npy")) == Approx(5.5));
    for (const char* shard : {"1/2", "0/2"})
        CHECK(place.run(options + "'e/{frame}.npy' --shard " + shard).status == 0);
    CHECK(place.files_in("e") == place.files_in("d"));
}

TEST_CASE("a dash writes the PNG to standard output", "[cli]") {
    const Workplace place;
    REQUIRE(place.run("square.obj --size 8x8 --background '#102030' -o a.png").status == 0);
    CHECK(place.run("square.obj --size 8x8 --background '#102030' -o -").output ==
          place.read("a.png"));
    CHECK(load_image(place / "a.png").at(0, 0) == Rgba8{0x10, 0x20, 0x30});
    CHECK(place.run("square.obj --size 8x8 -o - >&-").status == 3);
}

TEST_CASE("one bad input is reported, and the others are drawn", "[cli]") {
    const Workplace place;
    place.write("{odd}.obj", place.read("square.obj"));
    const Outcome outcome =
        place.run("absent.obj square.obj '{odd}.obj' --size 8x8 -o '{model}-{frame:03}.png'");
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, "absent.obj");
    CHECK(exists(place / "square-000.png"));
    CHECK(exists(place / "{odd}-000.png"));
}

TEST_CASE("a mistake gives one line and its status, and leaves the output alone", "[cli]") {
    const auto [arguments, status, message] = GENERATE(table<std::string, int, std::string>({
        {"absent.obj", 2, "absent.obj: cannot read"},
        {"'two\nlines.obj'", 2, "two\\x0alines.obj"},
        {"bad.obj", 2, "bad.obj:2: 'x' is not a finite number"},
        {"bare.obj --strict", 2, "bare.obj:1: material library 'gone.mtl'"},
        {"square.obj bare.obj", 2, "both square.obj and bare.obj would be written here"},
        {"square.obj --size 10", 2, "--size: expected WIDTHxHEIGHT"},
        {"square.obj --size 99999x1", 2, "each 1 to 32768"},
        {"square.obj --samples 3", 2, "--samples: expected 1, 2, 4 or 8, not '3'"},
        {"square.obj --ao yes", 2, "--ao: expected one of off, on"},
        {"square.obj --environment bad.obj", 2, "bad.obj: not a Radiance HDR or OpenEXR image"},
        {"square.obj --eye 1,2", 2, "--eye: expected three numbers"},
        {"square.obj --eye 1,nan,2", 2, "--eye: expected three numbers"},
        {"square.obj --eye 1,1,1 --target 1,1,1", 2, "the eye is at the target"},
        {"square.obj --fov 180", 2, "--fov: expected"},
        {"square.obj --fov 30 --ortho 2", 2, "excludes"},
        {"square.obj --near 3 --far 2", 2, "must be less than"},
        {"square.obj --camera top", 2, "square.obj: there is no camera 'top'; the file has none"},
        {"square.obj --animation 0", 2, "there is no animation '0'"},
        {"square.obj --backend gpu", 2, "cuda-emulated, not 'gpu'"},
        {"square.obj --colour", 2, "--colour"},
        {"square.obj --depth d.jpg", 2, "must end in .npy"},
        {"square.obj --depth a.png", 2, "two outputs of square.obj have this name"},
        {"square.obj --legend l.txt", 2, "must end in .json"},
        {"square.obj --turntable 3", 2, "a.png: all 3 frames would have this name"},
        {"walk.lua --fps 5", 2, "a.png: all 5 frames would have this name"},
        {"square.obj --turntable 0", 2, "--turntable: expected 1 to"},
        {"square.obj --turntable 2 -o '{frame}.gif'", 2, "one file holds all the frames"},
        {"square.obj --turntable 2 --fps 60 -o a.gif", 2, "a.gif: a GIF plays"},
        {"square.obj --shard 2/2", 2, "--shard: expected K/N"},
        {"square.obj --shard 1", 2, "--shard: expected K/N"},
        {"square.obj --device -1", 2, "--device: expected"},
        {"square.obj --intrinsics 0,1,2,3", 2, "--intrinsics: expected focal lengths above 0"},
        {"square.obj --cameras bad.obj", 2, "bad.obj: parse error at line 1, column 1"},
        {"square.obj --cameras c.json --eye 1,2,3", 2, "excludes"},
        {"square.obj --size 20000x20000 -o a.webp", 2, "a side of a WebP is at most 16383"},
        {"square.obj -o a.tif", 2, "must end in .png"},
        {"square.obj -o '{modle}.png'", 2, "only {model}"},
        {"square.obj -o absent/a.png", 3, "absent/a.png: cannot write"},
        {"square.obj --depth absent/d.npy", 3, "absent/d.npy: cannot write"},
    }));
    CAPTURE(arguments);
    const Workplace place;
    place.write("bad.obj", "mtllib gone.mtl\nv 1 x 3\n");
    place.write("bare.obj", "mtllib gone.mtl\n" + place.read("square.obj"));
    place.write("a.png", "earlier");
    const Outcome outcome = place.run("render --size 8x8 -o a.png " + arguments);
    CHECK(outcome.status == status);
    CHECK_CONTAINS(outcome.errors, message);
    CHECK(std::ranges::count(outcome.errors, '\n') == 1);
    CHECK(place.read("a.png") == "earlier");
}

TEST_CASE("the picture never overwrites the model's own texture", "[cli]") {
    const Workplace place;
    const std::string texture = encode_png(image_of({1, 1}, {kRed}));
    place.write("crate.png", texture);
    place.write("crate.mtl", "newmtl wood\nmap_Kd crate.png\n");
    place.write("crate.obj", "mtllib crate.mtl\nusemtl wood\n" + place.read("square.obj"));
    const Outcome outcome = place.run("crate.obj");
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, "would overwrite");
    CHECK(place.read("crate.png") == texture);
}

TEST_CASE("nor an image that the model names and this picture does not need", "[cli]") {
    const Workplace place;
    place.write("crate.png", "not even an image");
    place.write("crate.mtl", "newmtl unused\nmap_Ks -bm 2 crate.png\n");
    place.write("crate.obj", "mtllib crate.mtl\n" + place.read("square.obj"));
    place.write("crate.gltf", R"({"asset": {"version": "2.0"}, "images": [{"uri": "crate.png"}],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 1}]})");
    for (const char* model : {"crate.obj", "crate.gltf"}) {
        CHECK_CONTAINS(place.run(model).errors, "would overwrite");
        CHECK(place.read("crate.png") == "not even an image");
    }
}
