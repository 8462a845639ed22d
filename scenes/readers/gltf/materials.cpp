#include "scenes/readers/gltf/materials.hpp"

#include <cmath>

#include <rastrum/choice.hpp>

#include "scenes/readers/gltf/material_factors.hpp"

namespace rastrum::gltf {
namespace {

using tinygltf::Value;

constexpr const char* kVariants = "KHR_materials_variants";

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

std::pair<Filter, MipFilter> filters_of(int mode) {
    switch (mode) {
        case TINYGLTF_TEXTURE_FILTER_NEAREST:
            return {Filter::nearest, MipFilter::none};
        case TINYGLTF_TEXTURE_FILTER_LINEAR:
            return {Filter::linear, MipFilter::none};
        case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST:
            return {Filter::nearest, MipFilter::nearest};
        case TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST:
            return {Filter::linear, MipFilter::nearest};
        case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR:
            return {Filter::nearest, MipFilter::linear};
        default:
            return {Filter::linear, MipFilter::linear};
    }
}

Sampler sampler_of(const tinygltf::Sampler& source) {
    const auto [minify, mip] = filters_of(source.minFilter);
    return {wrap_of(source.wrapS), wrap_of(source.wrapT), filters_of(source.magFilter).first,
            minify, mip};
}

/// KHR_texture_transform scales, turns counter-clockwise with v down, then offsets.
std::array<float, 6> uv_transform_of(const Value& transform) {
    const double angle = number(member(transform, "rotation"), 0);
    const auto pair = [&](const char* key, double otherwise) {
        const Value& values = member(transform, key);
        return std::array{number_at(values, 0, otherwise), number_at(values, 1, otherwise)};
    };
    const auto scale = pair("scale", 1), offset = pair("offset", 0);
    const std::array rows{std::cos(angle) * scale[0],  std::sin(angle) * scale[1], offset[0],
                          -std::sin(angle) * scale[0], std::cos(angle) * scale[1], offset[1]};
    std::array<float, 6> narrowed{};
    std::ranges::copy(rows, narrowed.begin());
    return narrowed;
}

}  // namespace

struct Materials::TextureReference {
    int index, uv_set;
    const Value& transform;

