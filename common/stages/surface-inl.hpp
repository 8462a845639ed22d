#pragma once

#include "common/stages/key.hpp"
#include "common/stages/texture-inl.hpp"

/// From a primitive and a position on the screen to the surface that is there.
RASTRUM_LANES_BEGIN

/// What a frame's shading reads.
struct ShadingData {
    View view;
    SceneData scene;
    const Instance* instances;
};

/// Which primitive each lane shows. Either index type is an int when all lanes share the value.
template <class InstanceIndex, class VertexIndex>
struct PrimitiveRef {
    InstanceIndex instance;
    std::array<VertexIndex, 3> vertices;
};

template <class InstanceIndex, class I>
RASTRUM_STAGE PrimitiveRef<InstanceIndex, I> find_primitive(const SceneData& scene,
                                                            InstanceIndex instance, I cluster,
                                                            I primitive) {
    const I corners = fetch_corners(scene.clusters, cluster, primitive);
    const I first = cluster * kClusterVertices;
    return {instance,
            {first + corner_index(corners, 0), first + corner_index(corners, 1),
             first + corner_index(corners, 2)}};
}

template <class F>
struct Surface {
    PrimitiveRef<IntOf<F>, IntOf<F>> primitive;
    IntOf<F> mesh, material, style;
    Ndc<F> at;
    Barycentrics<F> barycentrics;
    TexCoord<F> uv;       ///< Set 0.
    Vector3<F> position;  ///< In view space. Only where the view has a positional light.
    Vector3<F> normal;    ///< In view space, of unit length. Zero for a line or point without one.
    Vector4<F> base_color;
    Vector4<F> specular_shininess;
    Vector4<F> emissive_reflectance;
};

/// One quad of each of a primitive's corners.
template <class F>
struct CornerQuads {
    Vector4<F> a, b, c;
};

template <class F, class Index>
RASTRUM_STAGE CornerQuads<F> fetch_vertices(const SceneData& scene, const Quad<float>& field,
                                            const std::array<Index, 3>& vertices) {
    return {fetch<F>(scene.vertices, field, vertices[0]),
            fetch<F>(scene.vertices, field, vertices[1]),
            fetch<F>(scene.vertices, field, vertices[2])};
}

/// An optional attribute, found by one of `MeshRecord::attributes`, or `fallback` without it.
template <class F>
RASTRUM_STAGE CornerQuads<F> fetch_extras(const SceneData& scene, IntOf<F> offset,
                                          const std::array<IntOf<F>, 3>& vertices,
                                          const Vector4<float>& fallback) {
    using I = IntOf<F>;
    const MaskOf<F> present = offset != I(kNoAttribute);
    const auto corner = [&](I vertex) {
        const I index = select(present, vertex + offset, I(0));
        return select(present, fetch<F>(scene.extras, *scene.extras, index),
                      broadcast<F>(fallback));
    };
    return {corner(vertices[0]), corner(vertices[1]), corner(vertices[2])};
}

template <class F>
RASTRUM_STAGE Vector4<IntOf<F>> fetch_attributes(const SceneData& scene,
                                                 const Surface<F>& surface) {
    return fetch<IntOf<F>>(scene.meshes, scene.meshes->attributes, surface.mesh);
}

template <class F>
RASTRUM_STAGE Vector3<F> to_view(const View& view, const Vector4<F>& clip) {
    const auto row = [&](const Quad<float>& m) {
        return fma(clip.w, F(m.w), dot(xyz(clip), xyz(broadcast<F>(m))));
    };
    return {row(view.view_from_clip[0]), row(view.view_from_clip[1]), row(view.view_from_clip[2])};
}

template <class F>
RASTRUM_STAGE Barycentrics<F> barycentrics_of(const View& view, const Surface<F>& surface,
                                              const CornerQuads<F>& clip) {
    const RelativeCorner<F> a = relative_to(surface.at, clip.a),
                            b = relative_to(surface.at, clip.b);
    Barycentrics<F> result = triangle_barycentrics(view, a, b, relative_to(surface.at, clip.c));
    if (const auto stroke = has_any(surface.style, style::kLines | style::kPoints); any(stroke)) {
        const Weights<F> none{F(0.0F), F(0.0F)};
        result.value = select(stroke, line_weights(view, a, b), result.value);
        result.per_x = select(stroke, none, result.per_x);
        result.per_y = select(stroke, none, result.per_y);
    }
    return result;
}

