#pragma once

#include "common/stages/brdf-inl.hpp"
#include "common/stages/environment-inl.hpp"
#include "common/stages/lights-inl.hpp"
#include "common/stages/maps-inl.hpp"

/// glTF's physical materials: a blend of a metal and a dielectric, under sheen, under a clear coat.
/// A layer that a material lacks costs one test.
RASTRUM_LANES_BEGIN

inline constexpr float kClearcoatF0 = 0.04F;

template <class F>
struct BaseLayer {
    Vector3<F> color, normal;
    F metallic, roughness;
    Vector3<F> dielectric_f0;
    F dielectric_f90;
    F transmission;
};

template <class F>
RASTRUM_STAGE BaseLayer<F> base_layer(const MaterialAt<F>& at, const Vector3<F>& color,
                                      const Vector3<F>& normal) {
    const MaterialRecord& material = at.material;
    if (material.reflectance == Reflectance::specular_glossiness) {
        const Vector4<F> texel = at.texel(MapKind::specular_glossiness);
        return {color,
                normal,
                F(0.0F),
                saturate(fma(texel.w, F(material.roughness - 1), F(1.0F))),
                xyz(texel) * broadcast<F>(material.specular),
                F(1.0F),
                F(0.0F)};
    }
    const Vector4<F> texel = at.texel(MapKind::metallic_roughness);
    const F weight = at.texel(MapKind::specular_weight).w * material.specular_weight;
    const Vector3<F> f0 =
        xyz(at.texel(MapKind::specular_tint)) * broadcast<F>(material.dielectric_f0);
    return {color,
            normal,
            saturate(texel.z * material.metallic),
            saturate(texel.y * material.roughness),
            each_of(f0, [&](F channel) { return saturate(channel) * weight; }),
            weight,
            saturate(at.texel(MapKind::transmission).x * material.transmission)};
}

/// The base layer's BRDF, times pi.
template <class F>
RASTRUM_STAGE Vector3<F> base_reflectance(const BaseLayer<F>& layer, const Cosines<F>& cosines) {
    const F lobe = specular_lobe(cosines, layer.roughness), edge_on = schlick_weight(cosines.v_h);
    const Vector3<F> fresnel = mix(layer.dielectric_f0, splat(layer.dielectric_f90), edge_on);
    const Vector3<F> dielectric = fma(
        layer.color, (F(1.0F) - largest(fresnel)) * (F(1.0F) - layer.transmission), fresnel * lobe);
    return mix(dielectric, mix(layer.color, splat(F(1.0F)), edge_on) * lobe, layer.metallic);
}

/// What is seen through the surface: the backdrop where the refracted ray leaves the volume,
/// blurred by the roughness and dimmed by Beer's law.
template <class F>
RASTRUM_LARGE_STAGE Vector3<F> transmitted_light(const MaterialAt<F>& at, const BaseLayer<F>& layer,
                                                 Vector3<F> eye) {
    const MaterialRecord& material = at.material;
    const Lighting& lighting = at.data.view.lighting;
    const Instance* instances = at.data.instances;
    const F length = at.texel(MapKind::thickness).y * material.thickness *
                     fetch<F>(instances, instances->view_from_normal[0], at.surface.instance).w;
    const float ratio = 1 / max(material.ior, 1.0F);
    const F cosine = dot(layer.normal, eye);
    const F inner_cosine =
        sqrt(max(fma(fma(cosine, cosine, F(-1.0F)), F(ratio * ratio), F(1.0F)), F(0.0F)));
    const Vector3<F> ray = fma(layer.normal, fma(cosine, F(ratio), -inner_cosine), eye * F(-ratio));
    const Vector4<F> exit =
        to_clip(broadcast<F>(lighting.clip_from_view), fma(ray, length, at.surface.position));

    const FloatImage& backdrop = lighting.image(ImageKind::backdrop);
    const F blur =
        layer.roughness * (saturate(2 * material.ior - 2) * to_float(backdrop.levels - 1));
    return xyz(sample_view(backdrop, Ndc<F>{exit.x / exit.w, exit.y / exit.w}, blur)) *
           each_of(broadcast<F>(material.absorption),
                   [&](F absorption) { return exp2(absorption * length); });
}

/// Lights one physical surface.
template <class F>
class PhysicalShader {
public:
    /// `openness` is the share of the environment that reaches it.
    RASTRUM_STAGE PhysicalShader(const MaterialAt<F>& at, const Vector3<F>& smooth_normal,
                                 F openness)
        : at_(at),
          lighting_(at.data.view.lighting),
          smooth_normal_(smooth_normal),
          eye_(normalize(toward_eye(at.data.view, at.surface.at))),
          openness_(openness) {}

