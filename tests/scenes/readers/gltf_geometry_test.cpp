#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <rastrum/rastrum.hpp>

#include "tests/scenes/readers/gltf_file.hpp"
#include "tests/support/catch.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

std::vector<Vec3> triangle() { return {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}; }

std::string glb_of(GltfFile& file) {
    file.json["buffers"] = {{{"byteLength", file.buffer.size()}}};
    std::string text = file.json.dump();
    text.append(-text.size() % 4, ' ');
    const auto word = [](std::size_t value) {
        return bytes_of({static_cast<std::uint32_t>(value)});
    };
    return "glTF" + word(2) + word(28 + text.size() + file.buffer.size()) + word(text.size()) +
           "JSON" + text + word(file.buffer.size()) + std::string("BIN\0", 4) + file.buffer;
}

}  // namespace

TEST_CASE("glTF buffers come from files, data URIs and GLB chunks", "[gltf]") {
    GltfFile file;
    const std::string uri =
        GENERATE("a%20b+c%C3%A9.bin", "a b+cé.bin",
                 "data:application/x-any;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAQEAAAAAA");
    file.folder.write("a b+cé.bin", file.buffer + "padding");
    file.json["buffers"] = {{{"uri", uri}, {"byteLength", 36}}};
    CHECK(drawn_positions(file.read()) == triangle());
    CHECK(drawn_positions(load(file.folder.write(
              "bom.gltf", "\xEF\xBB\xBF" + replaced(file.json.dump(1, '\t'), "\n", "\r\n")))) ==
          triangle());

    const std::string glb = glb_of(file);
    CHECK(drawn_positions(load(file.folder.write("m.glb", glb))) == triangle());
    for (std::size_t length = 1; length < glb.size(); length += 7) {
        CHECK_CONTAINS(load_error_of(file.folder.write("cut.glb", glb.substr(0, length))),
                       "cut.glb: ");
    }
}

TEST_CASE("glTF accessors may be interleaved, normalised and sparse", "[gltf]") {
    GltfFile file;
    const auto rows =
        bytes_of<std::int16_t>({0, 0, 0, 0, 255, 0, 32767, 0, 0, 0, 0, 51, 0, -32768, 0, 0, 0, 0});
    file.primitive()["attributes"] = {{"POSITION", file.add_accessor("VEC3", 5122, 3, rows)},
                                      {"COLOR_0", 2}};
    file.set("/bufferViews/1", R"({"byteStride": 12})");
    file.set("/accessors/1", R"({"normalized": true})");
    file.set(
        "/accessors/2",
        R"({"bufferView": 1, "byteOffset": 8, "componentType": 5121, "normalized": true, "type": "VEC3", "count": 3})");
    const auto corners = drawn_corners(file.read());
    CHECK(corners[0].color == Float4{1, 0, 0, 1});
    CHECK(corners[1] == Corner{.position = {1, 0, 0}, .color = {0, 0, 0.2F, 1}});
    CHECK(corners[2].position == Vec3{0, -1, 0});

    GltfFile sparse;
    sparse.add_view(bytes_of<std::uint8_t>({1, 2}));
    sparse.set("/accessors/0", R"({"bufferView": null, "sparse": {"count": 2,
        "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 12}}})");
    CHECK(drawn_positions(sparse.read()) == triangle());
    sparse.json["meshes"][0]["primitives"].push_back(Json(sparse.primitive()));
    const std::vector<Vec3> twice = drawn_positions(sparse.read());
    CHECK(std::vector(twice.begin() + 3, twice.end()) == triangle());
}

TEST_CASE("all seven glTF modes become lists", "[gltf]") {
    const auto [mode, expected] =
        GENERATE(table<int, std::vector<std::uint32_t>>({{0, {0, 1, 2, 3}},
                                                         {1, {0, 1, 2, 3}},
                                                         {2, {0, 1, 1, 2, 2, 3, 3, 0}},
                                                         {3, {0, 1, 1, 2, 2, 3}},
                                                         {5, {0, 1, 2, 1, 3, 2}},
                                                         {6, {0, 1, 2, 0, 2, 3}}}));
    GltfFile file;
    file.primitive()["attributes"]["POSITION"] =
        file.add_floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
    file.primitive()["mode"] = mode;
    const Scene scene = file.read();
    CHECK(scene.mesh(MeshId{0}).indices == expected);
    CHECK(static_cast<int>(scene.mesh(MeshId{0}).topology) == (mode == 0 ? 1 : mode < 4 ? 2 : 3));
}

TEST_CASE("a glTF primitive keeps only the vertices it uses, each once", "[gltf]") {
    GltfFile file;
    file.primitive()["attributes"]["POSITION"] =
        file.add_floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0});
    CHECK(file.read().mesh(MeshId{0}).positions.size() == 4);
    file.json.erase("buffers");
    file.primitive()["indices"] = file.add_accessor("SCALAR", 5121, 3, "\5\3\4");
    const Scene scene = file.read();
    CHECK(scene.mesh(MeshId{0}).positions.size() == 3);
    CHECK(drawn_positions(scene) == std::vector<Vec3>{{1, 1, 0}, {0, 1, 0}, {1, 0, 0}});
}

