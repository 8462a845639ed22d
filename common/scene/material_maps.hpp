#pragma once

#include <array>

#include <rastrum/material.hpp>

namespace rastrum {

/// Pointers to every map of a material, in the order of `MapKind`.
template <class MaybeConstMaterial>
auto maps_of(MaybeConstMaterial& material) {
    auto& more = material.physical;
    return std::array{&material.base_color_map,
                      &material.emissive_map,
                      &more.specular_glossiness_map,
                      &more.specular_tint_map,
                      &more.sheen_map,
                      &material.normal_map,
                      &more.metallic_roughness_map,
                      &more.occlusion_map,
                      &more.specular_weight_map,
                      &more.clearcoat_map,
                      &more.clearcoat_roughness_map,
                      &more.clearcoat_normal_map,
                      &more.sheen_roughness_map,
                      &more.transmission_map,
                      &more.thickness_map};
}

}  // namespace rastrum
