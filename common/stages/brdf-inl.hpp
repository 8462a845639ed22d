#pragma once

#include "common/stages/arithmetic-inl.hpp"

/// The terms of glTF 2.0's appendix B and its extensions. Each lobe is multiplied by pi, since a
/// light's colour is what white matte shows.
RASTRUM_LANES_BEGIN

/// The cosines between the normal, the eye, the light and their half vector, none below 0.
template <class F>
struct Cosines {
    F n_v, n_l, n_h, v_h;
};

/// A surface that is seen edge on, or from behind its shading normal, counts as seen at this
/// cosine.
inline constexpr float kLeastCosine = 1e-4F;

template <class F>
RASTRUM_STAGE Cosines<F> cosines_of(const Vector3<F>& normal, const Vector3<F>& eye,
                                    const Vector3<F>& light) {
    const Vector3<F> half = normalize(eye + light);
    return {clamp(dot(normal, eye), F(kLeastCosine), F(1.0F)), saturate(dot(normal, light)),
            saturate(dot(normal, half)), saturate(dot(eye, half))};
}

/// alpha^2. Below a roughness of 0.045, a point light's highlight would fall between pixels.
template <class F>
RASTRUM_STAGE F squared_alpha(F roughness) {
    const F alpha = max(roughness * roughness, F(0.002F));
    return alpha * alpha;
}

template <class F>
RASTRUM_STAGE F ggx_distribution(F n_h, F alpha2) {
    const F spread = fma(n_h * n_h, alpha2, fma(-n_h, n_h, F(1.0F)));
    return alpha2 / (spread * spread);
}

/// Smith's height-correlated masking and shadowing, over 4 N.L N.V (Heitz, 2014).
template <class F>
RASTRUM_STAGE F smith_visibility(F n_v, F n_l, F alpha2) {
    const auto masking = [&](F cosine) {
        return sqrt(fma(cosine * cosine, F(1.0F) - alpha2, alpha2));
    };
    return F(0.5F) / fma(n_l, masking(n_v), n_v * masking(n_l));
}

template <class F>
RASTRUM_STAGE F specular_lobe(const Cosines<F>& cosines, F roughness) {
    const F alpha2 = squared_alpha(roughness);
    return ggx_distribution(cosines.n_h, alpha2) *
           smith_visibility(cosines.n_v, cosines.n_l, alpha2);
}

/// How far Schlick's Fresnel term has gone from its value head on to that edge on.
template <class F>
RASTRUM_STAGE F schlick_weight(F cosine) {
    const F rest = F(1.0F) - cosine;
    return rest * rest * (rest * rest) * rest;
}

/// Conty and Kulla's "Charlie" distribution (2017) with Ashikhmin's visibility, as
/// KHR_materials_sheen allows.
template <class F>
RASTRUM_STAGE F sheen_lobe(const Cosines<F>& cosines, F roughness) {
    const F inverse_alpha = F(1.0F) / max(roughness * roughness, F(0.005F));
    const F distribution = (inverse_alpha + 2.0F) *
                           pow(fma(-cosines.n_h, cosines.n_h, F(1.0F)), inverse_alpha * 0.5F) *
                           0.5F;
    return distribution / (fma(-cosines.n_l, cosines.n_v, cosines.n_l + cosines.n_v) * 4.0F);
}

/// What a specular layer takes from the environment: from its mirror direction, and from all
/// around.
template <class F>
struct Scattering {
    Vector3<F> once, repeatedly;
};

/// The split sum, with the energy that one bounce loses put back (Fdez-Aguera, 2019).
template <class F>
RASTRUM_STAGE Scattering<F> scattering_of(const Vector3<F>& f0, F f90, F scale, F bias) {
    const F lost = F(1.0F) - (scale + bias);
    const Vector3<F> once = fma(f0, scale, splat(f90 * bias));
    const Vector3<F> average = mix(f0, splat(f90), F(1.0F / 21));
    return {once, once * each_of(average, [&](F fresnel) {
                      return fresnel * lost / fma(-fresnel, lost, F(1.0F));
                  })};
}

RASTRUM_LANES_END
