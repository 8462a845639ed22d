#include <fmt/core.h>

#include <rastrum/limits.hpp>

#include "common/support/bytes.hpp"
#include "tests/limits/inputs.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

/// One line that names the file and holds `cause`, with status 2, soon, and in 2 GB.
void check_refused(const Workplace& place, const std::string& file, const std::string& cause,
                   const std::string& before = "") {
    const TimedOutcome outcome = draw_capped(place, before + " " + file, 2048);
    CAPTURE(file, cause, outcome.errors);
    CHECK(outcome.status == 2);
    CHECK(outcome.errors.contains(" " + file + ":"));
    CHECK(outcome.errors.contains(cause));
    CHECK(std::ranges::count(outcome.errors, '\n') == 1);
    CHECK(outcome.seconds < 5);  // Two seconds, on a slower machine too.
    CHECK(!exists(place / "out.png"));
}

void check_text_refused(const std::string& file, const std::string& text, const std::string& cause,
                        const std::string& before = "") {
    const Workplace place;
    place.write(file, text);
    check_refused(place, file, cause, before);
}

std::string limit_of(std::uint64_t limit) { return fmt::format("the limit of {}", limit); }

std::string mesh_of(int primitives, int accessor) {
    return fmt::format(
        R"("meshes": [{{"primitives": [{}]}}])",
        repeated(primitives, fmt::format(R"({{"attributes": {{"POSITION": {}}}}})", accessor),
                 ","));
}

TEST_CASE("a file past the largest size is refused unread", "[limits]") {
    const Workplace place;
    resize_file(place.write("m.obj", ""), kMaxFileBytes + 1);
    check_refused(place, "m.obj", limit_of(kMaxFileBytes));
    resize_file(place / "m.obj", kMaxFileBytes);
    check_refused(place, "m.obj", "cannot read");
}

TEST_CASE("a mesh with no area is examined once, however many nodes hold it", "[limits]") {
    const std::string nodes = repeated(20'000, R"({"mesh": 0})", ",");
    check_text_refused("m.gltf", gltf_with(mesh_of(1, 1) + R"(, "nodes": [)" + nodes + "]"),
                       "nothing to draw");
}

TEST_CASE("a count larger than its file is refused", "[limits]") {
    check_text_refused("m.stl", std::string(80, '\0') + "\xff\xff\xff\xff", "truncated");
    check_text_refused("m.off", "OFF\n4000000000 4000000000 0\n", "does not fit");
    check_text_refused(
        "m.ply", "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n",
        "truncated");
    check_text_refused("m.gltf",
                       replaced(gltf_with(mesh_of(1, 0) + "," + doubling_nodes(0)), R"("count": 3)",
                                R"("count": 4000000000)"),
                       "do not fit");
}

TEST_CASE("a hierarchy that doubles at each level is refused", "[limits]") {
    check_text_refused("m.gltf", gltf_with(mesh_of(1, 0) + "," + doubling_nodes(32)),
                       limit_of(kMaxInstances));
    check_text_refused("m.gltf", gltf_with(mesh_of(1, 0) + "," + doubling_nodes(999)),
                       limit_of(kMaxInstances));
    check_text_refused("m.gltf", gltf_with(mesh_of(1, 1) + "," + doubling_nodes(30)),
                       limit_of(kMaxDrawnPrimitives));
    check_text_refused("m.lua",
                       "local n = rastrum.node{rastrum.box()} for i = 1, 99 do n = rastrum.node{n, "
                       "n} end return n",
                       "instances");
    const std::string lit = R"({"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})";
    check_text_refused(
        "m.gltf",
        gltf_with(mesh_of(1, 0) + "," + replaced(doubling_nodes(30), R"({"mesh": 0})", lit) +
                  R"(, "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}})"),
        "4096 lights");
}

TEST_CASE("a glTF file that names one accessor many times is refused", "[limits]") {
    check_text_refused("m.gltf", gltf_with(mesh_of(4000, 1) + "," + doubling_nodes(0)),
                       limit_of(kMaxPrimitives));
    check_text_refused("m.gltf", gltf_with(mesh_of(400, 1) + "," + doubling_nodes(0)),
                       "would take");
    const std::string instanced =
        R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}})";
    check_text_refused(
        "m.gltf", gltf_with(mesh_of(1, 0) + R"(, "nodes": [)" + repeated(99, instanced, ",") + "]"),
        limit_of(kMaxNodes));
    const std::string morphing =
        replaced(mesh_of(3000, 0), "}}", R"(}, "targets": [{"POSITION": 0}]})");
    check_text_refused(
        "m.gltf",
        gltf_with(morphing + R"(, "nodes": [)" + repeated(3000, R"({"mesh": 0})", ",") + "]"),
        limit_of(kMaxMeshes));
    const std::string channels =
        repeated(999, R"({"sampler": 0, "target": {"node": 0, "path": "scale"}})", ",");
    check_text_refused(
        "m.gltf",
        gltf_with(mesh_of(1, 0) + "," + doubling_nodes(0) +
                  R"(, "animations": [{"samplers": [{"input": 1, "output": 1}], "channels": [)" +
                  channels + "]}]"),
        "would take");
}

