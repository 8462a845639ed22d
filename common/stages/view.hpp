#pragma once

#include <array>
#include <cstdint>

#include <rastrum/scene.hpp>

#include "common/stages/lighting.hpp"
#include "common/support/rounding.hpp"

namespace rastrum {

inline constexpr int kSubpixelBits = 8;
inline constexpr std::int32_t kSubpixelsPerPixel = 1 << kSubpixelBits;
inline constexpr std::int32_t kHalfPixel = kSubpixelsPerPixel / 2;
/// The guard band reaches this far from the image's centre, in pixels.
inline constexpr std::int32_t kGuardBand = 65536;
inline constexpr int kMaxSamples = 8;

/// An image position in 1/256 pixel: origin at the top-left corner, y down.
template <class I>
struct Subpixel {
    I x, y;
};

/// Pixels from (x0, y0) to (x1, y1), both included.
template <class I>
struct PixelRect {
    I x0, y0, x1, y1;
};

using Window = PixelRect<std::int32_t>;

constexpr int width_of(const Window& window) { return window.x1 - window.x0 + 1; }
constexpr int height_of(const Window& window) { return window.y1 - window.y0 + 1; }

/// Everything that is the same for all pixels of a frame.
struct View {
    std::int32_t width, height, samples;
    std::array<Subpixel<std::int32_t>, kMaxSamples> sample_offsets;  ///< From a pixel's corner.
    std::int32_t least_offset, greatest_offset;                      ///< Over both axes.
    float half_width, half_height;                                   ///< In subpixels.
    float ndc_per_subpixel_x, ndc_per_subpixel_y;
    float band_x, band_y;  ///< The guard band, in NDC.
    float bounds_margin;   ///< How far a drawn sample may lie outside its geometry, in pixels.

    std::array<Quad<float>, 3> view_from_clip;
    /// The direction from the surface at (x, y) in NDC to the eye is x [0] + y [1] + [2].
    std::array<std::array<float, 3>, 3> toward_eye;
    Shading shading;
    bool needs_positions;

    Vector4<float> background;  ///< Linear and premultiplied.
    Encoding encoding;
    Lighting lighting;
};

}  // namespace rastrum