TEST_CASE("meshopt views are decompressed, and their fallback buffer is not read", "[gltf]") {
    GltfFile file;
    std::string packed(meshopt_encodeVertexBufferBound(3, 12), '\0');
    packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()),
                                             packed.size(), file.buffer.data(), 3, 12));
    file.buffer = packed;
    file.set("",
             R"({"extensionsRequired": ["EXT_meshopt_compression"], "buffers": [{"uri": "m.bin"},
        {"byteLength": 36, "extensions": {"EXT_meshopt_compression": {"fallback": true}}}]})");
    file.set("/bufferViews/0", R"({"buffer": 1})");
    Json& extension = file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"];
    extension = {{"buffer", 0},
                 {"byteLength", packed.size()},
                 {"byteStride", 12},
                 {"count", 3},
                 {"mode", "ATTRIBUTES"}};
    CHECK(drawn_positions(file.read()) == triangle());
    extension["count"] = 2'000'000'000;
    CHECK_CONTAINS(load_error_of(file.write()),
                   "bufferViews[0]: the meshopt data has an invalid count");
}

TEST_CASE("Draco primitives are decoded", "[gltf]") {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const std::array<Float3, 3> corners{{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}};
    builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), &corners[0], &corners[1],
                                      &corners[2]);
    draco::EncoderBuffer encoded;
    REQUIRE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

    GltfFile file;
    file.add_view({encoded.data(), encoded.size()});
    file.set("/accessors/0", R"({"bufferView": null})");
    file.set("/accessors/1", R"({"type": "SCALAR", "componentType": 5123, "count": 3})");
    file.set("/meshes/0/primitives/0", R"({"indices": 1, "extensions":
        {"KHR_draco_mesh_compression": {"bufferView": 1, "attributes": {"POSITION": 0}}}})");
    CHECK(surface_area(file.read()) == 3);
    file.set("/bufferViews/1", R"({"byteLength": 16})");
    CHECK_CONTAINS(load_error_of(file.write()),
                   "meshes[0].primitives[0]: the Draco data is damaged");
}

TEST_CASE("a malformed glTF names the place and the cause", "[gltf]") {
    const auto [pointer, patch, message] = GENERATE(table<std::string, std::string, std::string>({
        {"/accessors/0", R"({"count": 4000000000})",
         "accessors[0]: 4000000000 elements of 12 bytes"},
        {"/accessors/0", R"({"count": 4000000, "bufferView": null})", "larger than the file"},
        {"/accessors/0", R"({"bufferView": 3})", "accessors[0]: bufferViews[3] does not exist"},
        {"/accessors/0", R"({"bufferView": 1e300})", "accessors[0]: bufferView 1e+300 is out of"},
        {"/accessors/0", R"({"type": "VEC2"})", "accessors[0]: has 2 components where 3 belong"},
        {"/bufferViews/0", R"({"byteOffset": 900})", "bufferViews[0]: 36 bytes at offset 900"},
        {"/buffers/0", R"({"uri": "m.bin", "byteLength": 9000})",
         "buffers[0]: 'm.bin' is truncated"},
        {"/buffers/0", R"({"uri": "gone.bin"})", "buffers[0]: 'gone.bin' was not found"},
        {"/buffers/0", R"({"uri": "https://example.invalid/m.bin"})", "network address"},
        {"/meshes/0/primitives/0", R"({"indices": 1})",
         "primitives[0]: index 2 is 7, but there are 3"},
        {"/meshes/0/primitives/0", R"({"attributes": {"NORMAL": 2}})",
         "accessors[2]: element 1 is not a finite"},
        {"/meshes/0/primitives/0", R"({"material": 2})", "materials[2] does not exist"},
        {"/nodes/0", R"({"children": [0]})", "nodes[0] is its own ancestor"},
        {"/nodes/0", R"({"children": [5]})", "nodes[0]: nodes[5] does not exist"},
        {"/nodes/0", R"({"scale": [1]})", "nodes[0]: scale has 1 numbers, not 3"},
        {"/nodes/0", R"({"mesh": null})", "nothing to draw"},
        {"/asset", R"({"version": "1.0"})", "this is glTF 1.0"},
        {"", R"({"extensionsRequired": ["KHR_texture_basisu"]})",
         "required extension KHR_texture_basisu"},
    }));
    GltfFile file;
    file.add_accessor("SCALAR", 5121, 3, std::string("\0\1\7", 3));
    file.add_floats("VEC3", {0, 0, 1, 0, NAN, 1, 0, 0, 1});
    file.set(pointer, patch);
    const std::string error = load_error_of(file.write());
    CHECK_CONTAINS(error, "m.gltf: ");
    CHECK_CONTAINS(error, message);
}

TEST_CASE("broken or very deep JSON is refused, and a very deep hierarchy is not", "[gltf]") {
    GltfFile file;
    CHECK_CONTAINS(load_error_of(file.folder.write("a.gltf", "{\n\"asset\": {,")),
                   "line 2, column 11");
    CHECK_CONTAINS(load_error_of(file.folder.write(
                       "a.gltf", std::string(100'000, '[') + std::string(100'000, ']'))),
                   "nested");
    constexpr int kDepth = 20'000;
    for (int node = 1; node <= kDepth; ++node)
        file.json["nodes"][node]["children"] = Json::array({node - 1});
    file.json["scenes"][0]["nodes"][0] = kDepth;
    CHECK(drawn_positions(file.read()) == triangle());
}
