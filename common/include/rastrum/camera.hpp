#pragma once

#include <algorithm>
#include <optional>
#include <variant>

#include <rastrum/math.hpp>

namespace rastrum {

/// Distances along the view axis. One that is left unset cuts off nothing in view.
struct DepthRange {
    std::optional<double> near, far;
};

/// The image gives the aspect.
struct Perspective {
    Angle fov_y = degrees(30);
    DepthRange range;
    /// How far right of the image's centre, and below it, the view axis lands: in image heights.
    double shift_x = 0, shift_y = 0;
    double stretch_x = 1;  ///< The horizontal focal length over the vertical one.
};

struct Orthographic {
    double height = 2;
    DepthRange range;
    /// On an image too narrow to show this width, the view grows until it does.
    double min_width = 0;

    double height_at(double aspect) const { return std::max(height, min_width / aspect); }
};

/// Any invertible matrix, used as it is. The visible volume is |x| <= w, |y| <= w and
/// 0 <= z <= w, with y up and z = w nearest. See `perspective`, `frustum` and `ortho`.
struct ProjectionMatrix {
    Matrix4 clip_from_view;
};

using Lens = std::variant<Perspective, Orthographic, ProjectionMatrix>;

/// Looks down -Z of its view space, with +Y up. Usually `{look_at(eye, target, up), lens}`.
struct Camera {
    Matrix4 view_from_world;
    Lens lens;
};

}  // namespace rastrum
