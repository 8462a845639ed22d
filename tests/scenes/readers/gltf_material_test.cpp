#include <cmath>

#include <rastrum/rastrum.hpp>

#include "tests/scenes/readers/gltf_file.hpp"
#include "tests/support/catch.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

/// Requires every extension that the material has. The red code of texture n is n.
Scene scene_with(const std::string& material) {
    GltfFile file;
    file.primitive()["material"] = 0;
    file.set("/materials/0", material);
    const Json extensions = file.json["materials"][0].value("extensions", Json::object());
    for (const auto& extension : extensions.items()) {
        file.json["extensionsRequired"].push_back(extension.key());
    }
    for (std::uint8_t index = 0; index < 11; ++index) {
        const std::size_t view = file.add_view(encode_png(image_of({1, 1}, {{index, 0, 0}})));
        file.json["images"].push_back({{"bufferView", view}});
        file.json["textures"].push_back({{"source", index}});
    }
    return file.read();
}

int texture_number(const Scene& scene, const std::optional<TextureMap>& map) {
    return map ? scene.texture(map->texture).decode().at(0, 0).r : -1;
}

}  // namespace

TEST_CASE("an empty glTF material is the specification's rough white metal", "[gltf]") {
    const Material material = scene_with("{}").materials()[0];
    CHECK(material.reflectance == Reflectance::metallic_roughness);
    CHECK(material.base_color == Color{1, 1, 1});
    CHECK(material.physical.metallic == 1);
    CHECK(material.physical.roughness == 1);
    CHECK(material.physical.ior == 1.5F);
    CHECK(material.physical.sheen == Color{0, 0, 0});
    CHECK(std::isinf(material.physical.attenuation_distance));
}

TEST_CASE("each factor of a glTF material reaches its field, within its range", "[gltf]") {
    const Scene scene = scene_with(R"({
        "pbrMetallicRoughness": {"metallicFactor": 0.25, "roughnessFactor": 7},
        "occlusionTexture": {"index": 0, "strength": 0.75}, "extensions": {
        "KHR_materials_ior": {"ior": 2},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.125, "clearcoatRoughnessFactor": 0.375,
            "clearcoatNormalTexture": {"index": 0, "scale": 3}},
        "KHR_materials_sheen": {"sheenColorFactor": [0, 1, 0], "sheenRoughnessFactor": 0.625},
        "KHR_materials_transmission": {"transmissionFactor": 0.875},
        "KHR_materials_volume": {"thicknessFactor": 4, "attenuationDistance": 5,
            "attenuationColor": [0, 0, 1]}}})");
    const PhysicalMaterial& p = scene.materials()[0].physical;
    CHECK(std::vector{p.metallic, p.roughness, p.occlusion_strength, p.ior, p.specular_weight} ==
          std::vector<float>{0.25, 1, 0.75, 2, 0.5});
    CHECK(std::vector{p.clearcoat, p.clearcoat_roughness, p.clearcoat_normal_scale} ==
          std::vector<float>{0.125, 0.375, 3});
    CHECK(std::vector{p.sheen_roughness, p.transmission, p.thickness, p.attenuation_distance} ==
          std::vector<float>{0.625, 0.875, 4, 5});
    CHECK(p.specular_tint == Color{2, 1, 0});
    CHECK(p.sheen == Color{0, 1, 0});
    CHECK(p.attenuation_color == Color{0, 0, 1});
}

TEST_CASE("each map of a glTF material reaches its field", "[gltf]") {
    const Scene scene = scene_with(R"({
        "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}},
        "occlusionTexture": {"index": 1}, "extensions": {
        "KHR_materials_specular": {"specularTexture": {"index": 2}, "specularColorTexture": {"index": 3}},
        "KHR_materials_clearcoat": {"clearcoatTexture": {"index": 4},
            "clearcoatRoughnessTexture": {"index": 5}, "clearcoatNormalTexture": {"index": 6}},
        "KHR_materials_sheen": {"sheenColorTexture": {"index": 7}, "sheenRoughnessTexture": {"index": 8}},
        "KHR_materials_transmission": {"transmissionTexture": {"index": 9}},
        "KHR_materials_volume": {"thicknessTexture": {"index": 10}}}})");
    const PhysicalMaterial& p = scene.materials()[0].physical;
    int expected = 0;
    for (const auto& map :
         {p.metallic_roughness_map, p.occlusion_map, p.specular_weight_map, p.specular_tint_map,
          p.clearcoat_map, p.clearcoat_roughness_map, p.clearcoat_normal_map, p.sheen_map,
          p.sheen_roughness_map, p.transmission_map, p.thickness_map}) {
        CHECK(texture_number(scene, map) == expected++);
    }
}

TEST_CASE("specular-glossiness takes the place of a glTF material's fallback", "[gltf]") {
    const Scene scene = scene_with(R"({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}},
        "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 0, 0, 0.5],
            "specularFactor": [0, 0.5, 0], "glossinessFactor": 0.75,
            "diffuseTexture": {"index": 2}, "specularGlossinessTexture": {"index": 3}}}})");
    const Material& material = scene.materials()[0];
    CHECK(material.reflectance == Reflectance::specular_glossiness);
    CHECK(material.base_color == Color{1, 0, 0, 0.5});
    CHECK(material.specular == Color{0, 0.5, 0});
    CHECK(material.physical.roughness == 0.25F);
    CHECK(texture_number(scene, material.base_color_map) == 2);
    CHECK(texture_number(scene, material.physical.specular_glossiness_map) == 3);
    CHECK_FALSE(material.physical.metallic_roughness_map);
}
