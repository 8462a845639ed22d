#include "common/prepare/materials.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/scene/traversal.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

/// What is left of a material under a shading mode.
Material as_shaded(Material material, Shading shading) {
    if (shading == Shading::automatic) {
        if (material.reflectance == Reflectance::unlit) material.normal_map.reset();
        if (material.reflectance == Reflectance::unlit || material.emissive == Color{0, 0, 0}) {
            material.emissive_map.reset();
        }
        return material;
    }
    const Material plain;
    material.reflectance =
        shading == Shading::phong ? Reflectance::blinn_phong : Reflectance::unlit;
    material.specular = plain.specular;
    material.shininess = plain.shininess;
    material.emissive = plain.emissive;
    material.emissive_map.reset();
    material.normal_map.reset();
    if (shading == Shading::wireframe) material.alpha_mode = AlphaMode::opaque;
    if (shading == Shading::normals && material.alpha_mode == AlphaMode::opaque) {
        material.base_color_map.reset();
    }
    return material;
}

std::int32_t style_of(const Material& material, Shading shading) {
    std::int32_t bits = 0;
    if (material.sides != Sides::back) bits |= style::kDrawsCounterClockwise;
    if (material.sides != Sides::front) bits |= style::kDrawsClockwise;
    if (material.alpha_mode == AlphaMode::mask) bits |= style::kMasked;
    if (material.alpha_mode == AlphaMode::blend) bits |= style::kBlended;
    if (material.base_color_map || material.emissive_map || material.normal_map)
        bits |= style::kMapped;
    const bool second_set = material.base_color_map && material.base_color_map->uv_set != 0;
    if (second_set || material.emissive_map || material.normal_map) bits |= style::kDetailed;
    if (shading == Shading::wireframe) bits |= style::kWireframe;
    return bits;
}

/// Numbers the chains that the materials ask for, and then builds them.
class ChainList {
public:
    explicit ChainList(const Scene& scene) : scene_(scene) {}

    MapRecord add(const std::optional<TextureMap>& map, MipFormat format) {
        if (!map) return {};
        const Sampler& sampler = map->sampler;
        format.repeats_u = sampler.wrap_u == Wrap::repeat;
        format.repeats_v = sampler.wrap_v == Wrap::repeat;
        format.has_mips = sampler.mip != MipFilter::none;
        const ChainKey key{scene_.texture_revision(map->texture), format};
        const auto [entry, added] =
            indices_.try_emplace(key, static_cast<std::int32_t>(keys_.size()));
        if (added) {
            keys_.push_back(key);
            sources_.push_back(&scene_.texture(map->texture));
        }
        return {entry->second, map->uv_set, sampler, map->uv_transform != TextureMap{}.uv_transform,
                map->uv_transform};
    }

    void build(const PreparedMaterials& earlier, PreparedMaterials& result) const {
        result.chain_keys = keys_;
        result.chains.resize(keys_.size());
        for (std::size_t index = 0; index < earlier.chains.size(); ++index) {
            const auto found = indices_.find(earlier.chain_keys[index]);
            if (found != indices_.end()) result.chains[found->second] = earlier.chains[index];
        }
        std::vector<std::size_t> missing;
        for (std::size_t index = 0; index < keys_.size(); ++index) {
            if (result.chains[index].words.empty()) missing.push_back(index);
        }
        // A decoder is serial, so the largest must start first.
        std::ranges::sort(missing, std::greater{},
                          [&](std::size_t index) { return sources_[index]->size.pixel_count(); });
        parallel_in_order(missing.size(), [&](std::size_t place) {
            const std::size_t index = missing[place];
            result.chains[index] = build_mip_chain(decode(*sources_[index]), keys_[index].second);
        });
        for (const MipChain& chain : result.chains) result.textures.push_back(chain.record);
    }

private:
    static Image decode(const Texture& texture) {
        Image image = texture.decode();
        if (image.size != texture.size || image.pixels.size() != texture.size.pixel_count()) {
            throw InputError(fmt::format("texture '{}' is not of the {}x{} pixels that it declares",
                                         texture.name, texture.size.width, texture.size.height));
        }
        return image;
    }

    const Scene& scene_;
    std::map<ChainKey, std::int32_t> indices_;
    std::vector<ChainKey> keys_;
    std::vector<const Texture*> sources_;
};

MaterialRecord record_of(const Material& material, ChainList& chains) {
    const auto quad = [](const Color& color, float w) {
        return Quad<float>{{color.r, color.g, color.b, w}};
    };
    return {quad(material.base_color, material.base_color.a),
            quad(material.specular, material.shininess),
            quad(material.emissive, static_cast<float>(material.reflectance)),
            chains.add(material.base_color_map,
                       {.has_alpha = material.alpha_mode != AlphaMode::opaque}),
            chains.add(material.emissive_map, {.has_alpha = false}),
            chains.add(material.normal_map, {.encoding = Encoding::linear, .has_alpha = false}),
            material.normal_scale,
            material.alpha_cutoff,
            material.line_width,
            material.point_size};
}

}  // namespace

PreparedMaterials prepare_materials(const Scene& scene, std::span<const NodeId> drawn_nodes,
                                    Shading shading, const PreparedMaterials& earlier) {
    std::vector<bool> used(scene.materials().size());
    for (const NodeId node : drawn_nodes) {
        for (const Drawable& drawn : scene.node(node).drawables)
            used[index_of(drawn.material)] = true;
    }
    PreparedMaterials result;
    ChainList chains(scene);
    for (std::size_t index = 0; index < used.size(); ++index) {
        const Material material =
            used[index] ? as_shaded(scene.materials()[index], shading) : Material{};
        result.records.push_back(record_of(material, chains));
        result.styles.push_back(style_of(material, shading));
    }
    chains.build(earlier, result);
    return result;
}

}  // namespace rastrum
