#include "scenes/readers/gltf/material_factors.hpp"

#include <algorithm>
#include <limits>

namespace rastrum::gltf {
namespace {

using tinygltf::Value;

float share(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

float amount(double value) {
    return static_cast<float>(std::clamp<double>(value, 0, std::numeric_limits<float>::max()));
}

Color color_of(const std::vector<double>& factors, float otherwise, double scale = 1) {
    const auto channel = [&](std::size_t index) {
        return index < factors.size() ? amount(factors[index] * scale) : otherwise;
    };
    return {channel(0), channel(1), channel(2), factors.size() > 3 ? channel(3) : 1};
}

Color color_of(const Value& factors, float otherwise) {
    std::vector<double> numbers;
    for (const Value& factor : elements(factors)) numbers.push_back(number(factor, otherwise));
    return color_of(numbers, otherwise);
}

AlphaMode alpha_mode_of(const std::string& name) {
    if (name == "MASK") return AlphaMode::mask;
    return name == "BLEND" ? AlphaMode::blend : AlphaMode::opaque;
}

/// glTF writes 0 for an infinite index. This one reflects all but 4 parts in 10000.
float ior_of(double index) { return index == 0 ? 1e4F : amount(std::max(index, 1.0)); }

PhysicalMaterial physical_factors_of(const tinygltf::Material& source) {
    const auto field = [&](const char* name, const char* key) -> const Value& {
        return member(extension(source, name), key);
    };
    PhysicalMaterial physical{
        .metallic = share(source.pbrMetallicRoughness.metallicFactor),
        .roughness = share(source.pbrMetallicRoughness.roughnessFactor),
        .occlusion_strength = share(source.occlusionTexture.strength),
        .ior = ior_of(number(field("KHR_materials_ior", "ior"), 1.5)),
        .specular_weight = share(number(field(kSpecular, "specularFactor"), 1)),
        .specular_tint = color_of(field(kSpecular, "specularColorFactor"), 1),
        .clearcoat = share(number(field(kClearcoat, "clearcoatFactor"), 0)),
        .clearcoat_roughness = share(number(field(kClearcoat, "clearcoatRoughnessFactor"), 0)),
        .clearcoat_normal_scale = static_cast<float>(
            number(member(field(kClearcoat, "clearcoatNormalTexture"), "scale"), 1)),
        .sheen = color_of(field(kSheen, "sheenColorFactor"), 0),
        .sheen_roughness = share(number(field(kSheen, "sheenRoughnessFactor"), 0)),
        .transmission = share(number(field(kTransmission, "transmissionFactor"), 0)),
        .thickness = amount(number(field(kVolume, "thicknessFactor"), 0)),
        .attenuation_color = color_of(field(kVolume, "attenuationColor"), 1)};
    if (const float distance = amount(number(field(kVolume, "attenuationDistance"), 0));
        distance > 0) {
        physical.attenuation_distance = distance;
    }
    return physical;
}

}  // namespace

Material factors_of(const tinygltf::Material& source) {
    const Value& strength = extension(source, "KHR_materials_emissive_strength");
    Material material{.name = source.name,
                      .reflectance = Reflectance::metallic_roughness,
                      .base_color = color_of(source.pbrMetallicRoughness.baseColorFactor, 1),
                      .emissive = color_of(source.emissiveFactor, 0,
                                           number(member(strength, "emissiveStrength"), 1)),
                      .normal_scale = static_cast<float>(source.normalTexture.scale),
                      .alpha_mode = alpha_mode_of(source.alphaMode),
                      .alpha_cutoff = static_cast<float>(source.alphaCutoff),
                      .sides = source.doubleSided ? Sides::both : Sides::front,
                      .physical = physical_factors_of(source)};
    if (const Value& glossy = extension(source, kSpecularGlossiness); glossy.IsObject()) {
        material.reflectance = Reflectance::specular_glossiness;
        material.base_color = color_of(member(glossy, "diffuseFactor"), 1);
        material.specular = color_of(member(glossy, "specularFactor"), 1);
        material.physical.metallic = 0;
        material.physical.roughness = 1 - share(number(member(glossy, "glossinessFactor"), 1));
    }
    if (source.extensions.contains("KHR_materials_unlit"))
        material.reflectance = Reflectance::unlit;
    return material;
}

}  // namespace rastrum::gltf
