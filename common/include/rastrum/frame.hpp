#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <rastrum/buffer.hpp>
#include <rastrum/image.hpp>
#include <rastrum/math.hpp>

namespace rastrum {

/// The nearest surface, blended or not, at each pixel centre or sample. Every array is indexed by
/// `(row * width + column) * samples + sample`, and holds 0 where nothing is.
struct Surfaces {
    int samples = 0;         ///< 0 when none were asked for.
    Buffer<float> depth;     ///< Distance along the view axis, in scene units.
    Buffer<float> z_buffer;  ///< The rasterizer's own z/w: 1 at the near plane, 0 at the far one.
    Buffer<std::uint32_t> instance;   ///< Counted from 1 in drawing order.
    Buffer<std::uint32_t> primitive;  ///< Counted from 0 in the order of the mesh's indices.
    Buffer<std::uint32_t> layers;     ///< Blended fragments in front of the opaque surface.
    /// Only with `RenderOptions::normals`. Unit, in world space, on the side that is seen: the
    /// vertices' normals or else the face's, with no normal map. A line or a point that has none
    /// faces the camera.
    Buffer<Float3> normal;

    friend bool operator==(const Surfaces&, const Surfaces&) = default;
};

struct StageTime {
    std::string name;
    double milliseconds = 0;
};

struct Frame {
    Image color;  ///< Empty for `ColorOutput::linear`.

    Surfaces surfaces;
    /// Where the time went. It is the only part of a frame that differs between backends.
    std::vector<StageTime> stage_times;
    LinearImage linear;  ///< Only for `ColorOutput::linear`.

    Size size() const { return linear.pixels.empty() ? color.size : linear.size; }
};

}  // namespace rastrum
