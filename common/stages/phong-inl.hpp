#pragma once

#include "common/stages/arithmetic-inl.hpp"

/// Lambert's term with the highlight of Phong (1975) or of Blinn (1977).
RASTRUM_LANES_BEGIN

/// The direction to the eye is left at its own length, which saves a division.
template <class F>
struct Viewing {
    Vector3<F> normal, toward_eye;
    F eye_length;
};

template <class F>
RASTRUM_STAGE Viewing<F> viewing_of(const Vector3<F>& unit_normal, const Vector3<F>& toward_eye) {
    return {unit_normal, toward_eye, sqrt(dot(toward_eye, toward_eye))};
}

template <class F>
struct LightAngles {
    F facing;             ///< N.L
    F squared_alignment;  ///< Of N.H or of R.V; 0 where that is negative.
};

template <class F>
RASTRUM_STAGE LightAngles<F> angles_to(const Vector3<F>& light, const Viewing<F>& viewing,
                                       Reflectance reflectance) {
    const auto& [normal, toward_eye, eye_length] = viewing;
    const F facing = dot(normal, light);
    const Vector3<F> halfway = fma(light, eye_length, toward_eye);
    const bool mirrors = reflectance == Reflectance::phong;
    const F cosine = mirrors
                         ? fma(facing + facing, dot(normal, toward_eye), -dot(light, toward_eye))
                         : dot(normal, halfway);
    const F squared_length = mirrors ? eye_length * eye_length : dot(halfway, halfway);
    return {facing, max(cosine, F(0.0F)) * cosine / max(squared_length, F(kTiny))};
}

/// What the surface shows under a white light.
template <class F>
RASTRUM_STAGE Vector3<F> phong_color(const LightAngles<F>& angles, const Vector3<F>& diffuse,
                                     const Rgb& specular, float shininess) {
    const F highlight =
        select(angles.facing > F(0.0F), pow(angles.squared_alignment, F(shininess / 2)), F(0.0F));
    return fma(diffuse, max(angles.facing, F(0.0F)), broadcast<F>(specular) * highlight);
}

RASTRUM_LANES_END
