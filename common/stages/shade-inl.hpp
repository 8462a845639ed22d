#pragma once

#include "common/stages/maps-inl.hpp"

/// Stage 9: lighting, in view space.
RASTRUM_LANES_BEGIN

template <class F>
struct IncidentLight {
    Vector3<F> direction;  ///< Toward the light, of unit length.
    Vector3<F> color;
};

template <class F>
RASTRUM_STAGE IncidentLight<F> incident_light(const LightRecord& light,
                                              const Vector3<F>& position) {
    const Vector3<F> axis = broadcast<F>(light.toward_light), color = broadcast<F>(light.color);
    if (light.kind == LightKind::directional) return {axis, color};

    const Vector3<F> offset = broadcast<F>(light.position) - position;
    const F distance = sqrt(max(dot(offset, offset), F(kTiny)));
    const Vector3<F> direction = offset * (F(1.0F) / distance);
    // The window and the cone are those that KHR_lights_punctual recommends.
    const F reach = distance * light.inverse_range;
    F strength = saturate(fma(-(reach * reach), reach * reach, F(1.0F))) /
                 polynomial(distance, light.falloff[0], light.falloff[1], light.falloff[2]);
    if (light.kind == LightKind::spot) {
        const F cone =
            saturate(fma(dot(axis, direction), F(light.cone_scale), F(light.cone_offset)));
        strength = strength * (cone * cone);
    }
    return {direction, color * strength};
}

template <class F>
RASTRUM_STAGE MaskOf<F> has_reflectance(const Surface<F>& surface, Reflectance reflectance) {
    return surface.emissive_reflectance.w == F(static_cast<float>(reflectance));
}

/// What one light adds: Lambert's term, and the highlight of Blinn (1977) or of Phong (1975).
template <class F>
RASTRUM_STAGE Vector3<F> reflected_light(const Surface<F>& surface, const Vector3<F>& toward_eye,
                                         const IncidentLight<F>& light) {
    const F facing = dot(surface.normal, light.direction);
    F alignment = dot(surface.normal, normalize(light.direction + toward_eye));
    if (const MaskOf<F> phong = has_reflectance(surface, Reflectance::phong); any(phong)) {
        const F mirrored = difference_of_products(facing + facing, dot(surface.normal, toward_eye),
                                                  F(1.0F), dot(light.direction, toward_eye));
        alignment = select(phong, mirrored, alignment);
    }
    const Vector4<F>& specular = surface.specular_shininess;
    const F highlight = select(facing > F(0.0F), pow(alignment, specular.w), F(0.0F));
    return light.color *
           fma(xyz(surface.base_color), max(facing, F(0.0F)), xyz(specular) * highlight);
}

template <class F>
RASTRUM_STAGE Vector3<F> lit_color(const View& view, const Surface<F>& surface) {
    const Vector3<F> toward_eye = normalize(
        fma(broadcast<F>(view.toward_eye[0]), surface.at.x,
            fma(broadcast<F>(view.toward_eye[1]), surface.at.y, broadcast<F>(view.toward_eye[2]))));
    Vector3<F> color =
        fma(xyz(surface.base_color), broadcast<F>(view.ambient), xyz(surface.emissive_reflectance));
    for (std::int32_t index = 0; index < view.light_count; ++index) {
        color = color + reflected_light(surface, toward_eye,
                                        incident_light(view.lights[index], surface.position));
    }
    return color;
}

/// Linear colour and straight alpha, each from 0 to 1. Only a blended surface has an alpha below 1.
template <class F>
RASTRUM_STAGE Vector4<F> light_surface(const View& view, const Surface<F>& surface) {
    Vector3<F> color = xyz(surface.base_color);
    if (view.shows_normals) {
        color = fma(surface.normal, F(0.5F), broadcast<F>(std::array{0.5F, 0.5F, 0.5F}));
    } else if (const MaskOf<F> lit = !has_reflectance(surface, Reflectance::unlit); any(lit)) {
        const MaskOf<F> has_normal = dot(surface.normal, surface.normal) > F(0.0F) ||
                                     !has_any(surface.style, style::kLines | style::kPoints);
        color = select(lit && has_normal, lit_color(view, surface), color);
    }
    const F alpha = select(has_any(surface.style, style::kBlended), surface.base_color.w, F(1.0F));
    return {saturate(color.x), saturate(color.y), saturate(color.z), saturate(alpha)};
}

/// The surface of one primitive at one position, before its textures.
RASTRUM_STAGE Surface<float> surface_at(const ShadingData& data, SlotOwner owner, PrimitiveId id,
                                        Subpixel<std::int32_t> at) {
    Surface<float> surface{};
    interpolate_surface(data,
                        find_primitive(data.scene, owner.instance, owner.cluster, primitive_of(id)),
                        at, surface);
    return surface;
}

/// Stages 7 to 9 for one fragment.
RASTRUM_STAGE Vector4<float> shade_fragment(const ShadingData& data, SlotOwner owner,
                                            PrimitiveId id, Subpixel<std::int32_t> at) {
    Surface<float> surface = surface_at(data, owner, id, at);
    apply_maps(data, surface);
    return light_surface(data.view, surface);
}

/// An alpha mask is tested at the pixel's centre, for all of its samples.
RASTRUM_STAGE bool passes_alpha_mask(const ShadingData& data, SlotOwner owner, PrimitiveId id,
                                     std::int32_t column, std::int32_t row) {
    const Surface<float> surface = surface_at(data, owner, id, center_of(column, row));
    return passes_alpha_mask(data.scene, data.scene.materials[surface.material], surface);
}

RASTRUM_LANES_END
