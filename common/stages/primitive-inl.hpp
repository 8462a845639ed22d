#pragma once

#include "common/stages/interpolate-inl.hpp"
#include "common/stages/key.hpp"

/// What shading needs to know of a primitive, wherever on it a pixel lies.
RASTRUM_LANES_BEGIN

/// What a frame's shading reads.
struct ShadingData {
    View view;
    SceneData scene;
    const Instance* instances;
};

template <class I>
RASTRUM_STAGE std::array<I, 3> find_vertices(const SceneData& scene, I cluster, I primitive) {
    const I corners = fetch_corners(scene.clusters, cluster, primitive);
    const I first = cluster * kClusterVertices;
    return {first + corner_index(corners, 0), first + corner_index(corners, 1),
            first + corner_index(corners, 2)};
}

template <class F>
struct Primitive {
    IntOf<F> instance, mesh, material, style;
    std::array<IntOf<F>, 3> vertices;
    RelativeCorners<F> clip;
    Gradient<Vector3<F>> normal;    ///< In view space. Zero for a line or point without one.
    Gradient<Vector3<F>> position;  ///< In view space. Only where the view needs positions.
    Gradient<F> u, v;
    Vector4<F> base_color;
};

/// One quad of each of a primitive's corners.
template <class F>
struct CornerQuads {
    Vector4<F> a, b, c;

    RASTRUM_STAGE Gradient<Vector3<F>> vector() const {
        return gradient_of(xyz(a), xyz(b), xyz(c));
    }
    RASTRUM_STAGE Gradient<F> last() const { return gradient_of(a.w, b.w, c.w); }
};

template <class F>
RASTRUM_STAGE CornerQuads<F> fetch_vertices(const SceneData& scene, const Quad<float>& field,
                                            const std::array<IntOf<F>, 3>& vertices) {
    return {fetch<F>(scene.vertices, field, vertices[0]),
            fetch<F>(scene.vertices, field, vertices[1]),
            fetch<F>(scene.vertices, field, vertices[2])};
}

/// A point if its clip position includes the matrix's translation, and otherwise a direction.
template <class F>
RASTRUM_STAGE Vector3<F> to_view(const View& view, const Vector4<F>& clip) {
    const auto row = [&](const Quad<float>& m) {
        return fma(clip.w, F(m.w), dot(xyz(clip), xyz(broadcast<F>(m))));
    };
    return {row(view.view_from_clip[0]), row(view.view_from_clip[1]), row(view.view_from_clip[2])};
}

template <class F>
RASTRUM_STAGE Vector3<F> direction_in_view(const View& view, const Transform<F>& clip,
                                           const Vector3<F>& v) {
    return to_view(view, Vector4<F>{dot(xyz(clip.x), v), dot(xyz(clip.y), v), dot(xyz(clip.z), v),
                                    dot(xyz(clip.w), v)});
}

/// The vertices' normals or, where they have none, the triangle's own.
template <class F, class Index>
RASTRUM_STAGE Gradient<Vector3<F>> view_normals(const Instance* instances, Index instance,
                                                Gradient<Vector3<F>> normal,
                                                const CornerQuads<F>& positions) {
    if (const MaskOf<F> missing = !(dot(normal.first, normal.first) > F(0.0F)); any(missing)) {
        const Vector3<F> face = cross(rescale(xyz(positions.b) - xyz(positions.a)),
                                      rescale(xyz(positions.c) - xyz(positions.b)));
        const Vector3<F> none = broadcast<F>(std::array<float, 3>{});
        normal = {select(missing, rescale(face), normal.first),
                  select(missing, none, normal.to_second), select(missing, none, normal.to_third)};
    }
    const auto& rows = instances->view_from_normal;
    const Vector3<F> x = xyz(fetch<F>(instances, rows[0], instance)),
                     y = xyz(fetch<F>(instances, rows[1], instance)),
                     z = xyz(fetch<F>(instances, rows[2], instance));
    const auto turned = [&](const Vector3<F>& n) {
        return Vector3<F>{dot(x, n), dot(y, n), dot(z, n)};
    };
    return {turned(normal.first), turned(normal.to_second), turned(normal.to_third)};
}

/// `instance` is an int where all lanes share it.
template <class F, class Index>
RASTRUM_STAGE void fetch_primitive(const ShadingData& data, Index instance,
                                   const std::array<IntOf<F>, 3>& vertices,
                                   Primitive<F>& primitive) {
    using I = IntOf<F>;
    const auto& [view, scene, instances] = data;
    const Vector4<Index> ids = fetch<Index>(instances, instances->ids, instance);
    primitive.instance = I(instance);
    primitive.mesh = I(ids.x);
    primitive.material = I(ids.y);
    primitive.style = I(ids.z);
    primitive.vertices = vertices;

    const CornerQuads<F> positions = fetch_vertices<F>(scene, scene.vertices->position_u, vertices);
    const auto& rows = instances->clip_from_object;
    Transform<F> transform{fetch<F>(instances, rows[0], instance),
                           fetch<F>(instances, rows[1], instance),
                           {},
                           fetch<F>(instances, rows[3], instance)};
    const auto project = [&](const Vector4<F>& position) {
        const Vector4<F> clip = to_clip(transform, xyz(position));
        return RelativeCorner<F>{clip.x, clip.y, clip.w};
    };
    primitive.clip = {project(positions.a), project(positions.b), project(positions.c)};
    primitive.u = positions.last();
    if (view.needs_positions) {
        transform.z = fetch<F>(instances, rows[2], instance);
        const Gradient<Vector3<F>> edges = positions.vector();
        primitive.position = {to_view(view, to_clip(transform, edges.first)),
                              direction_in_view(view, transform, edges.to_second),
                              direction_in_view(view, transform, edges.to_third)};
    }

    const CornerQuads<F> normals = fetch_vertices<F>(scene, scene.vertices->normal_v, vertices);
    primitive.normal = view_normals(instances, instance, normals.vector(), positions);
    primitive.v = normals.last();

    primitive.base_color = fetch<F>(scene.materials, scene.materials->base_color, ids.y);
}

RASTRUM_LANES_END