TEST_CASE("JSON that is too deep or too dense is refused", "[limits]") {
    const std::string deep = repeated(30'000'000, "[");
    check_text_refused("m.gltf", deep, "nested more than 100");
    check_text_refused("m.json", deep, "nested more than 100", "square.obj --cameras");
    check_text_refused("m.gltf",
                       gltf_with(R"("extras": [)" + repeated(20'000'000, "{}", ",") + "]"),
                       "would take");
    check_text_refused("m.gltf",
                       gltf_with(R"("materials": [)" + repeated(1'000'000, "{}", ",") + "]"),
                       "would take");
}

TEST_CASE("an OBJ with too many groups, too long a name or too intricate a face is refused",
          "[limits]") {
    const auto group = [](int i) { return "g " + std::to_string(i) + "\np 1\n"; };
    check_text_refused("m.obj", "v 0 0 0\n" + joined(620'000, group), "the meshes would take");
    check_text_refused("m.obj", "o " + std::string(kMaxNameBytes + 1, 'a'), "at most 4096 bytes");
    check_text_refused("m.obj", spiral_obj(200'000, 300), "too intricate");
}

TEST_CASE("textures that would not fit are refused before they are decoded", "[limits]") {
    const Workplace place;
    place.write("0.png", black_png(16384, 16384));
    const auto copy = [&](int i) {
        std::string name = std::to_string(i) + ".png";
        if (!exists(place / name)) copy_file(place / "0.png", place / name);
        return name;
    };
    place.write("m.obj", obj_with_textures(place, 1, copy));
    check_refused(place, "m.obj", "the textures would take");
    place.write("m.obj", obj_with_textures(place, 33, copy));
    check_refused(place, "m.obj", limit_of(kMaxTexels));
    place.write("0.png", black_png(kMaxImageSide + 1, 1));
    place.write("m.lua", "rastrum.material { texture = '0.png' }");
    check_refused(place, "m.lua", "a side must be 1 to 32768", "--strict");
    place.write("0.png", "P5 12000 12000 255\n");
    place.write("m.obj", obj_with_textures(place, 1, copy));
    check_refused(place, "m.obj", "cannot hold 12000x12000 pixels");
}

TEST_CASE("a panorama is refused by its header", "[limits]") {
    const std::string option = "square.obj --environment",
                      hdr = "#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n";
    check_text_refused("m.hdr", hdr + "-Y 11000 +X 11000\n", "truncated", option);
    check_text_refused("m.hdr", hdr + "-Y 1 +X 40000\n", "a side must be", option);
    const std::string exr(Bytes::map_file(RASTRUM_TESTS "/fuzz/seeds/panorama/none.exr").text());
    const auto sized = [&](int side) {
        return replaced(exr, bytes_of({0, 0, 3, 1}), bytes_of({0, 0, side - 1, side - 1}));
    };
    check_text_refused("m.exr", sized(40000), "a side must be", option);
    check_text_refused("m.exr", sized(30000), "the image would take", option);
    check_text_refused("m.exr", sized(7000), "damaged", option);
}

TEST_CASE("a script is stopped at its time and its memory", "[limits]") {
    check_text_refused("m.lua", "while true do end", "limit of 0.2 s", "--script-seconds 0.2");
    check_text_refused("m.lua", "local s = ('x'):rep(1 << 30)", "limit of 1024 MB");
    check_text_refused("m.lua", "return " + repeated(100'000, "{"), "overflow");
}

TEST_CASE("JSON that fits the cap, but not beside the program, is an error", "[limits]") {
    const Workplace place;
    place.write("m.gltf", gltf_with(R"("nodes": [)" +
                                    repeated(60'000, R"({"scale": [1, 2, 3]})", ",") + "]"));
    const Outcome outcome = draw_capped(place, "m.gltf", GENERATE(48, 54));
    CHECK(outcome.status == 2);
    CHECK(outcome.errors == "rastrum: error: m.gltf: out of memory\n");
}

TEST_CASE("an allocation that fails at any point is an error, not a crash", "[limits]") {
    const Workplace place;
    const auto vertex = [](int i) {
        return fmt::format("v {} {} 0\ng {}\np -1\n", i % 99, i / 99, i);
    };
    place.write("m.obj", joined(40'000, vertex));
    place.write("m.gltf",
                gltf_with(std::string(kOneMesh) + R"(, "nodes": [)" +
                          repeated(60'000, R"({"mesh": 0, "scale": [1, 2, 3]})", ",") + "]"));
    place.write("m.lua",
                "for i = 1, 12 do rastrum.scene:add(rastrum.node{rastrum.sphere(i, 512)}) end");
    for (const std::string file : {"m.obj", "m.gltf", "m.lua"}) {
        int refusals = 0;
        for (const int mebibytes : {70, 90, 120, 160, 200}) {
            const Outcome outcome = draw_capped(place, file, mebibytes);
            CAPTURE(file, mebibytes, outcome.errors);
            if (outcome.status == 0) continue;
            ++refusals;
            CHECK(outcome.status == 2);
            CHECK(outcome.errors.starts_with("rastrum: error: " + file));
            CHECK(outcome.errors.contains("memory"));
        }
        CHECK(refusals > 0);
    }
}

}  // namespace
}  // namespace rastrum::testing
