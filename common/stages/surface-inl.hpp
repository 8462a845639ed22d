#pragma once

#include "common/stages/primitive-inl.hpp"
#include "common/stages/texture-inl.hpp"

/// From a primitive and a position on the screen to the surface that is there.
RASTRUM_LANES_BEGIN

template <class F>
struct Surface {
    IntOf<F> material, style;
    Ndc<F> at;
    Vector3<F> normal;    ///< In view space, on the side that is seen, of any length.
    Vector3<F> position;  ///< In view space. Only where the view needs positions.
    Vector3<F> lifted;    ///< Where shadows are looked up, if there are any.
    Vector4<F> base_color;

    // The rest is there only where some lane has a texture.
    TexCoord<F> uv;  ///< Set 0.
    IntOf<F> instance, mesh;
    std::array<IntOf<F>, 3> vertices;
    Barycentrics<F> barycentrics;
};

/// Optional attribute number `which` of `MeshRecord::attributes`, or `fallback` without it.
template <class F>
RASTRUM_STAGE CornerQuads<F> fetch_extras(const SceneData& scene, IntOf<F> mesh,
                                          const std::array<IntOf<F>, 3>& vertices,
                                          IntOf<F> Vector4<IntOf<F>>::* which,
                                          const Vector4<float>& fallback) {
    using I = IntOf<F>;
    const I offset = fetch<I>(scene.meshes, scene.meshes->attributes, mesh).*which;
    const MaskOf<F> present = offset != I(kNoAttribute);
    const auto corner = [&](I vertex) {
        const I index = select(present, vertex + offset, I(0));
        return select(present, fetch<F>(scene.extras, *scene.extras, index),
                      broadcast<F>(fallback));
    };
    return {corner(vertices[0]), corner(vertices[1]), corner(vertices[2])};
}

template <class F, class G>
RASTRUM_STAGE Vector4<F> interpolate(const Weights<F>& weights, const CornerQuads<G>& corners) {
    const Vector3<F> vector = interpolate(weights, corners.vector());
    return {vector.x, vector.y, vector.z, interpolate(weights, corners.last())};
}

/// A one-sided surface is seen from the side that it draws, whatever rounding says of a sliver.
template <class I, class Mask>
RASTRUM_STAGE Mask shows_back(I instance_style, Mask counter_clockwise) {
    const I drawn = instance_style & style::kTwoSided;
    const I seen = select(
        drawn == I(style::kTwoSided),
        select(counter_clockwise, I(style::kDrawsCounterClockwise), I(style::kDrawsClockwise)),
        drawn);
    const I back = select(has_any(instance_style, style::kMirrored),
                          I(style::kDrawsCounterClockwise), I(style::kDrawsClockwise));
    return seen == back && !has_any(instance_style, style::kLines | style::kPoints);
}

template <class F, class G>
RASTRUM_STAGE void keep_for_textures(const View& view, const Primitive<G>& primitive,
                                     const RelativeCorners<F>& corners,
                                     Barycentrics<F> barycentrics, Surface<F>& surface) {
    using I = IntOf<F>;
    find_derivatives(view, corners, barycentrics);
    if (any(has_any(primitive.style, style::kLines | style::kPoints))) {
        const MaskOf<F> stroke = has_any(surface.style, style::kLines | style::kPoints);
        const Weights<F> none{F(0.0F), F(0.0F)};
        barycentrics.per_x = select(stroke, none, barycentrics.per_x);
        barycentrics.per_y = select(stroke, none, barycentrics.per_y);
    }
    surface.uv = {interpolate(barycentrics, primitive.u), interpolate(barycentrics, primitive.v)};
    if (!any(has_any(primitive.style, style::kDetailed))) return;
    surface.instance = I(primitive.instance);
    surface.mesh = I(primitive.mesh);
    surface.vertices = {I(primitive.vertices[0]), I(primitive.vertices[1]),
                        I(primitive.vertices[2])};
    surface.barycentrics = barycentrics;
}

/// How far a point of a flat triangle lies below the smooth surface that its normals describe.
/// From there, its neighbours do not shadow it (Hanika, "Hacking the Shadow Terminator", 2021).
template <class F, class G>
RASTRUM_STAGE Vector3<F> lift(const Primitive<G>& primitive, const Weights<F>& weights,
                              const Vector3<F>& seen_normal) {
    const auto widen = [](const Vector3<G>& v) { return Vector3<F>{F(v.x), F(v.y), F(v.z)}; };
    const Vector3<F> second = widen(primitive.position.to_second),
                     third = widen(primitive.position.to_third);
    const Vector3<F> from_first = fma(second, weights.second, third * weights.third);
    const auto below = [&](const Vector3<G>& corner_normal, const Vector3<F>& from_corner,
                           F weight) {
        const Vector3<F> unit = widen(normalize(corner_normal));
        const Vector3<F> outward =
            unit * select(dot(unit, seen_normal) < F(0.0F), F(-1.0F), F(1.0F));
        return outward * (max(-dot(from_corner, outward), F(0.0F)) * weight);
    };
    const Gradient<Vector3<G>>& normal = primitive.normal;
    return below(normal.first, from_first, F(1.0F) - weights.second - weights.third) +
           below(normal.first + normal.to_second, from_first - second, weights.second) +
           below(normal.first + normal.to_third, from_first - third, weights.third);
}

/// Fills in everything but what the material's textures add.
template <class F, class G>
RASTRUM_STAGE void interpolate_surface(const ShadingData& data, const Primitive<G>& primitive,
                                       const Subpixel<IntOf<F>>& position, Surface<F>& surface) {
    const View& view = data.view;
    const Ndc<F> at = to_ndc<F>(view, position);
    const IntOf<F> instance_style(primitive.style);
    surface.material = IntOf<F>(primitive.material);
    surface.style = instance_style;
    surface.at = at;

    const RelativeCorners<F> corners{relative_to(at, primitive.clip[0]),
                                     relative_to(at, primitive.clip[1]),
                                     relative_to(at, primitive.clip[2])};
    Barycentrics<F> barycentrics{};
    find_weights(corners, barycentrics);
    Weights<F>& weights = barycentrics.value;
    if (any(has_any(primitive.style, style::kLines | style::kPoints))) {
        weights = select(has_any(instance_style, style::kLines | style::kPoints),
                         line_weights(view, corners[0], corners[1]), weights);
    }
    Vector3<F> normal = interpolate(weights, primitive.normal);
    if (any(has_any(primitive.style, style::kDrawsClockwise | style::kMirrored))) {
        normal = normal * select(shows_back(instance_style, barycentrics.counter_clockwise),
                                 F(-1.0F), F(1.0F));
    }
    surface.normal = normal;
    if (view.needs_positions) surface.position = interpolate(weights, primitive.position);
    if (view.lighting.has_shadows)
        surface.lifted = surface.position + lift(primitive, weights, normal);
    if (any(has_any(primitive.style, style::kMapped | style::kDetailed)))
        keep_for_textures(view, primitive, corners, barycentrics, surface);

    const Vector4<G>& color = primitive.base_color;
    surface.base_color = {F(color.x), F(color.y), F(color.z), F(color.w)};
    if (any(has_any(primitive.style, style::kColored))) {
        const auto tints = fetch_extras<G>(data.scene, primitive.mesh, primitive.vertices,
                                           &Vector4<IntOf<G>>::x, {1, 1, 1, 1});
        surface.base_color = surface.base_color * interpolate(weights, tints);
    }
}

RASTRUM_LANES_END
