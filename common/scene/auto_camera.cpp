#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include <rastrum/auto_camera.hpp>
#include <rastrum/error.hpp>

#include "common/scene/outline.hpp"

namespace rastrum {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Interval {
    double low = kInfinity, high = -kInfinity;

    void include(double from, double to) {
        low = std::min(low, from);
        high = std::max(high, to);
    }
    double middle() const { return (low + high) / 2; }
    double length() const { return high - low; }
};

/// The scene's extent between planes that open by a slope towards -Z. An eye at depth z sees it
/// all when `2 * slope * z >= length()`.
struct Extent {
    Interval x, y, z;

    Extent(const auto& outline, double slope_x, double slope_y) {
        outline.for_each_point([&](Vec3 p) {
            x.include(p.x - slope_x * p.z, p.x + slope_x * p.z);
            y.include(p.y - slope_y * p.z, p.y + slope_y * p.z);
            z.include(p.z, p.z);
        });
        if (z.low > z.high) x = y = z = {0, 0};
    }
};

/// The two points that an eye sees furthest apart along one axis of the image.
struct Extremes {
    struct Point {
        double tangent, distance = 1;
    };
    Point low{kInfinity}, high{-kInfinity};

    void include(double offset, double distance) {
        const Point point{offset / distance, distance};
        if (point.tangent < low.tangent) low = point;
        if (point.tangent > high.tangent) high = point;
    }
    /// The sideways move of the eye that leaves equal margins.
    double centering_shift() const {
        if (low.tangent > high.tangent) return 0;
        return (low.tangent + high.tangent) / (1 / low.distance + 1 / high.distance);
    }
};

Vec3 perspective_eye(const auto& outline, double slope_x, double slope_y) {
    const Extent extent(outline, slope_x, slope_y);
    const double fitted =
        std::max(extent.x.length() / (2 * slope_x), extent.y.length() / (2 * slope_y));
    // A needle seen end on, or a lone point, would otherwise touch the eye.
    const double depth = fitted - extent.z.low;
    const double clearance = depth > std::abs(fitted) * 1e-14 ? depth / 100 : 1;
    const Vec3 eye{extent.x.middle(), extent.y.middle(),
                   std::max(fitted, extent.z.high + clearance)};

    // The axis with room to spare is not yet centred, because near parts look larger.
    Extremes across, upward;
    outline.for_each_point([&](Vec3 p) {
        across.include(p.x - eye.x, eye.z - p.z);
        upward.include(p.y - eye.y, eye.z - p.z);
    });
    return eye + Vec3{across.centering_shift(), upward.centering_shift(), 0};
}

Matrix4 view_orientation(const Framing& framing, Vec3 up) {
    const bool z_is_up = std::abs(up.z) > std::max(std::abs(up.x), std::abs(up.y));
    const Vec3 front = z_is_up ? Vec3{0, -1, 0} : Vec3{0, 0, 1};
    // Starting from above keeps `up` exact, and needs no special case at the poles.
    const Matrix4 top_view = look_at({}, up * -1, front * -1);
    return rotation(framing.elevation, {1, 0, 0}) * rotation(framing.azimuth, {0, -1, 0}) *
           rotation(degrees(-90), {1, 0, 0}) * top_view;
}

void check(const Framing& framing, Size size) {
    if (std::min(size.width, size.height) < 1) throw InputError("the image has no pixels");
    if (!(framing.fill > 0)) throw InputError("the share of the image to fill must be above 0");
    if (!std::isfinite(framing.azimuth.in_radians())) throw InputError("the azimuth is not finite");
    if (!(framing.elevation >= degrees(-90) && framing.elevation <= degrees(90))) {
        throw InputError(fmt::format("the elevation must be -90 to 90 degrees, not {:g}",
                                     framing.elevation.in_degrees()));
    }
}

Vec3 up_of(const Scene& scene, const Framing& framing) {
    return framing.up.value_or(scene.presentation.up);
}

/// How fast the sides of the part of the view that the model may fill open with distance.
std::array<double, 2> slopes_of(Size size, const Framing& framing) {
    if (!framing.fov_y) return {0, 0};
    const Matrix4 lens = perspective(*framing.fov_y, size.aspect(), 1, 2);
    return {framing.fill / lens(0, 0), framing.fill / lens(1, 1)};
}

/// `turn` has already turned the points of the outline.
Camera camera_for(const auto& outline, const Matrix4& turn, Size size, const Framing& framing) {
    if (framing.fov_y) {
        const auto [slope_x, slope_y] = slopes_of(size, framing);
        const Vec3 eye = perspective_eye(outline, slope_x, slope_y);
        return {translation(eye * -1) * turn, Perspective{*framing.fov_y}};
    }
    const Extent extent(outline, 0, 0);
    const double span = std::max(extent.y.length(), extent.x.length() / size.aspect());
    const double height = span > 0 ? span / framing.fill : 1;
    const Vec3 eye{extent.x.middle(), extent.y.middle(), extent.z.high + height};
    return {translation(eye * -1) * turn, Orthographic{height}};
}

Vec3 unit_or_zero(Vec3 vector) {
    const double length = std::sqrt(dot(vector, vector));
    return length > 0 ? vector * (1 / length) : vector;
}

struct PointList {
    std::vector<Vec3> points;
    void for_each_point(const auto& visit) const { std::ranges::for_each(points, visit); }
};

}  // namespace

