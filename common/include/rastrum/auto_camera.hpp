#pragma once

#include <optional>

#include <rastrum/camera.hpp>
#include <rastrum/scene.hpp>

namespace rastrum {

struct Framing {
    /// Counter-clockwise round the up axis, from the model's front: +Z, or -Y where Z is up.
    Angle azimuth = degrees(35);
    /// Above the horizon, from -90 to 90 degrees.
    Angle elevation = degrees(20);
    std::optional<Vec3> up;  ///< Unset, the scene's own.
    /// Unset, the camera is orthographic.
    std::optional<Angle> fov_y = degrees(30);
    /// The share of the image's width or height that the model spans.
    double fill = 0.9;
};

/// A camera that shows the whole scene, as it is now posed, in the middle of an image of `size`.
/// It fits the vertices, or boxes round subtrees where the expanded scene is very large.
Camera auto_camera(const Scene& scene, Size size, const Framing& framing = {});

/// The box in world space round the points that `auto_camera` fits. Unlike `world_bounds` it stays
/// tight round rotated parts, at the cost of visiting their vertices.
Box fitted_bounds(const Scene& scene);

/// The scene's first camera, or else the automatic one.
Camera default_camera(const Scene& scene, Size size);

}  // namespace rastrum
