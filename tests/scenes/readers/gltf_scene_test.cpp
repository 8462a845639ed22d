#include <cmath>

#include <turbojpeg.h>
#include <webp/encode.h>

#include <rastrum/rastrum.hpp>

#include "tests/scenes/readers/gltf_file.hpp"
#include "tests/support/catch.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

void add_channel(GltfFile& file, int node, const std::string& path,
                 const std::string& interpolation, std::size_t values) {
    const std::size_t times = file.add_floats("SCALAR", {1, 3});
    file.json["animations"].push_back(
        {{"samplers", {{{"input", times}, {"output", values}, {"interpolation", interpolation}}}},
         {"channels", {{{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}}}}});
}

Vec3 corner_at(Scene& scene, std::size_t animation, double seconds, int corner) {
    scene.pose(animation, seconds);
    return drawn_positions(scene).at(corner);
}

std::string red_webp() {
    const Rgba8 red{255, 0, 0};
    std::uint8_t* encoded = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(&red.r, 1, 1, 4, &encoded);
    std::string file(encoded, encoded + size);
    WebPFree(encoded);
    return file;
}

std::string green_jpeg() {
    const Rgba8 green{0, 255, 0};
    tjhandle encoder = tjInitCompress();
    unsigned char* encoded = nullptr;
    unsigned long size = 0;
    tjCompress2(encoder, &green.r, 1, 0, 1, TJPF_RGBA, &encoded, &size, TJSAMP_444, 100, 0);
    std::string file(encoded, encoded + size);
    tjFree(encoded);
    tjDestroy(encoder);
    return file;
}

}  // namespace

TEST_CASE("glTF scenes and variants are chosen by name or index", "[gltf]") {
    GltfFile file;
    file.set("", R"({"scene": 1, "scenes": [{"name": "near", "nodes": [0]}, {"nodes": [1]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [0, 0, 9]}], "materials": [{"name": "day"}, {"name": "night"}],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "a"}, {"name": "b"}]}}})");
    file.set("/meshes/0/primitives/0", R"({"material": 0, "extensions":
        {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}})");
    CHECK(drawn_positions(file.read())[0].z == 9);
    CHECK(drawn_positions(file.read({.scene = GENERATE("near", "0")}))[0].z == 0);
    CHECK(file.read({.variant = "a"}).materials()[0].name == "day");
    CHECK(file.read({.variant = "b"}).materials()[0].name == "night");
    CHECK_CONTAINS(input_error_of([&] { file.read({.variant = "c"}); }),
                   "no variant 'c'; choose from 0 'a', 1 'b'");
}

TEST_CASE("glTF materials bring their maps, samplers, transforms and UV sets", "[gltf]") {
    GltfFile file;
    file.primitive()["attributes"]["TEXCOORD_3"] = file.add_floats("VEC2", {0, 0, 0.5, 0.25, 0, 1});
    file.primitive()["material"] = 0;
    file.folder.write("a.webp", red_webp());
    file.json["images"] = {{{"uri", "a.webp"}},
                           {{"bufferView", file.add_view(green_jpeg())}},
                           {{"uri", "unused.png"}}};
    file.set(
        "",
        R"({"samplers": [{"wrapS": 33648, "wrapT": 33071, "magFilter": 9728, "minFilter": 9985}],
        "textures": [{"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}, {"source": 1}],
        "materials": [{"alphaMode": "MASK", "doubleSided": true, "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 1},
            "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 2}},
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
                {"texCoord": 3, "offset": [5, 6], "scale": [2, 3], "rotation": 1.5707963267948966}}}}}]})");
    const Scene scene = file.read();
    const Material& material = scene.materials()[0];
    CHECK(material.reflectance == Reflectance::unlit);
    CHECK(material.alpha_mode == AlphaMode::mask);
    CHECK(material.sides == Sides::both);
    CHECK(material.emissive == Color{2, 1, 0});

    const TextureMap& map = material.base_color_map.value();
    CHECK(scene.texture(map.texture).decode().at(0, 0) == Rgba8{255, 0, 0});
    CHECK(scene.texture(material.emissive_map.value().texture).decode().at(0, 0).g > 250);
    CHECK(scene.mesh(MeshId{0}).uvs.at(map.uv_set).at(1) == Float2{0.5, 0.25});
    CHECK(map.sampler.wrap_u == Wrap::mirror);
    CHECK(map.sampler.wrap_v == Wrap::clamp);
    CHECK(map.sampler.magnify == Filter::nearest);
    CHECK(map.sampler.mip == MipFilter::nearest);
    const std::array<float, 6> expected{0, 3, 5, -2, 0, 6};
    for (int i = 0; i < 6; ++i) CHECK(map.uv_transform[i] == Approx(expected[i]).margin(1e-6));
}

TEST_CASE("a missing glTF image and an unknown optional extension are warnings", "[gltf]") {
    GltfFile file;
    file.primitive()["material"] = 0;
    file.set(
        "",
        R"({"extensionsUsed": ["ACME_fur"], "images": [{"uri": "gone.png"}], "textures": [{"source": 0}],
        "materials": [{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}]})");
    CHECK_CONTAINS(warnings_of(file.write()), "the extension ACME_fur is not supported");
    CHECK_CONTAINS(warnings_of(file.write()), "images[0]: texture 'gone.png' was not found");
    CHECK(load(file.write()).materials()[0].emissive == Color{0, 0, 0});
    CHECK_THROWS_AS(file.read(), InputError);
}

