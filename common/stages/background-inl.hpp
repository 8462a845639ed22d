#pragma once

#include "common/stages/environment-inl.hpp"
#include "common/stages/tone_map-inl.hpp"

RASTRUM_LANES_BEGIN

/// What a pixel shows where there is no surface, premultiplied: the background or the sky, under
/// the ground's shadow. The ground is beneath the whole scene, so it needs no place in the
/// z-buffer.
template <class F>
RASTRUM_LARGE_STAGE Vector4<F> background_at(const View& view, IntOf<F> column, IntOf<F> row) {
    const Lighting& lighting = view.lighting;
    const Ndc<F> at = to_ndc<F>(view, center_of(column, row));
    Vector4<F> color = broadcast<F>(view.background);
    if (lighting.shows_sky) {
        const Vector3<F> ray = normalize(toward_eye(view, at)) * F(-1.0F);
        const Vector3<F> sky = tone_map(lighting, environment_radiance(lighting, ray, F(0.0F)));
        color = {sky.x, sky.y, sky.z, F(1.0F)};
    }
    if (lighting.has(ImageKind::ground)) {
        const Vector3<F> ground =
            multiply(lighting.ground_from_ndc, Vector3<F>{at.x, at.y, F(1.0F)});
        const F shadow = sample_level(lighting.image(ImageKind::ground), ground.x / ground.z,
                                      ground.y / ground.z, IntOf<F>(0))
                             .x;
        color = mix(color, broadcast<F>(Vector4<float>{0, 0, 0, 1}),
                    select(ground.z > F(0.0F), shadow, F(0.0F)));
    }
    return color;
}

RASTRUM_LANES_END
