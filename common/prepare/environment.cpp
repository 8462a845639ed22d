/// The two halves of the split sum (Karis, "Real Shading in Unreal Engine 4", 2013).

#include "common/prepare/environment.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include <rastrum/error.hpp>

#include "common/math/spiral.hpp"
#include "common/stages/brdf-inl.hpp"
#include "common/stages/environment-inl.hpp"

namespace rastrum {
namespace {

using Direction = Vector3<float>;

constexpr float kPi = std::numbers::pi_v<float>;

/// Points of a Fibonacci spiral round +Z. `cosine_at` shapes their density, from a share of 0 to 1.
template <class CosineAt>
std::vector<Direction> spiral(int count, CosineAt cosine_at) {
    std::vector<Direction> points;
    for (int index = 0; index < count; ++index) {
        const float cosine = cosine_at((to_float(index) + 0.5F) / to_float(count));
        const float sine = sqrt(max(1 - cosine * cosine, 0.0F));
        const auto [x, y] = spiral_direction(index);
        points.push_back({sine * static_cast<float>(x), sine * static_cast<float>(y), cosine});
    }
    return points;
}

std::vector<Direction> ggx_half_vectors(int count, float alpha2) {
    return spiral(count,
                  [&](float share) { return sqrt((1 - share) / fma(alpha2 - 1, share, 1.0F)); });
}

Vector4<float> integrate_reflectance(float n_v, float roughness, std::span<const Direction> halves,
                                     std::span<const Direction> hemisphere) {
    const Direction normal{0, 0, 1}, eye{sqrt(1 - n_v * n_v), 0, n_v};
    float scale = 0, bias = 0, sheen = 0;
    for (const Direction& half : halves) {
        const float n_l = mirrored(eye, half).z, v_h = dot(eye, half);
        if (n_l <= 0) continue;
        const float weight =
            4 * smith_visibility(n_v, n_l, squared_alpha(roughness)) * n_l * v_h / half.z;
        bias += weight * schlick_weight(v_h);
        scale += weight * (1 - schlick_weight(v_h));
    }
    for (const Direction& light : hemisphere)
        sheen += 2 * sheen_lobe(cosines_of(normal, eye, light), roughness) * light.z;
    const float count = std::max(static_cast<float>(halves.size()), scale + bias);
    return {scale / count, bias / count, min(sheen / static_cast<float>(hemisphere.size()), 1.0F),
            0};
}

/// The direction at a place in an octahedral level, in texels.
Direction direction_at(float column, float row, int side) {
    const float x = clamp(2 * column / to_float(side - 1) - 1, -1.0F, 1.0F),
                z = clamp(1 - 2 * row / to_float(side - 1), -1.0F, 1.0F);
    const float y = 1 - abs(x) - abs(z);
    const Ndc<float> folded = fold_octahedron(x, z, y < 0);
    return normalize(Direction{folded.x, y, folded.y});
}

/// Bilinear. Light that is negative or not a number counts as none.
Vector4<float> sample_equirectangular(const LinearImage& image, const Direction& direction) {
    const auto [width, height] = image.size;
    const float x =
        (std::atan2(direction.z, direction.x) / (2 * kPi) + 0.5F) * to_float(width) - 0.5F;
    const float y = std::acos(clamp(direction.y, -1.0F, 1.0F)) / kPi * to_float(height) - 0.5F;
    const auto texel = [&](int right, int down) {
        const Color& color = image.at((round_to_int(floor(x)) + right + width) % width,
                                      std::clamp(round_to_int(floor(y)) + down, 0, height - 1));
        constexpr float kBrightest = 1e12F;
        return Vector4<float>{clamp(color.r, 0.0F, kBrightest), clamp(color.g, 0.0F, kBrightest),
                              clamp(color.b, 0.0F, kBrightest), 1};
    };
    return mix(mix(texel(0, 0), texel(1, 0), x - floor(x)),
               mix(texel(0, 1), texel(1, 1), x - floor(x)), y - floor(y));
}

/// An octahedral copy with mips. Sides are one more than a power of two, so that texels line up.
HostImage resample(const LinearImage& panorama) {
    const int side =
        std::clamp(static_cast<int>(std::bit_ceil(static_cast<unsigned>(panorama.size.width))), 64,
                   2048) +
        1;
    const int taps = std::max(panorama.size.width / (side - 1), 1);
    HostImage image(mip_sizes({side, side}, 5), 0);
    image.fill(0, [&](int column, int row) {
        Vector4<float> sum{0, 0, 0, 0};
        const auto offset = [&](int tap) { return (to_float(tap) + 0.5F) / to_float(taps) - 0.5F; };
        for (int tap = 0; tap < taps * taps; ++tap) {
            sum = sum + sample_equirectangular(
                            panorama, direction_at(to_float(column) + offset(tap % taps),
                                                   to_float(row) + offset(tap / taps), side));
        }
        return sum * (1 / sum.w);
    });
    image.fill_mips();
    return image;
}

/// A direction round +Z, and the level whose texels are as large as its share of the sphere
/// (Krivanek and Colbert, 2008).
struct LobeSample {
    Direction direction;
    float weight, level;
};

LobeSample lobe_sample(const Direction& direction, float weight, float solid_angle,
                       const HostImage& source) {
    const float texel_angle = 4 * kPi / static_cast<float>(source.size(0).pixel_count());
    return {direction, weight, 0.5F * log2(solid_angle / texel_angle) + 0.5F};
}

constexpr int kLobeSamples = 128;

std::vector<LobeSample> ggx_lobe(float roughness, const HostImage& source) {
    const float alpha2 = squared_alpha(roughness);
    std::vector<LobeSample> lobe;
    for (const Direction& half : ggx_half_vectors(kLobeSamples, alpha2)) {
        const Direction light = mirrored({0, 0, 1}, half);
        if (light.z > 0)
            lobe.push_back(lobe_sample(light, light.z,
                                       4 * kPi / (kLobeSamples * ggx_distribution(half.z, alpha2)),
                                       source));
    }
    return lobe;
}

std::vector<LobeSample> cosine_lobe(const HostImage& source) {
    constexpr int kCount = 4 * kLobeSamples;
    std::vector<LobeSample> lobe;
    for (const Direction& light : spiral(kCount, [](float share) { return share; })) {
        lobe.push_back(lobe_sample(light, light.z, 2 * kPi / kCount, source));
    }
    return lobe;
}

Vector4<float> convolve(const HostImage& source, std::span<const LobeSample> lobe,
                        const Direction& axis) {
    const Direction across =
        normalize(cross(abs(axis.y) < 0.9F ? Direction{0, 1, 0} : Direction{1, 0, 0}, axis));
    const Direction up = cross(axis, across);
    Direction sum{0, 0, 0};
    float total = 0;
    for (const auto& [local, weight, level] : lobe) {
        sum = fma(sample_octahedron(source.record, across * local.x + up * local.y + axis * local.z,
                                    level),
                  weight, sum);
        total += weight;
    }
    return {sum.x / total, sum.y / total, sum.z / total, 1};
}

}  // namespace

const HostImage& reflectance_table() {
    static const HostImage table = [] {
        constexpr Size kSize{12, 12};
        const std::vector<Direction> hemisphere = spiral(32, [](float share) { return share; });
        HostImage image(std::array{kSize}, 0);
        // Serial: a thread that waited here for others could be given a task that comes back here.
        for (int row = 0; row < kSize.height; ++row) {
            const float roughness = to_float(row) / (kSize.height - 1);
            const std::vector<Direction> halves =
                ggx_half_vectors(kLobeSamples, squared_alpha(roughness));
            for (int column = 0; column < kSize.width; ++column) {
                const float root = max(to_float(column) / (kSize.width - 1), 0.05F);
                image.at(0, column,
                         row) = {integrate_reflectance(root * root, roughness, halves, hemisphere)};
            }
        }
        return image;
    }();
    return table;
}

HostImage filter_panorama(const LinearImage& panorama) {
    if (panorama.pixels.empty() || panorama.pixels.size() != panorama.size.pixel_count()) {
        throw InputError("the environment's pixels do not match its size");
    }
    const HostImage source = resample(panorama);
    const std::array<Size, kRoughnessLevels + 1> sizes{
        {source.size(0), {129, 129}, {65, 65}, {33, 33}, {17, 17}, {17, 17}, {17, 17}}};
    HostImage filtered(sizes, 0);
    std::copy_n(source.texels.begin(), sizes[0].pixel_count(), filtered.texels.begin());
    for (int level = 1; level <= kRoughnessLevels; ++level) {
        const std::vector<LobeSample> lobe =
            level == kRoughnessLevels ? cosine_lobe(source)
                                      : ggx_lobe(to_float(level) / (kRoughnessLevels - 1), source);
        filtered.fill(level, [&](int column, int row) {
            return convolve(source, lobe,
                            direction_at(to_float(column), to_float(row), sizes[level].width));
        });
    }
    return filtered;
}

}  // namespace rastrum