Camera auto_camera(const Scene& scene, Size size, const Framing& framing) {
    check(framing, size);
    const Matrix4 turn = view_orientation(framing, up_of(scene, framing));
    return camera_for(Outline(scene, turn), turn, size, framing);
}

SequenceFraming::SequenceFraming(const Scene& scene, Size size, const Framing& framing,
                                 const std::optional<Vec3>& pivot)
    : size_(size), framing_(framing) {
    check(framing, size);
    turn_ = view_orientation(framing, up_of(scene, framing));
    axis_ = unit_or_zero(transform_direction(turn_, up_of(scene, framing)));
    if (pivot) pivot_ = transform_point(turn_, *pivot);
    const auto [x, y] = slopes_of(size, framing);
    for (const Vec3 outward :
         {Vec3{1, 0, x}, {-1, 0, x}, {0, 1, y}, {0, -1, y}, {0, 0, 1}, {0, 0, -1}}) {
        sides_.push_back(
            {outward, unit_or_zero(outward - axis_ * dot(outward, axis_)), -kInfinity});
    }
}

void SequenceFraming::include(const Scene& scene) {
    const auto for_each_passed_side = [&](Vec3 point, const auto& visit) {
        // On a turntable a point sweeps a circle, of which one place comes nearest to each side.
        const Vec3 center = pivot_ ? *pivot_ + axis_ * dot(point - *pivot_, axis_) : point;
        const double radius = pivot_ ? std::sqrt(dot(point - center, point - center)) : 0;
        for (Side& side : sides_) {
            const Vec3 nearest = center + side.radial * radius;
            if (const double reach = dot(nearest, side.outward); reach > side.reach)
                visit(side, nearest, reach);
        }
    };
    const auto extend = [&](Vec3 point) {
        for_each_passed_side(point, [](Side& side, Vec3 nearest, double reach) {
            side.reach = reach;
            side.nearest = nearest;
        });
    };
    Outline(scene, turn_).for_each_point(extend, [&](Vec3 point) {
        bool passes = false;
        for_each_passed_side(point, [&](Side&, Vec3, double) { passes = true; });
        return passes;
    });
}

Camera SequenceFraming::camera() const {
    PointList limits;
    for (const Side& side : sides_) limits.points.push_back(side.nearest);
    return camera_for(limits, turn_, size_, framing_);
}

Camera orbited(const Camera& camera, Vec3 pivot, Vec3 up, Angle angle) {
    if (angle == Angle{}) return camera;
    return {camera.view_from_world * translation(pivot) * rotation(angle, up * -1) *
                translation(pivot * -1),
            camera.lens};
}

std::vector<Camera> turntable_cameras(const Scene& scene, Size size, int count,
                                      const Framing& framing) {
    if (count < 1) throw InputError(fmt::format("a turntable needs a view, not {}", count));
    const Vec3 pivot = fitted_bounds(scene).center();
    SequenceFraming sequence(scene, size, framing, pivot);
    sequence.include(scene);
    const Camera first = sequence.camera();
    std::vector<Camera> cameras;
    cameras.reserve(count);
    for (int view = 0; view < count; ++view) {
        cameras.push_back(
            orbited(first, pivot, up_of(scene, framing), degrees(360.0 * view / count)));
    }
    return cameras;
}

Box fitted_bounds(const Scene& scene) {
    if (count_drawn(scene).instances == 0) return {};
    const Extent extent(Outline(scene, {}), 0, 0);
    return {{extent.x.low, extent.y.low, extent.z.low},
            {extent.x.high, extent.y.high, extent.z.high}};
}

Camera default_camera(const Scene& scene, Size size) {
    const std::vector<NamedCamera> cameras = placed_cameras(scene);
    return cameras.empty() ? auto_camera(scene, size) : cameras.front().camera;
}

}  // namespace rastrum
