#pragma once

#include "common/stages/lighting.hpp"
#include "common/stages/transform-inl.hpp"

/// How much of a light reaches a surface.
RASTRUM_LANES_BEGIN

/// A point in a shadow map, with the slope of its own surface there. Each texel is compared with
/// that plane, not with the point, so a surface never shadows itself and needs almost no bias.
template <class F>
struct Receiver {
    F x, y, depth;
    F per_x, per_y;
    MaskOf<F> inside;  ///< The map holds the whole filter.
};

template <class F>
RASTRUM_STAGE Receiver<F> place_in_map(const ShadowRecord& map, const Vector3<F>& position,
                                       const Vector3<F>& normal) {
    const Transform<F> matrix = broadcast<F>(map.map_from_view);
    // One texel along the normal clears the next facet of a curve, and the other side of a crease.
    const Vector3<F> raised = fma(normal, apply_row(matrix.w, position) * map.texel_size, position);
    const Vector4<F> projected = to_clip(matrix, raised);
    const Vector3<F> at = xyz(projected) * (F(1.0F) / projected.w);
    const F offset = -dot(normal, raised);
    const auto coefficient = [&](const Quad<float>& column) {
        return fma(offset, F(column.w), dot(normal, xyz(broadcast<F>(column))));
    };
    const F slope = F(-1.0F) / coefficient(map.plane_to_map[2]);
    // 2^-19 is a few roundings of the depth, in the map and here.
    return {at.x,
            at.y,
            at.z * (1 + 0x1p-19F),
            coefficient(map.plane_to_map[0]) * slope,
            coefficient(map.plane_to_map[1]) * slope,
            projected.w > F(0.0F) && at.x >= F(1.0F) && at.y >= F(1.0F) &&
                at.x < F(to_float(map.width - 2)) && at.y < F(to_float(map.height - 2))};
}

/// The share of 4x4 texels that hide the receiver, weighted by a cubic B-spline so that no texel's
/// square shows.
template <class F>
RASTRUM_STAGE F hidden_share(const ShadowRecord& map, const Receiver<F>& receiver) {
    const F x = select(receiver.inside, receiver.x, F(1.0F)),
            y = select(receiver.inside, receiver.y, F(1.0F));
    const auto weights = [](F t) {
        const F s = F(1.0F) - t;
        const auto inner = [](F d) { return fma(d * d, fma(d, F(0.5F), F(-1.0F)), F(2.0F / 3)); };
        return std::array{s * s * s * (1.0F / 6), inner(t), inner(s), t * t * t * (1.0F / 6)};
    };
    const auto across = weights(x - floor(x)), down = weights(y - floor(y));
    const F left = floor(x) - 1.0F, top = floor(y) - 1.0F;
    const F corner = fma(receiver.per_x, left - x, fma(receiver.per_y, top - y, receiver.depth));
    F hidden(0.0F);
    RASTRUM_UNROLL
    for (int row = 0; row < 4; ++row) {
        const auto depths =
            fetch_words<4, 1>(reinterpret_cast<const std::int32_t*>(map.depths),
                              (round_to_int(top) + row) * map.width + round_to_int(left));
        RASTRUM_UNROLL
        for (int column = 0; column < 4; ++column) {
            const F plane = fma(receiver.per_x, F(to_float(column)),
                                fma(receiver.per_y, F(to_float(row)), corner));
            // An empty texel has depth 0, and hides nothing even where the plane is beyond that.
            hidden = fma(
                select(from_bits(depths[column]) > max(plane, F(0.0F)), across[column], F(0.0F)),
                down[row], hidden);
        }
    }
    return hidden;
}

/// From 0 to 1, by the first of the light's maps that holds the point. Only `lanes` are needed.
template <class F>
RASTRUM_LARGE_STAGE F lit_share(const Lighting& lighting, const LightRecord& light,
                                Vector3<F> position, Vector3<F> normal, MaskOf<F> lanes) {
    F share(1.0F);
    for (std::int32_t index = 0; index < light.shadow_count && any(lanes); ++index) {
        const ShadowRecord& map = lighting.shadows[light.first_shadow + index];
        const Receiver<F> receiver = place_in_map(map, position, normal);
        if (!any(lanes && receiver.inside)) continue;
        share = select(lanes && receiver.inside, saturate(F(1.0F) - hidden_share(map, receiver)),
                       share);
        lanes = lanes && !receiver.inside;
    }
    return share;
}

RASTRUM_LANES_END
