#pragma once

#include <numbers>

#include "common/stages/float_image-inl.hpp"

/// The light from all around. Irradiance is divided by pi: it is what white matte shows.
RASTRUM_LANES_BEGIN

/// Unfolds the lower half of an octahedron onto the corners of the upper one's square, from -1 to 1
/// (Engelhardt and Dachsbacher, 2008). It is its own inverse.
template <class F>
RASTRUM_STAGE Ndc<F> fold_octahedron(F x, F z, MaskOf<F> lower) {
    const auto folded = [&](F own, F other) {
        return select(lower, select(own < F(0.0F), abs(other) - 1.0F, F(1.0F) - abs(other)), own);
    };
    return {folded(x, z), folded(z, x)};
}

template <class F>
RASTRUM_STAGE Vector3<F> sample_octahedron(const FloatImage& image, const Vector3<F>& direction,
                                           F level) {
    const Vector3<F> p =
        direction * (F(1.0F) / (abs(direction.x) + abs(direction.y) + abs(direction.z)));
    return xyz(sample_view(image, fold_octahedron(p.x, p.z, p.y < F(0.0F)), level));
}

/// A spherical Gaussian, which blurs into another in closed form (Wang and others, 2009). That is
/// why the studio needs no preparing.
struct Softbox {
    std::array<float, 3> direction;
    float sharpness, irradiance;
};

/// A key from the upper left, a fill from the right, and a rim light from above and behind.
RASTRUM_STAGE constexpr std::array<Softbox, 3> softboxes() {
    return {{{{-0.54F, 0.6F, 0.59F}, 45, 0.88F},
             {{0.8F, -0.16F, 0.578F}, 14, 0.1F},
             {{0.15F, 0.747F, -0.648F}, 25, 0.2F}}};
}

/// The room is brighter above the horizon, whose line shows how sharp a mirror is.
inline constexpr float kStudioWalls = 0.3F, kStudioWallsRise = 0.13F;

template <class F>
RASTRUM_STAGE F studio_radiance(const Vector3<F>& direction, F roughness) {
    // A reflected GGX lobe has a sharpness of 1 / (2 alpha^2); the roughest is as wide as a cosine.
    const F twice_variance = roughness * roughness * (roughness * roughness) * 2.0F;
    const F spread = twice_variance / fma(twice_variance, F(1.6F), F(1.0F));
    const F height = direction.y / sqrt(fma(direction.y, direction.y, spread + 0.002F));
    F sum = fma(height, F(kStudioWallsRise), F(kStudioWalls));
    RASTRUM_UNROLL
    for (const Softbox& box : softboxes()) {
        const F sharpness = F(1.0F) / (spread + 1 / box.sharpness);
        const F falloff = exp2(sharpness * (dot(direction, broadcast<F>(box.direction)) - 1.0F) *
                               std::numbers::log2e_v<float>);
        sum = fma(falloff, sharpness * (box.irradiance / 2), sum);
    }
    return sum;
}

template <class F>
RASTRUM_STAGE F studio_irradiance(const Vector3<F>& normal) {
    F sum = fma(normal.y, F(kStudioWallsRise), F(kStudioWalls));
    RASTRUM_UNROLL
    for (const Softbox& box : softboxes()) {
        // A clamped cosine, rounded off to 0.4 / sqrt(sharpness) where the box is on the horizon.
        const F cosine = dot(normal, broadcast<F>(box.direction));
        sum = fma(cosine + sqrt(fma(cosine, cosine, F(0.64F / box.sharpness))),
                  F(box.irradiance / 2), sum);
    }
    return sum;
}

template <class F>
RASTRUM_STAGE Vector3<F> sample_panorama(const Lighting& lighting, const Vector3<F>& direction,
                                         F level) {
    return sample_octahedron(lighting.image(ImageKind::environment),
                             multiply(lighting.panorama_from_view, direction), level);
}

/// What a mirror of this roughness reflects from a direction of unit length.
template <class F>
RASTRUM_LARGE_STAGE Vector3<F> environment_radiance(const Lighting& lighting, Vector3<F> direction,
                                                    F roughness) {
    if (lighting.environment == EnvironmentKind::uniform)
        return broadcast<F>(lighting.uniform_color);
    if (lighting.environment == EnvironmentKind::studio)
        return splat(studio_radiance(direction, roughness));
    return sample_panorama(lighting, direction, roughness * to_float(kRoughnessLevels - 1));
}

template <class F>
RASTRUM_STAGE Vector3<F> environment_irradiance(const Lighting& lighting,
                                                const Vector3<F>& normal) {
    if (lighting.environment == EnvironmentKind::uniform)
        return broadcast<F>(lighting.uniform_color);
    if (lighting.environment == EnvironmentKind::studio) return splat(studio_irradiance(normal));
    return sample_panorama(lighting, normal, F(to_float(kRoughnessLevels)));
}

RASTRUM_LANES_END
