#pragma once

#include <array>
#include <cstdint>

#include <rastrum/light.hpp>
#include <rastrum/render_options.hpp>

#include "common/stages/records.hpp"

/// What `Shading::automatic` reads besides the scene. Positions and directions are in view space.
namespace rastrum {

/// An ambient light is part of `Lighting::ambient` instead.
struct LightRecord {
    LightKind kind;
    std::array<float, 3> color, position, toward_light, falloff;
    float inverse_range;
    float cone_scale, cone_offset;  ///< A spot's strength is the square of cosine * scale + offset.
    std::int32_t first_shadow, shadow_count;  ///< Its maps, the finest first.
};

struct ShadowRecord {
    /// By rows, to homogeneous (x, y, depth, w), where texel centres are at whole x and y.
    std::array<Quad<float>, 4> map_from_view;
    /// The first three columns of its inverse, which take a plane into the map.
    std::array<Quad<float>, 3> plane_to_map;
    const float* depths;
    std::int32_t width, height;
    float texel_size;  ///< Where w is 1.
};

/// Levels of float RGBA, of any sizes, side by side.
struct FloatImage {
    std::array<std::int32_t, kMaxMipLevels> start, width, height;
    const Quad<float>* texels;  ///< Null when the frame has no such image.
    std::int32_t levels;
    /// How far the outer texels' centres lie inside coordinates 0 and 1: 1/2 of a texel, or none.
    float inset;
};

enum class ImageKind : std::uint8_t {
    environment,  ///< Octahedral: `kRoughnessLevels` by roughness, and then the irradiance.
    reflectance,  ///< By N.V and roughness: the scale and bias of F0, and the albedo of sheen.
    backdrop,     ///< What lies behind transmissive surfaces, over the view, with mips.
    occlusion,    ///< The share of the environment that reaches each point of the view.
    ground,       ///< The shadow's opacity over the ground plane.
};
inline constexpr int kImageKinds = 5;
inline constexpr int kRoughnessLevels = 6;

enum class EnvironmentKind : std::uint8_t { studio, uniform, panorama };

struct Lighting {
    const LightRecord* lights;
    const ShadowRecord* shadows;
    std::int32_t light_count;
    bool has_shadows;
    std::array<float, 3> ambient;

    EnvironmentKind environment;
    std::array<float, 3> uniform_color;
    std::array<std::array<float, 3>, 3> panorama_from_view;
    bool shows_sky;

    std::array<FloatImage, kImageKinds> images;
    std::array<Quad<float>, 4> clip_from_view;
    /// From (x, y, 1) in NDC to the ground image's (u, v, 1), over the distance.
    std::array<std::array<float, 3>, 3> ground_from_ndc;

    float exposure;  ///< A factor.
    ToneMap tone_map;
    float brightest;  ///< Where colours are cut off: 1, unless the output is linear.

    constexpr const FloatImage& image(ImageKind kind) const {
        return images[static_cast<int>(kind)];
    }
    constexpr bool has(ImageKind kind) const { return image(kind).texels != nullptr; }
    constexpr bool varies_background() const { return shows_sky || has(ImageKind::ground); }
};

/// The light of `Shading::phong`, along the view axis. The two shares add up to 1, so a face that
/// is turned to the eye shows its own colour.
inline constexpr float kHeadlightAmbient = 0.15F, kHeadlightDirect = 0.85F;
inline constexpr float kHeadlightSpecular = 0.2F, kHeadlightShininess = 32;

}  // namespace rastrum
