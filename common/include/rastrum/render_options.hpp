#pragma once

#include <cstdint>
#include <optional>

#include <rastrum/color.hpp>
#include <rastrum/image.hpp>

namespace rastrum {

enum class Shading : std::uint8_t {
    automatic,  ///< The scene's materials under its lights, or under a headlight if it has none.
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

/// A rectangle of pixels, counted from the top-left corner.
struct Region {
    int x = 0, y = 0;
    Size size;
};

inline constexpr Size kDefaultSize{1024, 768};
inline constexpr Rgba8 kDefaultBackground{0x4a, 0x4a, 0x4a, 255};
inline constexpr Rgba8 kTransparent{0, 0, 0, 0};

struct RenderOptions {
    /// Unset, these two come from the scene's presentation, or else from the defaults above.
    std::optional<Size> size;
    std::optional<Rgba8> background;
    int samples = 4;  ///< 1, 2, 4 or 8.
    Shading shading = Shading::automatic;
    SurfaceOutput surfaces = SurfaceOutput::none;
    /// Draws only this part of the image. The frame has its size, and the bits of that crop.
    std::optional<Region> region;
};

}  // namespace rastrum
