#include <cmath>

#include <fmt/core.h>

#include "tests/limits/inputs.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

using Writer = std::function<std::string(int count)>;

/// Prints the seconds that `count` and ten times as many take, at the best of two runs.
void check_linear(const char* what, const std::string& file, int count, const Writer& write) {
    const Workplace place;
    const auto seconds = [&](int size) {
        place.write(file, write(size));
        const TimedOutcome first = draw_capped(place, file, 0);
        CAPTURE(what, size, first.errors);
        CHECK(first.status == 0);
        return std::min(first.seconds, draw_capped(place, file, 0).seconds);
    };
    const double few = seconds(count), many = seconds(10 * count);
    fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.1f} |\n", what, count, few, many, many / few);
    std::fflush(stdout);
    CHECK(many < 20 * few);  // Leaving the caches costs a little; a square law would give 100.
}

/// Corner `i` of separate triangles that tile a bumpy sheet.
std::array<int, 3> corner(int i) {
    const int x = i / 3 % 500 + (i % 3 == 1), y = i / 3 / 500 + (i % 3 == 2);
    return {x, y, x * y % 3};
}

std::string vertex(int i, const char* keyword = "") {
    const auto [x, y, z] = corner(i);
    return fmt::format("{}{} {} {}\n", keyword, x, y, z);
}

std::string obj_triangle(int i) {
    return vertex(3 * i, "v ") + vertex(3 * i + 1, "v ") + vertex(3 * i + 2, "v ") + "f -3 -2 -1\n";
}

std::string counted_body(int triangles) {
    return joined(3 * triangles, [](int i) { return vertex(i); }) + joined(triangles, [](int i) {
               return fmt::format("3 {} {} {}\n", 3 * i, 3 * i + 1, 3 * i + 2);
           });
}

std::string packed_corner(int i) {
    const auto [x, y, z] = corner(i);
    return bytes_of({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
}

std::string glb_of(int triangles) {
    const std::string data = joined(3 * triangles, packed_corner);
    const std::string json =
        fmt::format(R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}], {},
        "buffers": [{{}}], "bufferViews": [{{"buffer": 0, "byteLength": {}}}],
        "accessors": [{{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": {}}}]}})",
                    kOneMesh, data.size(), 3 * triangles);
    const auto word = [](std::size_t value) {
        return bytes_of({static_cast<std::uint32_t>(value)});
    };
    return "glTF" + word(2) + word(28 + json.size() + data.size()) + word(json.size()) + "JSON" +
           json + word(data.size()) + "BIN" + '\0' + data;
}

std::string collada_of(int triangles) {
    return fmt::format(R"(<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh>
        <source id="p"><float_array id="a" count="{}">{}</float_array><technique_common>
        <accessor source="#a" count="{}" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
        </accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="{}"><input semantic="VERTEX" source="#v" offset="0"/><p>{}</p></triangles>
        </mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
        <node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                       9 * triangles, joined(3 * triangles, [](int i) { return vertex(i); }),
                       3 * triangles, triangles,
                       joined(3 * triangles, [](int i) { return std::to_string(i); }, " "));
}

std::string gltf_of_nodes(int count, const std::function<std::string(int)>& members,
                          std::string_view meshes = kOneMesh) {
    const auto node = [&](int i) { return "{" + members(i) + "}"; };
    return gltf_with(fmt::format(R"({}, "nodes": [{}])", meshes, joined(count, node, ",")));
}

std::string placed(int i, int mesh) {
    return fmt::format(R"("mesh": {}, "translation": [{}, {}, 0])", mesh, i % 500, i / 500);
}

// Times vary with the machine's load, so they run only by name: limits_tests "[scaling]".
TEST_CASE("ten times the triangles cost about ten times as much", "[.][scaling]") {
    check_linear("OBJ triangles", "m.obj", 30'000, [](int n) { return joined(n, obj_triangle); });
    check_linear("STL triangles", "m.stl", 30'000, [](int n) {
        return std::string(80, ' ') + bytes_of({n}) + joined(n, [](int i) {
                   return std::string(12, '\0') + packed_corner(3 * i) + packed_corner(3 * i + 1) +
                          packed_corner(3 * i + 2) + std::string(2, '\0');
               });
    });
    check_linear("PLY triangles", "m.ply", 30'000, [](int n) {
        return fmt::format(
                   "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
                   "property float z\nelement face {}\nproperty list uchar int "
                   "vertex_indices\nend_header\n",
                   3 * n, n) +
               counted_body(n);
    });
    check_linear("OFF triangles", "m.off", 30'000,
                 [](int n) { return fmt::format("OFF\n{} {} 0\n", 3 * n, n) + counted_body(n); });
    check_linear("GLB triangles", "m.glb", 30'000, glb_of);
    check_linear("COLLADA triangles", "m.dae", 10'000, collada_of);
    check_linear("Lua triangles", "m.lua", 10'000, [](int n) {
        return fmt::format(R"(local r = rastrum r.begin "triangles"
            for i = 1, {} do local x, y = i % 500, i // 500
                r.vertex(x, y, 0) r.vertex(x + 1, y, 0) r.vertex(x, y + 1, 1) end r.end_())",
                           n);
    });
}

TEST_CASE("ten times the parts cost about ten times as much", "[.][scaling]") {
    check_linear("OBJ groups", "m.obj", 5'000, [](int n) {
        return joined(n, [](int i) { return fmt::format("g {}\n", i) + obj_triangle(i); });
    });
    check_linear("glTF meshes", "m.gltf", 5'000, [](int n) {
        const std::string meshes =
            repeated(n, R"({"primitives": [{"attributes": {"POSITION": 0}}]})", ",");
        return gltf_of_nodes(
            n, [](int i) { return placed(i, i); }, R"("meshes": [)" + meshes + "]");
    });
    check_linear("glTF nodes", "m.gltf", 5'000,
                 [](int n) { return gltf_of_nodes(n, [](int i) { return placed(i, 0); }); });
    check_linear("glTF depth", "m.gltf", 5'000, [](int n) {
        return gltf_of_nodes(n, [&](int i) {
            return fmt::format(R"("mesh": 0, "translation": [1, 0, 0], "children": [{}])",
                               i + 1 < n ? std::to_string(i + 1) : "");
        });
    });
    check_linear("Lua nodes", "m.lua", 5'000, [](int n) {
        return fmt::format(R"(local r = rastrum for i = 1, {} do
            r.scene:add(r.node{{r.plane(), position = {{i % 500, i // 500}}}}) end)",
                           n);
    });
    check_linear("Lua depth", "m.lua", 5'000, [](int n) {
        return fmt::format(R"(local r, last = rastrum, rastrum.scene for i = 1, {} do
            local next = r.node{{r.plane(), position = {{1, 0}}}} last:add(next) last = next end)",
                           n);
    });
}

}  // namespace
}  // namespace rastrum::testing
