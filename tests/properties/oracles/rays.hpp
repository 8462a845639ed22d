#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

namespace oracle {

struct Vector {
    double x = 0, y = 0, z = 0;
};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(Vector a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Vector unit(Vector a) { return a * (1 / std::sqrt(dot(a, a))); }

inline double decode_srgb(int code) {
    const double value = code / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

/// The direction advances one unit along the view axis, so a ray's parameter is metric depth.
struct Ray {
    Vector origin, direction;
};

struct Viewer {
    Vector eye, target, up;
    int width = 0, height = 0;
    double fov_y_degrees = 0;
    double ortho_height = 0;  ///< Used when there is no field of view.

    /// (x, y) is in pixels from the top-left corner.
    Ray ray_through(double x, double y) const {
        const Vector forward = unit(target - eye), right = unit(cross(forward, up));
        const Vector offset = right * ((2 * x - width) / height) +
                              cross(right, forward) * ((height - 2 * y) / height);
        if (fov_y_degrees == 0) return {eye + offset * (ortho_height / 2), forward};
        return {eye, forward + offset * std::tan(fov_y_degrees * std::numbers::pi / 360)};
    }
};

/// Each corner has a position, and an attribute to interpolate.
struct Face {
    std::array<Vector, 3> positions, attributes;
};

struct Hit {
    std::size_t face = 0;
    double depth = 0;
    Vector attribute;
};

/// The nearest face ahead of the origin, by Cramer's rule.
inline std::optional<Hit> cast(const Ray& ray, const std::vector<Face>& faces) {
    std::optional<Hit> nearest;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const auto& [p, a] = faces[i];
        const Vector first = p[1] - p[0], second = p[2] - p[0], offset = ray.origin - p[0];
        const double volume = -dot(cross(first, second), ray.direction);
        const double u = -dot(cross(offset, second), ray.direction) / volume;
        const double v = -dot(cross(first, offset), ray.direction) / volume;
        const double depth = dot(cross(first, second), offset) / volume;
        if (u >= 0 && v >= 0 && u + v <= 1 && depth > 0 && (!nearest || depth < nearest->depth)) {
            nearest = Hit{i, depth, a[0] * (1 - u - v) + a[1] * u + a[2] * v};
        }
    }
    return nearest;
}

}  // namespace oracle