/// A one-sided surface is seen from the side that it draws, whatever rounding says of a sliver.
template <class F>
RASTRUM_STAGE MaskOf<F> shows_back(const Surface<F>& surface) {
    using I = IntOf<F>;
    const I drawn = surface.style & style::kTwoSided;
    const I seen = select(drawn == I(style::kTwoSided),
                          select(surface.barycentrics.counter_clockwise,
                                 I(style::kDrawsCounterClockwise), I(style::kDrawsClockwise)),
                          drawn);
    const I back = select(has_any(surface.style, style::kMirrored),
                          I(style::kDrawsCounterClockwise), I(style::kDrawsClockwise));
    return seen == back && !has_any(surface.style, style::kLines | style::kPoints);
}

/// The interpolated normal or, where there is none, the triangle's own.
template <class F, class Index>
RASTRUM_STAGE Vector3<F> view_normal(const Instance* instances, Index instance, Vector3<F> normal,
                                     const CornerQuads<F>& positions) {
    if (const MaskOf<F> missing = !(dot(normal, normal) > F(0.0F)); any(missing)) {
        const Vector3<F> first = xyz(positions.a);
        const Vector3<F> face =
            cross(rescale(xyz(positions.b) - first), rescale(xyz(positions.c) - xyz(positions.b)));
        normal = select(missing, face, normal);
    }
    const auto& rows = instances->view_from_normal;
    return normalize(Vector3<F>{dot(xyz(fetch<F>(instances, rows[0], instance)), normal),
                                dot(xyz(fetch<F>(instances, rows[1], instance)), normal),
                                dot(xyz(fetch<F>(instances, rows[2], instance)), normal)});
}

template <class F, class Index>
RASTRUM_STAGE void fetch_material(const SceneData& scene, Index material, Surface<F>& surface) {
    const MaterialRecord* materials = scene.materials;
    surface.base_color = fetch<F>(materials, materials->base_color, material);
    surface.specular_shininess = fetch<F>(materials, materials->specular_shininess, material);
    surface.emissive_reflectance = fetch<F>(materials, materials->emissive_reflectance, material);
    if (any(has_any(surface.style, style::kColored))) {
        const CornerQuads<F> colors = fetch_extras<F>(scene, fetch_attributes(scene, surface).x,
                                                      surface.primitive.vertices, {1, 1, 1, 1});
        surface.base_color = surface.base_color *
                             interpolate(surface.barycentrics.value, colors.a, colors.b, colors.c);
    }
}

/// Fills in everything but what the material's textures add.
template <class F, class InstanceIndex, class VertexIndex>
RASTRUM_STAGE void interpolate_surface(const ShadingData& data,
                                       const PrimitiveRef<InstanceIndex, VertexIndex>& primitive,
                                       const Subpixel<IntOf<F>>& at, Surface<F>& surface) {
    using I = IntOf<F>;
    const auto& [view, scene, instances] = data;
    const auto& vertices = primitive.vertices;
    const auto ids = fetch<InstanceIndex>(instances, instances->ids, primitive.instance);
    surface.primitive = {I(primitive.instance), {I(vertices[0]), I(vertices[1]), I(vertices[2])}};
    surface.mesh = I(ids.x);
    surface.material = I(ids.y);
    surface.style = I(ids.z);
    surface.at = to_ndc<F>(view, at);

    const auto positions = fetch_vertices<F>(scene, scene.vertices->position_u, vertices);
    const Transform<F> transform = fetch_transform<F>(instances, primitive.instance);
    const CornerQuads<F> clip{to_clip(transform, xyz(positions.a)),
                              to_clip(transform, xyz(positions.b)),
                              to_clip(transform, xyz(positions.c))};
    surface.barycentrics = barycentrics_of(view, surface, clip);
    const Weights<F>& weights = surface.barycentrics.value;
    if (view.has_positional_light) {
        const Vector4<F> position = interpolate(weights, positions.a, positions.b, positions.c);
        surface.position = to_view(view, to_clip(transform, xyz(position)));
    }

    const auto normals = fetch_vertices<F>(scene, scene.vertices->normal_v, vertices);
    const Vector3<F> normal =
        view_normal(instances, primitive.instance,
                    xyz(interpolate(weights, normals.a, normals.b, normals.c)), positions);
    surface.normal = normal * select(shows_back(surface), F(-1.0F), F(1.0F));
    if (any(has_any(ids.z, style::kMapped))) {
        surface.uv = {
            interpolate(surface.barycentrics, positions.a.w, positions.b.w, positions.c.w),
            interpolate(surface.barycentrics, normals.a.w, normals.b.w, normals.c.w)};
    }
    fetch_material(scene, ids.y, surface);
}

RASTRUM_LANES_END
