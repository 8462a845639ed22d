#pragma once

#include <optional>
#include <vector>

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

/// `count` views round the up axis through the scene's centre, counter-clockwise from the framing's
/// azimuth. They share one distance and one lens, at which the scene fits from every side.
std::vector<Camera> turntable_cameras(const Scene& scene, Size size, int count,
                                      const Framing& framing = {});

/// The camera after it has circled counter-clockwise round the line along `up` through `pivot`.
Camera orbited(const Camera& camera, Vec3 pivot, Vec3 up, Angle angle);

/// Finds one automatic camera for all the poses of an animation.
class SequenceFraming {
public:
    /// With a pivot, the poses also stay in view wherever the camera is `orbited` round it.
    SequenceFraming(const Scene& scene, Size size, const Framing& framing = {},
                    const std::optional<Vec3>& pivot = {});

    /// Takes in the scene as it is now posed.
    void include(const Scene& scene);
    Camera camera() const;

private:
    /// A plane of the view, and the point that comes nearest to it. All are in view orientation.
    struct Side {
        Vec3 outward, radial;
        double reach;
        Vec3 nearest;
    };

    Size size_;
    Framing framing_;
    Matrix4 turn_;
    Vec3 axis_;
    std::optional<Vec3> pivot_;
    std::vector<Side> sides_;
};

/// The box in world space round the points that `auto_camera` fits. Unlike `world_bounds` it stays
/// tight round rotated parts, at the cost of visiting their vertices.
Box fitted_bounds(const Scene& scene);

/// The scene's first camera, or else the automatic one.
Camera default_camera(const Scene& scene, Size size);

}  // namespace rastrum
