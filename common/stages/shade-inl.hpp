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
    return surface.colors.emissive_reflectance.w == F(static_cast<float>(reflectance));
}

/// The directions at a surface that all lights share. The one to the eye is left at its own length,
/// which saves a division.
template <class F>
struct Viewing {
    Vector3<F> normal, toward_eye;
    F eye_length;
};

template <class F>
RASTRUM_STAGE Viewing<F> viewing_of(const View& view, const Surface<F>& surface) {
    const Vector3<F> toward_eye =
        fma(broadcast<F>(view.toward_eye[0]), surface.at.x,
            fma(broadcast<F>(view.toward_eye[1]), surface.at.y, broadcast<F>(view.toward_eye[2])));
    return {normalize(surface.normal), toward_eye, sqrt(dot(toward_eye, toward_eye))};
}

template <class F>
struct LightAngles {
    F facing;             ///< N.L
    F squared_alignment;  ///< Of N.H (Blinn, 1977) or of R.V (Phong, 1975); 0 where that is
                          ///< negative.
};

template <class F>
RASTRUM_STAGE LightAngles<F> angles_to(const Vector3<F>& light, const Surface<F>& surface,
                                       const Viewing<F>& viewing) {
    const auto& [normal, toward_eye, eye_length] = viewing;
    const F facing = dot(normal, light);
    const Vector3<F> halfway = fma(light, eye_length, toward_eye);
    F cosine = dot(normal, halfway), squared_length = dot(halfway, halfway);
    if (const MaskOf<F> phong = has_reflectance(surface, Reflectance::phong); any(phong)) {
        cosine = select(
            phong, fma(facing + facing, dot(normal, toward_eye), -dot(light, toward_eye)), cosine);
        squared_length = select(phong, eye_length * eye_length, squared_length);
    }
    return {facing, max(cosine, F(0.0F)) * cosine / max(squared_length, F(kTiny))};
}

/// Lambert's term and the highlight, under a white light.
template <class F>
RASTRUM_STAGE Vector3<F> reflectance_at(const LightAngles<F>& angles,
                                        const MaterialColors<F>& colors) {
    const Vector4<F>& specular = colors.specular_shininess;
    const F highlight =
        select(angles.facing > F(0.0F), pow(angles.squared_alignment, specular.w * 0.5F), F(0.0F));
    return fma(xyz(colors.base), max(angles.facing, F(0.0F)), xyz(specular) * highlight);
}

/// Linear colour and straight alpha, each from 0 to 1. Only a blended surface has an alpha below 1.
template <class F>
RASTRUM_STAGE Vector4<F> finish_color(const View& view, const Surface<F>& surface,
                                      const Vector3<F>& normal, const Vector3<F>& lit_color) {
    Vector3<F> color = lit_color;
    MaskOf<F> unlit = has_reflectance(surface, Reflectance::unlit);
    if (const MaskOf<F> stroke = has_any(surface.style, style::kLines | style::kPoints);
        any(stroke)) {
        unlit = unlit || (stroke && !(dot(normal, normal) > F(0.0F)));
    }
    if (any(unlit)) color = select(unlit, xyz(surface.colors.base), color);
    if (view.shows_normals)
        color = fma(normal, F(0.5F), broadcast<F>(std::array{0.5F, 0.5F, 0.5F}));
    const F alpha =
        select(has_any(surface.style, style::kBlended), saturate(surface.colors.base.w), F(1.0F));
    return {saturate(color.x), saturate(color.y), saturate(color.z), alpha};
}

/// Textures and lights the first `count` surfaces. Each step runs over all of them before the next
/// starts: the loops are then short enough for a CPU to overlap their divisions and cache misses.
template <class F, std::size_t Most>
RASTRUM_STAGE void shade_surfaces(const ShadingData& data, std::array<Surface<F>, Most>& surfaces,
                                  std::size_t count, Vector4<F>* colors) {
    const View& view = data.view;
    const auto each = [&](auto step) {
        for (std::size_t index = 0; index < (Most == 1 ? 1 : count); ++index)
            step(index, surfaces[index]);
    };
    std::array<PendingSample<F>, Most> samples;
    each(
        [&](std::size_t index, Surface<F>& surface) { start_maps(data, surface, samples[index]); });
    each([&](std::size_t index, Surface<F>& surface) {
        finish_base_color(samples[index], surface);
    });

    std::array<Viewing<F>, Most> viewings;
    std::array<Vector3<F>, Most> sums, light_colors;
    std::array<LightAngles<F>, Most> angles;
    each([&](std::size_t index, const Surface<F>& surface) {
        viewings[index] = viewing_of(view, surface);
        sums[index] = fma(xyz(surface.colors.base), broadcast<F>(view.ambient),
                          xyz(surface.colors.emissive_reflectance));
    });
    for (std::int32_t light = 0; light < view.light_count; ++light) {
        each([&](std::size_t index, const Surface<F>& surface) {
            const IncidentLight<F> incident = incident_light(view.lights[light], surface.position);
            light_colors[index] = incident.color;
            angles[index] = angles_to(incident.direction, surface, viewings[index]);
        });
        each([&](std::size_t index, const Surface<F>& surface) {
            sums[index] = fma(light_colors[index], reflectance_at(angles[index], surface.colors),
                              sums[index]);
        });
    }
    each([&](std::size_t index, const Surface<F>& surface) {
        colors[index] = finish_color(view, surface, viewings[index].normal, sums[index]);
    });
}

/// The surface of one primitive at one position, before its textures.
RASTRUM_STAGE Surface<float> surface_at(const ShadingData& data, SlotOwner owner, PrimitiveId id,
                                        Subpixel<std::int32_t> at) {
    Primitive<float> primitive{};
    fetch_primitive(data, owner.instance,
                    find_vertices(data.scene, owner.cluster, primitive_of(id)), primitive);
    Surface<float> surface{};
    interpolate_surface(data, primitive, at, surface);
    return surface;
}

/// Stages 7 to 9 for one fragment.
RASTRUM_STAGE Vector4<float> shade_fragment(const ShadingData& data, SlotOwner owner,
                                            PrimitiveId id, Subpixel<std::int32_t> at) {
    std::array surfaces{surface_at(data, owner, id, at)};
    Vector4<float> color{};
    shade_surfaces(data, surfaces, 1, &color);
    return color;
}

/// An alpha mask is tested at the pixel's centre, for all of its samples.
RASTRUM_STAGE bool passes_alpha_mask(const ShadingData& data, SlotOwner owner, PrimitiveId id,
                                     std::int32_t column, std::int32_t row) {
    const Surface<float> surface = surface_at(data, owner, id, center_of(column, row));
    return passes_alpha_mask(data.scene, data.scene.materials[surface.material], surface);
}

RASTRUM_LANES_END
