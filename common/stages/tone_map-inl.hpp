#pragma once

#include "common/stages/arithmetic-inl.hpp"
#include "common/stages/lighting.hpp"

RASTRUM_LANES_BEGIN

/// Khronos PBR Neutral (2024): takes off the 4% that a dielectric reflects, leaves colours alone up
/// to 0.76, and above that compresses them toward white.
template <class F>
RASTRUM_STAGE Vector3<F> neutral_curve(const Vector3<F>& light) {
    constexpr float kF90 = 0.04F, kKnee = 0.8F - kF90, kRoom = 1 - kKnee, kDesaturation = 0.15F;
    const F least = min(light.x, light.y, light.z);
    const Vector3<F> color =
        light -
        splat(select(least < F(2 * kF90), fma(least * least, F(-0.25F / kF90), least), F(kF90)));
    const F peak = largest(color);
    if (!any(peak > F(kKnee))) return color;
    const F new_peak = F(1.0F) - F(kRoom * kRoom) / (peak + (kRoom - kKnee));
    const F kept = F(1.0F) / fma(peak - new_peak, F(kDesaturation), F(1.0F));
    return select(peak > F(kKnee), mix(splat(new_peak), color * (new_peak / peak), kept), color);
}

/// Stephen Hill's fit of ACES's rendering and output transforms. Dividing by 0.6 keeps mid grey
/// about where the other curves put it.
template <class F>
RASTRUM_STAGE Vector3<F> aces_curve(const Vector3<F>& light) {
    using Matrix = std::array<std::array<float, 3>, 3>;
    constexpr Matrix kIn{{{0.59719F, 0.35458F, 0.04823F},
                          {0.07600F, 0.90834F, 0.01566F},
                          {0.02840F, 0.13383F, 0.83777F}}};
    constexpr Matrix kOut{{{1.60475F, -0.53108F, -0.07367F},
                           {-0.10208F, 1.10813F, -0.00605F},
                           {-0.00327F, -0.07276F, 1.07602F}}};
    return multiply(kOut, each_of(multiply(kIn, light * F(1 / 0.6F)), [](F x) {
                        return polynomial(x, -0.000090537F, 0.0245786F, 1.0F) /
                               polynomial(x, 0.238081F, 0.432951F, 0.983729F);
                    }));
}

template <class F>
RASTRUM_STAGE Vector3<F> tone_map(const Lighting& lighting, const Vector3<F>& light) {
    // The bound keeps the curves' squares finite.
    Vector3<F> color = each_of(light * F(lighting.exposure),
                               [](F channel) { return clamp(channel, F(0.0F), F(1e18F)); });
    if (lighting.tone_map == ToneMap::neutral) color = neutral_curve(color);
    if (lighting.tone_map == ToneMap::aces) color = aces_curve(color);
    return each_of(color,
                   [&](F channel) { return clamp(channel, F(0.0F), F(lighting.brightest)); });
}

RASTRUM_LANES_END
