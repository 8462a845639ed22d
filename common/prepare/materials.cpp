#include "common/prepare/materials.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/scene/material_maps.hpp"
#include "common/scene/traversal.hpp"
#include "common/support/parallel.hpp"
#include "common/support/refusals.hpp"

namespace rastrum {
namespace {

/// A highlight of the same width (Walter and others, 2007), and as bright as a dielectric's for the
/// default `specular`. Phong's lobe is as wide as Blinn's of four times the exponent.
void make_physical(Material& material) {
    const float exponent =
        material.shininess * (material.reflectance == Reflectance::phong ? 4.0F : 1.0F);
    const float strength = 1 / Material{}.specular.r;
    const Color& specular = material.specular;
    material.reflectance = Reflectance::metallic_roughness;
    material.physical = {.roughness = std::sqrt(std::sqrt(2 / (std::max(exponent, 0.0F) + 2))),
                         .specular_weight = std::min(
                             std::max({specular.r, specular.g, specular.b}) * strength, 1.0F),
                         .specular_tint = {std::max(specular.r * strength, 1.0F),
                                           std::max(specular.g * strength, 1.0F),
                                           std::max(specular.b * strength, 1.0F)}};
}

void drop_idle_maps(Material& material) {
    constexpr Color kBlack{0, 0, 0};
    PhysicalMaterial& more = material.physical;
    if (material.emissive == kBlack) material.emissive_map.reset();
    if (more.sheen == kBlack) more.sheen_map = more.sheen_roughness_map = std::nullopt;
    if (more.clearcoat <= 0)
        more.clearcoat_map = more.clearcoat_roughness_map = more.clearcoat_normal_map =
            std::nullopt;
    if (more.transmission <= 0) more.transmission_map = more.thickness_map = std::nullopt;
}

/// What is left of a material under a treatment.
Material as_shaded(Material material, const Treatment& treatment) {
    const Shading shading = treatment.shading;
    if (shading != Shading::automatic) material.reflectance = Reflectance::unlit;
    if (!is_physical(material.reflectance)) material.physical = {};
    if (material.reflectance == Reflectance::unlit) {
        material.emissive_map = material.normal_map = std::nullopt;
    } else if (treatment.all_physical && !is_physical(material.reflectance)) {
        make_physical(material);
    }
    drop_idle_maps(material);
    if (shading == Shading::wireframe) material.alpha_mode = AlphaMode::opaque;
    if (shading == Shading::normals && material.alpha_mode == AlphaMode::opaque)
        material.base_color_map.reset();
    return material;
}

std::int32_t style_of(const Material& material, Shading shading) {
    std::int32_t bits = 0;
    if (material.sides != Sides::back) bits |= style::kDrawsCounterClockwise;
    if (material.sides != Sides::front) bits |= style::kDrawsClockwise;
    if (material.alpha_mode == AlphaMode::mask) bits |= style::kMasked;
    if (material.alpha_mode == AlphaMode::blend) bits |= style::kBlended;
    for (const std::optional<TextureMap>* map : maps_of(material)) {
        if (map->has_value()) bits |= style::kMapped | ((*map)->uv_set != 0 ? style::kDetailed : 0);
    }
    if (material.normal_map || material.physical.clearcoat_normal_map) bits |= style::kDetailed;
    if (material.physical.transmission > 0) bits |= style::kTransmissive | style::kDetailed;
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
        check_limits();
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
    void check_limits() const {
        double texels = 0, chain_bytes = 0, largest = 0;
        for (std::size_t index = 0; index < keys_.size(); ++index) {
            const auto pixels = static_cast<double>(sources_[index]->size.pixel_count());
            const MipFormat& format = keys_[index].second;
            texels += pixels;
            chain_bytes += pixels * (format.has_alpha ? 8 : 4) * (format.has_mips ? 4.0 / 3 : 1);
            largest = std::max(largest, pixels);
        }
        require_at_most(texels, kMaxTexels, "pixels of textures");
        require_memory(chain_bytes + largest * sizeof(Rgba8), "the textures");
    }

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

MipFormat format_of(MapKind kind, const Material& material) {
    return {
        .encoding = kind < MapKind::normal ? Encoding::srgb : Encoding::linear,
        .has_alpha = (kind == MapKind::base_color && material.alpha_mode != AlphaMode::opaque) ||
                     kind == MapKind::specular_glossiness || kind == MapKind::specular_weight ||
                     kind == MapKind::sheen_roughness};
}

MaterialRecord record_of(const Material& material, ChainList& chains) {
    const PhysicalMaterial& more = material.physical;
    const auto rgb = [](const Color& color, float scale = 1) {
        return Rgb{color.r * scale, color.g * scale, color.b * scale};
    };
    const auto absorption = [&](float left) {
        return std::log2(std::max(left, 1e-30F)) / std::max(more.attenuation_distance, 1e-30F);
    };
    const float contrast = (more.ior - 1) / (more.ior + 1);
    const auto [r, g, b, a] = material.base_color;
    MaterialRecord record{
        {{r, g, b, a}},
        material.reflectance,
        material.alpha_cutoff,
        material.line_width,
        material.point_size,
        rgb(material.emissive),
        rgb(material.specular),
        material.shininess,
        material.normal_scale,
        more.metallic,
        more.roughness,
        more.occlusion_strength,
        more.ior,
        more.specular_weight,
        rgb(more.specular_tint, contrast * contrast),
        more.clearcoat,
        more.clearcoat_roughness,
        more.clearcoat_normal_scale,
        rgb(more.sheen),
        more.sheen_roughness,
        more.transmission,
        more.thickness,
        {absorption(more.attenuation_color.r), absorption(more.attenuation_color.g),
         absorption(more.attenuation_color.b)}};
    const auto maps = maps_of(material);
    static_assert(std::tuple_size_v<decltype(maps)> == kMapKinds);
    for (int kind = 0; kind < kMapKinds; ++kind) {
        record.maps[kind] =
            chains.add(*maps[kind], format_of(static_cast<MapKind>(kind), material));
    }
    return record;
}

}  // namespace

PreparedMaterials prepare_materials(const Scene& scene, std::span<const NodeId> drawn_nodes,
                                    const Treatment& treatment, const PreparedMaterials& earlier) {
    std::vector<bool> used(scene.materials().size());
    for (const NodeId node : drawn_nodes) {
        for (const Drawable& drawn : scene.node(node).drawables)
            used[index_of(drawn.material)] = true;
    }
    PreparedMaterials result;
    ChainList chains(scene);
    for (std::size_t index = 0; index < used.size(); ++index) {
        const Material material =
            used[index] ? as_shaded(scene.materials()[index], treatment) : Material{};
        result.records.push_back(record_of(material, chains));
        result.styles.push_back(style_of(material, treatment.shading));
    }
    chains.build(earlier, result);
    return result;
}

}  // namespace rastrum
