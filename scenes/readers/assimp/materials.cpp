#include "scenes/readers/assimp/materials.hpp"

#include <span>

#include <fmt/core.h>

#include <rastrum/color_spaces.hpp>

#include "common/support/suffix.hpp"
#include "scenes/readers/surface/materials.hpp"

namespace rastrum::assimp {
namespace {

Color to_color(const aiColor4D& color) { return {color.r, color.g, color.b}; }

Wrap wrap_of(std::optional<float> mode) {
    if (mode == static_cast<float>(aiTextureMapMode_Clamp)) return Wrap::clamp;
    return mode == static_cast<float>(aiTextureMapMode_Mirror) ? Wrap::mirror : Wrap::repeat;
}

}  // namespace

Materials::Materials(const aiScene& source, Import& import) : source_(source), import_(import) {
    for (const aiMaterial* material : std::span(source.mMaterials, source.mNumMaterials)) {
        for (const aiMaterialProperty* property :
             std::span(material->mProperties, material->mNumProperties)) {
            if (property->mSemantic == aiTextureType_NONE) continue;
            const auto name =
                text_of(*material, AI_MATKEY_TEXTURE(property->mSemantic, property->mIndex));
            import.mention(name.value_or(""), import.path().parent_path());
        }
    }
}

const aiMaterial& Materials::material_at(unsigned index) const {
    if (index >= source_.mNumMaterials)
        throw InputError(fmt::format("there is no material {}", index));
    return *source_.mMaterials[index];
}

unsigned Materials::uv_set_of(unsigned index) const {
    const float set = number_of(material_at(index), AI_MATKEY_UVWSRC_DIFFUSE(0)).value_or(0);
    return set >= 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? static_cast<unsigned>(set) : 0;
}

MaterialId Materials::of(unsigned index, const Mesh& mesh) {
    const auto [entry, is_new] = materials_.try_emplace({index, mesh.colors.empty()});
    if (is_new)
        entry->second =
            import_.scene().add_material(convert(material_at(index), plain_material(mesh)));
    return entry->second;
}

Material Materials::convert(const aiMaterial& source, Material material) {
    const std::string name = text_of(source, AI_MATKEY_NAME).value_or("");
    if (name == AI_DEFAULT_MATERIAL_NAME) return material;
    material.name = name;
    if (const auto diffuse = color_of(source, AI_MATKEY_COLOR_DIFFUSE)) {
        material.base_color = to_color(*diffuse);
        if (suffix_of(import_.path()) == ".3mf")
            material.base_color = rastrum::to_color(Srgb{diffuse->r, diffuse->g, diffuse->b});
    }
    if (const auto specular = color_of(source, AI_MATKEY_COLOR_SPECULAR)) {
        set_highlight(material, to_color(*specular),
                      number_of(source, AI_MATKEY_SHININESS).value_or(0));
    }
    if (const auto emissive = color_of(source, AI_MATKEY_COLOR_EMISSIVE))
        material.emissive = to_color(*emissive);
    // Exporters disagree on which end is opaque, and none means a wholly invisible surface.
    if (const float opacity = number_of(source, AI_MATKEY_OPACITY).value_or(1);
        opacity > 0 && opacity < 1) {
        material.base_color.a = opacity;
        material.alpha_mode = AlphaMode::blend;
    }
    add_maps(source, material);
    return material;
}

/// In these formats a map takes the place of its colour.
void Materials::add_maps(const aiMaterial& source, Material& material) {
    material.base_color_map = map_of(source, aiTextureType_DIFFUSE);
    if (!material.base_color_map)
        material.base_color_map = map_of(source, aiTextureType_BASE_COLOR);
    if (material.base_color_map) material.base_color = {1, 1, 1, material.base_color.a};
    material.emissive_map = map_of(source, aiTextureType_EMISSIVE);
    if (material.emissive_map) material.emissive = {1, 1, 1};
    if (const auto map = map_of(source, aiTextureType_OPACITY))
        derived_.set_opacity_map(material, *map);
    auto bump = map_of(source, aiTextureType_NORMALS);
    if (!bump) bump = map_of(source, aiTextureType_HEIGHT);
    if (bump) derived_.set_bump_map(material, *bump);
}

std::optional<TextureMap> Materials::map_of(const aiMaterial& material, aiTextureType type) {
    const std::string name = text_of(material, AI_MATKEY_TEXTURE(type, 0)).value_or("");
    if (name.empty()) return std::nullopt;
    if (!textures_.contains(name)) textures_.emplace(name, texture(name));
    const std::optional<TextureId> id = textures_.at(name);
    if (!id) return std::nullopt;
    // Offset in u and v, scale in u and v, and a rotation, on coordinates whose v runs up.
    const auto placement =
        color_of(material, AI_MATKEY_UVTRANSFORM(type, 0)).value_or(aiColor4D(0, 0, 1, 1));
    return TextureMap{.texture = *id,
                      .sampler = {wrap_of(number_of(material, AI_MATKEY_MAPPINGMODE_U(type, 0))),
                                  wrap_of(number_of(material, AI_MATKEY_MAPPINGMODE_V(type, 0)))},
                      .uv_transform = flipped_uv_transform({placement.b, placement.a},
                                                           {placement.r, placement.g})};
}

std::optional<TextureId> Materials::texture(const std::string& name) {
    const aiTexture* const embedded = source_.GetEmbeddedTexture(name.c_str());
    // A height of 0 marks an image file, whose width is its size in bytes.
    if (embedded == nullptr || embedded->mHeight != 0 || embedded->pcData == nullptr) {
        return import_.texture_file(name, import_.path().parent_path(),
                                    [&] { return import_.path().string(); });
    }
    const std::string file(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
    return import_.embedded_texture(Bytes::own(file), "texture " + name);
}

}  // namespace rastrum::assimp