TEST_CASE("glTF nodes carry cameras, lights and instances", "[gltf]") {
    GltfFile file;
    file.add_floats("VEC3", {0, 0, 1, 0, 0, 2});
    file.set(
        "",
        R"({"cameras": [{"name": "main", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 6.2831853, "range": 4}]}}})");
    file.set(
        "/nodes/0",
        R"({"camera": 0, "scale": [1, 1, 10], "extensions": {"KHR_lights_punctual": {"light": 0},
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})");
    const Scene scene = file.read();
    CHECK(scene.mesh_count() == 1);
    CHECK(drawn_positions(scene).at(4) == Vec3{2, 0, 20});
    const auto lens = std::get<Perspective>(placed_cameras(scene).at(0).camera.lens);
    CHECK(lens.fov_y == radians(0.5));
    CHECK_FALSE(lens.range.far);
    REQUIRE(scene.lights().size() == 1);
    CHECK(scene.lights()[0].light.color.r == Approx(2));
    CHECK(scene.lights()[0].light.falloff == std::array<float, 3>{0, 0, 1});
}

TEST_CASE("glTF animations step, blend and follow splines, and hold outside their keys", "[gltf]") {
    GltfFile file;
    const std::size_t ends = file.add_floats("VEC3", {0, 0, 0, 8, 0, 0});
    add_channel(file, 0, "translation", "STEP", ends);
    add_channel(file, 0, "translation", "LINEAR", ends);
    add_channel(file, 0, "translation", "CUBICSPLINE",
                file.add_floats("VEC3", {9, 9, 9, 0, 0, 0, 0, 4, 0, 0, 0, 4, 8, 0, 0, 9, 9, 9}));
    // A quarter turn about z, written as the negative quaternion.
    add_channel(file, 0, "rotation", "LINEAR",
                file.add_floats("VEC4", {0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F}));
    Scene scene = file.read();
    CHECK(scene.animations()[0].duration_seconds == 3);
    CHECK(corner_at(scene, 0, 2.99, 0).x == 0);
    CHECK(corner_at(scene, 0, 3, 0).x == 8);
    CHECK(corner_at(scene, 1, 0, 0).x == 0);
    CHECK(corner_at(scene, 1, 1.5, 0).x == 2);
    CHECK(corner_at(scene, 1, 99, 0).x == 8);
    CHECK(near(corner_at(scene, 2, 2, 0), {4, 1, -1}));
    // The translation of the animation before is undone.
    CHECK(near(corner_at(scene, 3, 1.5, 1),
               {2 * std::cos(std::numbers::pi / 8), 2 * std::sin(std::numbers::pi / 8), 0}));
}

TEST_CASE("morph targets follow their weights without making new meshes", "[gltf]") {
    GltfFile file;
    file.primitive()["targets"] = {
        {{"POSITION", file.add_floats("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0})}}};
    file.set("/meshes/0", R"({"weights": [0.5]})");
    add_channel(file, 0, "weights", "LINEAR", file.add_floats("SCALAR", {0, 1}));
    Scene scene = file.read();
    CHECK(drawn_positions(scene)[0].z == 2);
    const Revisions before = scene.revisions();
    CHECK(corner_at(scene, 0, 2.5, 0).z == 3);
    CHECK(world_bounds(scene).max.z == 3);
    CHECK(scene.revisions().meshes == before.meshes);
    CHECK(scene.revisions().structure == before.structure);
}

TEST_CASE("a skin follows its joints, and not its own node", "[gltf]") {
    GltfFile file;
    Json& attributes = file.primitive()["attributes"];
    attributes["NORMAL"] = file.add_floats("VEC3", {1, 0, 0, 1, 0, 0, 1, 0, 0});
    attributes["JOINTS_0"] = file.add_accessor(
        "VEC4", 5121, 3, bytes_of<std::uint8_t>({0, 9, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}));
    attributes["WEIGHTS_0"] = file.add_floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0});
    const std::size_t matrices =
        file.add_floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                                 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
    file.set(
        "",
        R"({"scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"children": [2], "translation": [0, 0, 7]}, {"translation": [1, 0, 0]}]})");
    file.json["skins"] = {{{"joints", {1, 2}}, {"inverseBindMatrices", matrices}}};
    add_channel(file, 2, "rotation", "STEP",
                file.add_floats("VEC4", {0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F}));
    Scene scene = file.read();
    CHECK(near(drawn_positions(scene)[1], {2, 0, 7}));
    CHECK(near(corner_at(scene, 0, 3, 1), {1, 1, 7}));
    CHECK(near(corner_at(scene, 0, 3, 2), {-1, 1, 7}));
    CHECK(drawn_corners(scene)[1].normal[1] == Approx(1));

    file.set("/skins/0", R"({"joints": [1], "inverseBindMatrices": null})");
    CHECK_CONTAINS(load_error_of(file.write()), "nodes[0]: its skin's joints[1] does not exist");
}
