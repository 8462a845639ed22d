#pragma once

#include "common/stages/shadow-inl.hpp"
#include "common/stages/surface-inl.hpp"

/// What arrives at a surface from the scene's own lights.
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

/// Calls `visit(light)` for each light, dimmed by its shadows. `normal` is the surface's own, of
/// unit length and before any map.
template <class F, class Visit>
RASTRUM_STAGE void for_each_light(const Lighting& lighting, const Surface<F>& surface,
                                  const Vector3<F>& normal, Visit visit) {
    for (std::int32_t index = 0; index < lighting.light_count; ++index) {
        const LightRecord& light = lighting.lights[index];
        IncidentLight<F> incident = incident_light(light, surface.position);
        if (light.shadow_count > 0) {
            const MaskOf<F> faces = dot(normal, incident.direction) > F(0.0F);
            incident.color =
                incident.color *
                select(faces, lit_share(lighting, light, surface.lifted, normal, faces), F(0.0F));
        }
        visit(incident);
    }
}

RASTRUM_LANES_END
