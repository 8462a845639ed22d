#pragma once

#include "common/stages/surface-inl.hpp"

/// What a material's textures do to a surface.
RASTRUM_LANES_BEGIN

template <class F>
RASTRUM_STAGE TexCoord<F> second_coordinates(const SceneData& scene, const Surface<F>& surface) {
    const auto [a, b, c] =
        fetch_extras<F>(scene, surface.mesh, surface.vertices, &Vector4<IntOf<F>>::y, {0, 0, 0, 0});
    return {interpolate(surface.barycentrics, gradient_of(a.x, b.x, c.x)),
            interpolate(surface.barycentrics, gradient_of(a.y, b.y, c.y))};
}

template <class F>
RASTRUM_STAGE TexCoord<F> coordinates_for(const SceneData& scene, const MapRecord& map,
                                          const Surface<F>& surface) {
    const TexCoord<F> uv = map.uv_set == 0 ? surface.uv : second_coordinates(scene, surface);
    return map.transformed ? transformed(map.uv_transform, uv) : uv;
}

template <class F>
RASTRUM_LARGE_STAGE Vector4<F> sample_map(const SceneData& scene, const MapRecord& map,
                                          const Surface<F>& surface) {
    return sample_anisotropic(scene.textures[map.texture], map.sampler,
                              coordinates_for(scene, map, surface));
}

/// One material, the same for all lanes, on a surface.
template <class F>
struct MaterialAt {
    const ShadingData& data;
    const MaterialRecord& material;
    const Surface<F>& surface;

    /// White where the material has no such map.
    RASTRUM_STAGE Vector4<F> texel(MapKind kind) const {
        return material.has(kind) ? sample_map(data.scene, material.map(kind), surface)
                                  : broadcast<F>(Vector4<float>{1, 1, 1, 1});
    }
};

/// The tangent in view space, with the sign of the bitangent in w: the mesh's own, or else the
/// directions in which u grows and v falls across the triangle. `front` is the front face's normal.
template <class F>
RASTRUM_STAGE Vector4<F> view_tangent(const ShadingData& data, const Surface<F>& surface,
                                      const TexCoord<F>& uv, const Vector3<F>& front) {
    const SceneData& scene = data.scene;
    const Transform<F> clip = fetch_transform<F>(data.instances, surface.instance);
    const auto in_view = [&](const Vector3<F>& v) {
        return rescale(direction_in_view(data.view, clip, rescale(v)));
    };
    const auto& vertices = surface.vertices;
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
        fetch_extras<F>(scene, surface.mesh, vertices, &Vector4<IntOf<F>>::z, {0, 0, 0, 0});
    const Vector4<F> given = interpolate(at.value, stored);
    const MaskOf<F> has_given = dot(xyz(given), xyz(given)) > F(0.0F);
    const Vector3<F> tangent = in_view(select(has_given, xyz(given), along_u));
    const F handedness =
        select(has_given, select(has_any(surface.style, style::kMirrored), -given.w, given.w),
               dot(cross(front, tangent), in_view(against_v)));
    return {tangent.x, tangent.y, tangent.z, select(handedness < F(0.0F), F(-1.0F), F(1.0F))};
}

/// `normal`, of unit length, bent by a map as glTF 2.0 says in section 3.9.3.
template <class F>
RASTRUM_LARGE_STAGE Vector3<F> bent_normal(const MaterialAt<F>& at, MapKind kind, float scale,
                                           Vector3<F> normal) {
    const Surface<F>& surface = at.surface;
    const Vector4<F> texel = at.texel(kind);
    const auto signed_unit = [](F channel) { return fma(channel, F(2.0F), F(-1.0F)); };

    const F side = select(shows_back(surface.style, surface.barycentrics.counter_clockwise),
                          F(-1.0F), F(1.0F));
    const Vector3<F> front = normal * side;
    const Vector4<F> frame = view_tangent(
        at.data, surface, coordinates_for(at.data.scene, at.material.map(kind), surface), front);
    const Vector3<F> tangent = normalize(fma(front, -dot(front, xyz(frame)), xyz(frame)));
    const Vector3<F> bitangent = cross(front, tangent) * frame.w;
    return normalize(
               fma(tangent, signed_unit(texel.x) * scale,
                   fma(bitangent, signed_unit(texel.y) * scale, front * signed_unit(texel.z)))) *
           side;
}

template <class F>
RASTRUM_STAGE Vector3<F> mapped_normal(const MaterialAt<F>& at, MapKind kind, float scale,
                                       const Vector3<F>& normal) {
    return at.material.has(kind) ? bent_normal(at, kind, scale, normal) : normal;
}

/// Calls `visit(material, lanes)` for each material among the lanes of `pending`.
template <class F, class Visit>
RASTRUM_STAGE void for_each_material(const SceneData& scene, const Surface<F>& surface,
                                     MaskOf<F> pending, Visit visit) {
    while (any(pending)) {
        const std::int32_t index = first_where(pending, surface.material);
        const MaskOf<F> lanes = surface.material == IntOf<F>(index);
        visit(scene.materials[index], lanes);
        pending = pending && !lanes;
    }
}

/// A sample of the base colour map that is planned but not yet read.
template <class F>
struct PendingSample {
    const TextureRecord* texture = nullptr;
    MaskOf<F> lanes;
    TexturePlan<IntOf<F>> plan;
};

template <class F>
RASTRUM_STAGE void finish_base_color(PendingSample<F>& pending, Surface<F>& surface) {
    if (pending.texture == nullptr) return;
    Vector4<F>& base = surface.base_color;
    base = select(pending.lanes, base * read_sample<F>(*pending.texture, pending.plan), base);
    pending.texture = nullptr;
}

/// Multiplies in each material's base colour map, trilinearly, but leaves the last sample to
/// `finish_base_color`.
template <class F>
RASTRUM_STAGE void start_base_color(const SceneData& scene, Surface<F>& surface,
                                    PendingSample<F>& pending) {
    for_each_material(scene, surface, has_any(surface.style, style::kMapped),
                      [&](const MaterialRecord& material, MaskOf<F> lanes) {
                          finish_base_color(pending, surface);
                          const MapRecord& map = material.map(MapKind::base_color);
                          const TextureRecord& texture = scene.textures[map.texture];
                          plan_sample(texture, map.sampler, coordinates_for(scene, map, surface),
                                      pending.plan);
                          pending.texture = &texture;
                          pending.lanes = lanes;
                      });
}

/// Whether a masked material, the same in all lanes, leaves the surface in place.
template <class F>
RASTRUM_STAGE MaskOf<F> passes_alpha_mask(const SceneData& scene, const MaterialRecord& material,
                                          const Surface<F>& surface) {
    F alpha = surface.base_color.w;
    if (const MapRecord& map = material.map(MapKind::base_color); map.texture >= 0) {
        alpha = alpha * sample_texture(scene.textures[map.texture], map.sampler,
                                       coordinates_for(scene, map, surface))
                            .w;
    }
    return alpha >= F(material.alpha_cutoff);
}

RASTRUM_LANES_END
