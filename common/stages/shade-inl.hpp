#pragma once

#include "common/stages/phong-inl.hpp"
#include "common/stages/physical-inl.hpp"
#include "common/stages/tone_map-inl.hpp"

/// Stage 9: lighting, in view space. Each function gives linear colour and straight alpha.
RASTRUM_LANES_BEGIN

enum class ShadingKind : std::uint8_t { plain, materials, either };

template <class F>
RASTRUM_STAGE Vector4<F> with_alpha(const Vector3<F>& color, const Surface<F>& surface, F alpha) {
    return {color.x, color.y, color.z,
            select(has_any(surface.style, style::kBlended), saturate(alpha), F(1.0F))};
}

template <class F>
RASTRUM_STAGE Vector3<F> saturate(const Vector3<F>& color) {
    return {saturate(color.x), saturate(color.y), saturate(color.z)};
}

/// Lines and points without a normal keep their own colour.
template <class F>
RASTRUM_STAGE Vector3<F> unless_bare(const Surface<F>& surface, const Vector3<F>& lit,
                                     const Vector3<F>& own) {
    const MaskOf<F> stroke = has_any(surface.style, style::kLines | style::kPoints);
    if (!any(stroke)) return lit;
    return select(stroke && !(dot(surface.normal, surface.normal) > F(0.0F)), saturate(own), lit);
}

template <class F>
RASTRUM_STAGE Vector3<F> light_phong(const MaterialAt<F>& at, const Vector3<F>& color,
                                     const Vector3<F>& normal, const Vector3<F>& smooth_normal,
                                     F openness) {
    const MaterialRecord& material = at.material;
    const Lighting& lighting = at.data.view.lighting;
    const Viewing<F> viewing = viewing_of(normal, toward_eye(at.data.view, at.surface.at));
    Vector3<F> sum = color * broadcast<F>(lighting.ambient) * openness;
    for_each_light(lighting, at.surface, smooth_normal, [&](const IncidentLight<F>& light) {
        const LightAngles<F> angles = angles_to(light.direction, viewing, material.reflectance);
        sum = fma(light.color, phong_color(angles, color, material.specular, material.shininess),
                  sum);
    });
    return sum;
}

template <class F>
RASTRUM_LARGE_STAGE Vector4<F> shade_material(const MaterialAt<F>& at) {
    const auto& [data, material, surface] = at;
    const Lighting& lighting = data.view.lighting;
    const Vector4<F> base = surface.base_color * at.texel(MapKind::base_color);
    if (material.reflectance == Reflectance::unlit)
        return with_alpha(saturate(xyz(base)), surface, base.w);

    const Vector3<F> smooth_normal = normalize(surface.normal);
    const Vector3<F> normal =
        mapped_normal(at, MapKind::normal, material.normal_scale, smooth_normal);
    const Vector3<F> emission = xyz(at.texel(MapKind::emissive)) * broadcast<F>(material.emissive);
    F openness = mix(F(1.0F), at.texel(MapKind::occlusion).x, F(material.occlusion_strength));
    if (lighting.has(ImageKind::occlusion)) {
        openness =
            openness * sample_view(lighting.image(ImageKind::occlusion), surface.at, F(0.0F)).x;
    }
    const Vector3<F> light =
        is_physical(material.reflectance)
            ? PhysicalShader<F>(at, smooth_normal, openness)
                  .shade(base_layer(at, xyz(base), normal), emission)
            : light_phong(at, xyz(base), normal, smooth_normal, openness) + emission;
    return with_alpha(unless_bare(surface, tone_map(lighting, light), xyz(base)), surface, base.w);
}

/// `Shading::automatic`. It takes the lanes' materials one at a time, so that each pays only for
/// the features that it has.
template <class F>
RASTRUM_STAGE Vector4<F> shade_materials(const ShadingData& data, const Surface<F>& surface) {
    Vector4<F> color = surface.base_color;
    for_each_material(data.scene, surface, surface.material >= IntOf<F>(0),
                      [&](const MaterialRecord& material, MaskOf<F> lanes) {
                          color = select(
                              lanes, shade_material(MaterialAt<F>{data, material, surface}), color);
                      });
    return color;
}

/// Every other shading, for the first `count` surfaces. Each step runs over all of them before the
/// next starts: the loops are then short enough for a CPU to overlap divisions and cache misses.
template <class F, std::size_t Most>
RASTRUM_STAGE void shade_plainly(const ShadingData& data, std::array<Surface<F>, Most>& surfaces,
                                 std::size_t count, Vector4<F>* colors) {
    const View& view = data.view;
    const auto each = [&](auto step) {
        for (std::size_t index = 0; index < (Most == 1 ? 1 : count); ++index)
            step(index, surfaces[index]);
    };
    std::array<PendingSample<F>, Most> samples;
    each([&](std::size_t index, Surface<F>& surface) {
        start_base_color(data.scene, surface, samples[index]);
    });
    each([&](std::size_t index, Surface<F>& surface) {
        finish_base_color(samples[index], surface);
    });
    if (view.shading != Shading::phong) {
        each([&](std::size_t index, const Surface<F>& surface) {
            const Vector3<F> color = view.shading == Shading::normals
                                         ? fma(normalize(surface.normal), F(0.5F), splat(F(0.5F)))
                                         : xyz(surface.base_color);
            colors[index] = with_alpha(saturate(color), surface, surface.base_color.w);
        });
        return;
    }

    std::array<Viewing<F>, Most> viewings;
    std::array<LightAngles<F>, Most> angles;
    each([&](std::size_t index, const Surface<F>& surface) {
        viewings[index] = viewing_of(normalize(surface.normal), toward_eye(view, surface.at));
    });
    each([&](std::size_t index, const Surface<F>& /*surface*/) {
        angles[index] =
            angles_to(broadcast<F>(Rgb{0, 0, 1}), viewings[index], Reflectance::blinn_phong);
    });
    each([&](std::size_t index, const Surface<F>& surface) {
        const Vector3<F> base = xyz(surface.base_color);
        const Rgb specular{kHeadlightSpecular, kHeadlightSpecular, kHeadlightSpecular};
        const Vector3<F> lit = fma(phong_color(angles[index], base, specular, kHeadlightShininess),
                                   F(kHeadlightDirect), base * F(kHeadlightAmbient));
        colors[index] =
            with_alpha(unless_bare(surface, saturate(lit), base), surface, surface.base_color.w);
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

/// Stages 7 to 9 for one fragment. A kernel that knows the kind of shading says so, and is then
/// spared the registers of the other.
template <ShadingKind Kind = ShadingKind::either>
RASTRUM_STAGE Vector4<float> shade_fragment(const ShadingData& data, SlotOwner owner,
                                            PrimitiveId id, Subpixel<std::int32_t> at) {
    std::array surfaces{surface_at(data, owner, id, at)};
    if (Kind == ShadingKind::materials ||
        (Kind == ShadingKind::either && data.view.shading == Shading::automatic)) {
        return shade_materials(data, surfaces[0]);
    }
    Vector4<float> color{};
    shade_plainly(data, surfaces, 1, &color);
    return color;
}

/// An alpha mask is tested at the pixel's centre, for all of its samples.
RASTRUM_STAGE bool passes_alpha_mask(const ShadingData& data, SlotOwner owner, PrimitiveId id,
                                     std::int32_t column, std::int32_t row) {
    const Surface<float> surface = surface_at(data, owner, id, center_of(column, row));
    return passes_alpha_mask(data.scene, data.scene.materials[surface.material], surface);
}

RASTRUM_LANES_END
