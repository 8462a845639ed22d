#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include <rastrum/color.hpp>
#include <rastrum/image.hpp>

namespace rastrum {

enum class Shading : std::uint8_t {
    automatic,  ///< The scene's materials, under its lights and the environment.
    unlit,      ///< Base colour x vertex colour x texture.
    phong,      ///< That colour under Blinn-Phong and one headlight.
    normals,    ///< The view-space normal n, written as the codes 255 (n + 1) / 2.
    wireframe,  ///< The edges of every triangle, unlit.
};

/// Where a frame records the nearest surface.
enum class SurfaceOutput : std::uint8_t {
    none,
    pixel_centers,  ///< With more than one sample, this takes a second, one-sample draw.
    every_sample,
};

enum class ColorOutput : std::uint8_t {
    codes,   ///< `Frame::color`.
    linear,  ///< `Frame::linear`, with no tone mapping.
};

enum class ToneMap : std::uint8_t {
    neutral,  ///< Khronos PBR Neutral.
    aces,     ///< Stephen Hill's fit of the ACES curves.
    none,     ///< Cuts off at 1.
};

/// What the command line and Python call them, in the order of the enumerators.
inline constexpr std::array<std::string_view, 5> kShadingNames{"auto", "unlit", "phong", "normals",
                                                               "wireframe"};
inline constexpr std::array<std::string_view, 3> kToneMapNames{"neutral", "aces", "none"};

/// Soft neutral lights that move with the camera.
struct Studio {};

/// The light from all around: the studio, one colour, or an equirectangular panorama. A panorama's
/// top is the scene's up; with +Y up, its centre lies toward +X and its right half toward +Z. A
/// renderer filters it once, and knows it again by its pixels' address.
using Environment = std::variant<Studio, Color, LinearImage>;

/// Only `Shading::automatic` reads these.
struct Look {
    Environment environment;
    bool shows_sky = false;  ///< The environment takes the place of the background.
    double exposure = 0;     ///< In stops.
    /// Unset, `neutral`; or `none` for a scene with `Encoding::linear`. Neither the tone map nor
    /// the exposure touches unlit materials or the background.
    std::optional<ToneMap> tone_map;
    bool shadows = true;  ///< From the scene's own lights.
    bool ambient_occlusion = false;
    bool ground = false;  ///< A soft shadow on the plane under the scene.
};

/// A rectangle of pixels, counted from the top-left corner.
struct Region {
    int x = 0, y = 0;
    Size size;
};

inline constexpr Rgba8 kDefaultBackground{0x4a, 0x4a, 0x4a, 255};
inline constexpr Rgba8 kTransparent{0, 0, 0, 0};

struct RenderOptions {
    /// Unset, these two come from the scene's presentation, or else from the defaults.
    std::optional<Size> size;
    std::optional<Rgba8> background;
    int samples = 4;  ///< 1, 2, 4 or 8.
    Shading shading = Shading::automatic;
    SurfaceOutput surfaces = SurfaceOutput::none;
    /// Draws only this part of the image. The frame has its size, and the bits of that crop.
    std::optional<Region> region;
    ColorOutput color = ColorOutput::codes;
    Look look;
    bool normals = false;  ///< Whether the surfaces include `Surfaces::normal`.
};

}  // namespace rastrum