    explicit TextureReference(const auto& info)
        : index(info.index),
          uv_set(info.texCoord),
          transform(extension(info, "KHR_texture_transform")) {}
    explicit TextureReference(const Value& info)
        : index(integer(member(info, "index"))),
          uv_set(integer(member(info, "texCoord"), 0)),
          transform(member(member(info, "extensions"), "KHR_texture_transform")) {}
};

Materials::Materials(const Document& document, Import& import)
    : document_(document), import_(import) {
    if (!import.options().variant) return;
    std::vector<std::string> names;
    for (const Value& variant :
         elements(member(extension(document.model, kVariants), "variants"))) {
        names.push_back(member(variant, "name").Get<std::string>());
    }
    variant_ = static_cast<int>(choose(names, *import.options().variant, "variant"));
}

int Materials::material_index(const tinygltf::Primitive& primitive) const {
    for (const Value& mapping : elements(member(extension(primitive, kVariants), "mappings"))) {
        for (const Value& variant : elements(member(mapping, "variants"))) {
            if (integer(variant) == variant_) return integer(member(mapping, "material"));
        }
    }
    return primitive.material;
}

const BoundMaterial& Materials::of(const tinygltf::Primitive& primitive) {
    const int index = material_index(primitive);
    if (const auto found = materials_.find(index); found != materials_.end()) return found->second;
    if (index == -1) return materials_[index] = convert(tinygltf::Material());
    const tinygltf::Material& source = at(document_.model.materials, index, "materials");
    return materials_[index] = within("materials", index, [&] { return convert(source); });
}

BoundMaterial Materials::convert(const tinygltf::Material& source) {
    Material material = factors_of(source);
    BoundMaterial bound;
    const auto map = [&](const auto& info) {
        return map_of(TextureReference(info), bound.uv_sets);
    };
    const auto extension_map = [&](const char* name, const char* key) {
        return map(member(extension(source, name), key));
    };
    // The maps that matter most come first, because only the first two UV sets are read.
    PhysicalMaterial& physical = material.physical;
    if (extension(source, kSpecularGlossiness).IsObject()) {
        material.base_color_map = extension_map(kSpecularGlossiness, "diffuseTexture");
        physical.specular_glossiness_map =
            extension_map(kSpecularGlossiness, "specularGlossinessTexture");
    } else {
        material.base_color_map = map(source.pbrMetallicRoughness.baseColorTexture);
        physical.metallic_roughness_map = map(source.pbrMetallicRoughness.metallicRoughnessTexture);
    }
    material.emissive_map = map(source.emissiveTexture);
    material.normal_map = map(source.normalTexture);
    physical.occlusion_map = map(source.occlusionTexture);
    physical.transmission_map = extension_map(kTransmission, "transmissionTexture");
    physical.thickness_map = extension_map(kVolume, "thicknessTexture");
    physical.specular_weight_map = extension_map(kSpecular, "specularTexture");
    physical.specular_tint_map = extension_map(kSpecular, "specularColorTexture");
    physical.clearcoat_map = extension_map(kClearcoat, "clearcoatTexture");
    physical.clearcoat_roughness_map = extension_map(kClearcoat, "clearcoatRoughnessTexture");
    physical.clearcoat_normal_map = extension_map(kClearcoat, "clearcoatNormalTexture");
    physical.sheen_map = extension_map(kSheen, "sheenColorTexture");
    physical.sheen_roughness_map = extension_map(kSheen, "sheenRoughnessTexture");
    // Without its map, the factor would make the whole surface glow.
    if (source.emissiveTexture.index >= 0 && !material.emissive_map) material.emissive = {};
    if (bound.uv_sets.empty()) bound.uv_sets.push_back(0);
    bound.id = import_.scene().add_material(std::move(material));
    return bound;
}

std::optional<TextureMap> Materials::map_of(const TextureReference& reference,
                                            std::vector<int>& uv_sets) {
    if (reference.index == -1) return std::nullopt;
    const tinygltf::Texture& texture = at(document_.model.textures, reference.index, "textures");
    const int source =
        integer(member(extension(texture, "EXT_texture_webp"), "source"), texture.source);
    if (source == -1) {
        import_.warn(fmt::format("textures[{}] has no image in a known format", reference.index));
        return std::nullopt;
    }
    const std::optional<TextureId> id = image(source);
    if (!id) return std::nullopt;

    const int uv_set = integer(member(reference.transform, "texCoord"), reference.uv_set);
    const auto slot = static_cast<int>(std::ranges::find(uv_sets, uv_set) - uv_sets.begin());
    if (slot == 2) {
        import_.warn(fmt::format("textures[{}] is left out: a material can read only two UV sets",
                                 reference.index));
        return std::nullopt;
    }
    if (std::cmp_equal(slot, uv_sets.size())) uv_sets.push_back(uv_set);
    const Sampler sampler =
        texture.sampler == -1
            ? Sampler{}
            : sampler_of(at(document_.model.samplers, texture.sampler, "samplers"));
    return TextureMap{*id, sampler, slot, uv_transform_of(reference.transform)};
}

std::optional<TextureId> Materials::image(int index) {
    if (const auto found = images_.find(index); found != images_.end()) return found->second;
    const ImageSource& source = at(document_.images, index, "images");
    const std::string name = fmt::format("images[{}]", index);
    const std::optional<Bytes> embedded = within("images", index, [&] {
        return source.uri.empty() ? at(document_.views, source.buffer_view, "bufferViews")
                                  : data_of_uri(source.uri);
    });
    if (embedded) return images_[index] = import_.embedded_texture(*embedded, name);
    return images_[index] = import_.texture_file(source.uri, import_.path().parent_path(), [&] {
        return import_.path().string() + ": " + name;
    });
}

}  // namespace rastrum::gltf
