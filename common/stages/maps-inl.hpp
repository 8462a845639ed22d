#pragma once

#include "common/stages/surface-inl.hpp"

/// What a material's textures do to a surface.
RASTRUM_LANES_BEGIN

template <class F>
RASTRUM_STAGE TexCoord<F> coordinates_for(const SceneData& scene, const MapRecord& map,
                                          const Surface<F>& surface) {
    TexCoord<F> uv = surface.uv;
    if (map.uv_set == 1) {
        const CornerQuads<F> second = fetch_extras<F>(scene, fetch_attributes(scene, surface).y,
                                                      surface.primitive.vertices, {0, 0, 0, 0});
        uv = {interpolate(surface.barycentrics, second.a.x, second.b.x, second.c.x),
              interpolate(surface.barycentrics, second.a.y, second.b.y, second.c.y)};
    }
    return map.transformed ? transformed(map.uv_transform, uv) : uv;
}

template <class F>
RASTRUM_STAGE Vector4<F> sample_map(const SceneData& scene, const MapRecord& map,
                                    const Surface<F>& surface) {
    return sample_texture(scene.textures[map.texture], map.sampler,
                          coordinates_for(scene, map, surface));
}

/// The tangent in view space, with the sign of the bitangent in w: the mesh's own, or else the
/// directions in which u grows and v falls across the triangle. `front` is the front face's normal.
template <class F>
RASTRUM_STAGE Vector4<F> view_tangent(const ShadingData& data, const Surface<F>& surface,
                                      const TexCoord<F>& uv, const Vector3<F>& front) {
    const SceneData& scene = data.scene;
    const Transform<F> clip = fetch_transform<F>(data.instances, surface.primitive.instance);
    const auto direction_in_view = [&](const Vector3<F>& v) {
        const Vector3<F> unit = rescale(v);
        return rescale(
            to_view(data.view, Vector4<F>{dot(xyz(clip.x), unit), dot(xyz(clip.y), unit),
                                          dot(xyz(clip.z), unit), dot(xyz(clip.w), unit)}));
    };
    const auto& vertices = surface.primitive.vertices;
    const Barycentrics<F>& at = surface.barycentrics;
    const auto corners = fetch_vertices<F>(scene, scene.vertices->position_u, vertices);
    const Vector3<F> second = xyz(corners.b) - xyz(corners.a),
                     third = xyz(corners.c) - xyz(corners.a);
    const Vector3<F> per_x = fma(second, at.per_x.second, third * at.per_x.third);
    const Vector3<F> per_y = fma(second, at.per_y.second, third * at.per_y.third);
    const F determinant = difference_of_products(uv.u.per_x, uv.v.per_y, uv.u.per_y, uv.v.per_x);
    const F orientation = select(determinant < F(0.0F), F(-1.0F), F(1.0F));
    const Vector3<F> along_u = (per_x * uv.v.per_y - per_y * uv.v.per_x) * orientation;
    const Vector3<F> against_v = (per_x * uv.u.per_y - per_y * uv.u.per_x) * orientation;

    const auto stored =
        fetch_extras<F>(scene, fetch_attributes(scene, surface).z, vertices, {0, 0, 0, 0});
    const Vector4<F> given = interpolate(at.value, stored.a, stored.b, stored.c);
    const MaskOf<F> has_given = dot(xyz(given), xyz(given)) > F(0.0F);
    const Vector3<F> tangent = direction_in_view(select(has_given, xyz(given), along_u));
    const F handedness =
        select(has_given, select(has_any(surface.style, style::kMirrored), -given.w, given.w),
               dot(cross(front, tangent), direction_in_view(against_v)));
    return {tangent.x, tangent.y, tangent.z, select(handedness < F(0.0F), F(-1.0F), F(1.0F))};
}

/// glTF 2.0, section 3.9.3. Not forced inline: most materials have no normal map.
template <class F>
RASTRUM_HOST_DEVICE void apply_normal_map(const ShadingData& data, const MaterialRecord& material,
                                          const MaskOf<F>& lanes, Surface<F>& surface) {
    const MapRecord& map = material.normal_map;
    const TexCoord<F> uv = coordinates_for(data.scene, map, surface);
    const Vector4<F> texel = sample_texture(data.scene.textures[map.texture], map.sampler, uv);
    const auto signed_unit = [](F channel) { return fma(channel, F(2.0F), F(-1.0F)); };

    const F side = select(shows_back(surface), F(-1.0F), F(1.0F));
    const Vector3<F> front = surface.normal * side;
    const Vector4<F> frame = view_tangent(data, surface, uv, front);
    const Vector3<F> tangent = normalize(fma(front, -dot(front, xyz(frame)), xyz(frame)));
    const Vector3<F> bitangent = cross(front, tangent) * frame.w;
    const Vector3<F> bent = fma(
        tangent, signed_unit(texel.x) * material.normal_scale,
        fma(bitangent, signed_unit(texel.y) * material.normal_scale, front * signed_unit(texel.z)));
    surface.normal = select(lanes, normalize(bent) * side, surface.normal);
}

/// Takes the materials of the lanes one at a time, since a texture is the same for all lanes.
template <class F>
RASTRUM_STAGE void apply_maps(const ShadingData& data, Surface<F>& surface) {
    for (MaskOf<F> pending = has_any(surface.style, style::kMapped); any(pending);) {
        const std::int32_t index = first_where(pending, surface.material);
        const MaskOf<F> lanes = surface.material == IntOf<F>(index);
        const MaterialRecord& material = data.scene.materials[index];
        if (material.base_color_map.texture >= 0) {
            const Vector4<F> texel = sample_map(data.scene, material.base_color_map, surface);
            surface.base_color = select(lanes, surface.base_color * texel, surface.base_color);
        }
        if (material.emissive_map.texture >= 0) {
            Vector4<F> texel = sample_map(data.scene, material.emissive_map, surface);
            texel.w = F(1.0F);
            Vector4<F>& emissive = surface.emissive_reflectance;
            emissive = select(lanes, emissive * texel, emissive);
        }
        if (material.normal_map.texture >= 0) apply_normal_map(data, material, lanes, surface);
        pending = pending && !lanes;
    }
}

/// Whether a masked material, the same in all lanes, leaves the surface in place.
template <class F>
RASTRUM_STAGE MaskOf<F> passes_alpha_mask(const SceneData& scene, const MaterialRecord& material,
                                          const Surface<F>& surface) {
    F alpha = surface.base_color.w;
    if (material.base_color_map.texture >= 0) {
        alpha = alpha * sample_map(scene, material.base_color_map, surface).w;
    }
    return alpha >= F(material.alpha_cutoff);
}

RASTRUM_LANES_END