    RASTRUM_STAGE Vector3<F> shade(const BaseLayer<F>& layer, const Vector3<F>& emission) const {
        const MaterialRecord& material = at_.material;
        const Vector4<F> table = reflectance_table(layer.normal, layer.roughness);
        const Vector3<F> irradiance =
            (environment_irradiance(lighting_, layer.normal) + broadcast<F>(lighting_.ambient)) *
            openness_;
        Vector3<F> color = under_environment(layer, table, irradiance);

        const bool has_sheen = max(material.sheen[0], material.sheen[1], material.sheen[2]) > 0;
        const Vector3<F> sheen = xyz(at_.texel(MapKind::sheen)) * broadcast<F>(material.sheen);
        const F sheen_roughness =
            saturate(at_.texel(MapKind::sheen_roughness).w * material.sheen_roughness);
        const F sheen_albedo =
            has_sheen ? reflectance_table(layer.normal, sheen_roughness).z : F(0.0F);
        Vector3<F> sheen_light = irradiance * sheen_albedo;

        const Vector3<F> coat_normal = mapped_normal(
            at_, MapKind::clearcoat_normal, material.clearcoat_normal_scale, smooth_normal_);
        const F coat_roughness =
            saturate(at_.texel(MapKind::clearcoat_roughness).y * material.clearcoat_roughness);
        Vector3<F> coat_light =
            material.clearcoat > 0 ? reflection(coat_normal, coat_roughness) : splat(F(0.0F));

        for_each_light(lighting_, at_.surface, smooth_normal_, [&](const IncidentLight<F>& light) {
            const Cosines<F> cosines = cosines_of(layer.normal, eye_, light.direction);
            color = fma(base_reflectance(layer, cosines), light.color * cosines.n_l, color);
            if (has_sheen)
                sheen_light = fma(light.color, sheen_lobe(cosines, sheen_roughness) * cosines.n_l,
                                  sheen_light);
            if (material.clearcoat <= 0) return;
            const Cosines<F> coat = cosines_of(coat_normal, eye_, light.direction);
            coat_light =
                fma(light.color, specular_lobe(coat, coat_roughness) * coat.n_l, coat_light);
        });

        if (has_sheen)
            color = fma(sheen, sheen_light, color * fma(-largest(sheen), sheen_albedo, F(1.0F)));
        color = color + emission;
        if (material.clearcoat <= 0) return color;
        const F fresnel =
            mix(F(kClearcoatF0), F(1.0F), schlick_weight(saturate(dot(coat_normal, eye_))));
        return mix(color, coat_light,
                   saturate(at_.texel(MapKind::clearcoat).x * material.clearcoat) * fresnel);
    }

private:
    RASTRUM_STAGE Vector4<F> reflectance_table(const Vector3<F>& normal, F roughness) const {
        return sample_level(lighting_.image(ImageKind::reflectance),
                            sqrt(saturate(dot(normal, eye_))), roughness, IntOf<F>(0));
    }

    /// A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers,
    /// 2014).
    RASTRUM_STAGE Vector3<F> reflection(const Vector3<F>& normal, F roughness) const {
        const Vector3<F> peak = normalize(
            mix(mirrored(eye_, normal), normal, roughness * roughness * (roughness * roughness)));
        return (environment_radiance(lighting_, peak, roughness) +
                broadcast<F>(lighting_.ambient)) *
               openness_;
    }

    /// What the specular layer does not take goes on to the diffuse one, so white loses nothing.
    RASTRUM_STAGE Vector3<F> under_environment(const BaseLayer<F>& layer, const Vector4<F>& table,
                                               const Vector3<F>& irradiance) const {
        const Vector3<F> radiance = reflection(layer.normal, layer.roughness);
        const auto specular = [&](const Scattering<F>& shares) {
            return fma(shares.once, radiance, shares.repeatedly * irradiance);
        };
        Vector3<F> beneath = irradiance;
        if (at_.material.transmission > 0 && lighting_.has(ImageKind::backdrop)) {
            beneath = mix(beneath, transmitted_light(at_, layer, eye_), layer.transmission);
        }
        const Scattering<F> shares =
            scattering_of(layer.dielectric_f0, layer.dielectric_f90, table.x, table.y);
        const Vector3<F> dielectric =
            fma(layer.color * beneath, F(1.0F) - largest(shares.once + shares.repeatedly),
                specular(shares));
        if (at_.material.metallic <= 0) return dielectric;
        return mix(dielectric, specular(scattering_of(layer.color, F(1.0F), table.x, table.y)),
                   layer.metallic);
    }

    const MaterialAt<F>& at_;
    const Lighting& lighting_;
    Vector3<F> smooth_normal_, eye_;
    F openness_;
};

RASTRUM_LANES_END
