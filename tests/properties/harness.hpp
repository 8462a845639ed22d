#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "tests/properties/oracles/coverage.hpp"
#include "tests/properties/oracles/rays.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

/// What the property tests share. Their numbers are those of docs/rasterization.md.
namespace rastrum::testing {

using oracle::center_of;
using oracle::corner_of;
using oracle::Point;
using oracle::Triangle;

/// The standard's distributions differ between libraries, so these are spelled out.
class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}
    /// Both ends are included.
    std::int64_t integer(std::int64_t low, std::int64_t high) {
        return low + static_cast<std::int64_t>(engine_() % (high - low + 1));
    }
    float real(double low, double high) {
        return static_cast<float>(low + (high - low) * std::ldexp(integer(0, 1 << 24), -24));
    }
    Point point(std::int64_t low, std::int64_t high) {
        return {integer(low, high), integer(low, high)};
    }

private:
    std::mt19937_64 engine_;
};

/// Clip coordinates are (x, y, z, 1).
Camera flat_camera();
/// Clip coordinates are (x, y, near, -z): a quarter turn of view, and no far plane.
Camera deep_camera(double near = 1);
Camera camera_of(const oracle::Viewer& viewer, DepthRange range = {});

/// The position that `flat_camera` takes to a point of the image.
Float3 position_of(Point point, Size size, float z = 0.5F);
Mesh mesh_of(const std::vector<Triangle>& triangles, Size size);
/// The faces' attributes become texture coordinates.
Mesh mesh_of(const std::vector<oracle::Face>& faces);
/// Two triangles from a top-left to a bottom-right corner, with u and v from 0 to 1.
Mesh rectangle(Point top_left, Point bottom_right, Size size, float z = 0.5F);
/// Small triangles of both windings that lie within `extent` subpixels of the top-left corner.
std::vector<Triangle> scattered_triangles(Random& random, int count, std::int64_t extent);

Material opaque(Color color = {1, 1, 1});
/// Each of its fragments counts in `Surfaces::layers`.
Material blended(Color color = {1, 1, 1, 0.5F}, Sides sides = Sides::both);
void add(Scene& scene, Mesh mesh, const Material& material, NodeId node = Scene::root());
Scene scene_of(Mesh mesh, const Material& material = opaque());

/// Unlit on black, with the surfaces of every sample.
RenderOptions options_for(Size size, int samples = 1);

struct Sample {
    std::size_t index;  ///< Into the arrays of `Surfaces`.
    int column, row;    ///< In the whole image.
    Point position;

    double x() const { return static_cast<double>(position.x) / 256; }
    double y() const { return static_cast<double>(position.y) / 256; }
};

/// Requires `holds` of every sample that `options` draws, and names the first where it fails.
void require_at_every_sample(const RenderOptions& options,
                             const std::function<bool(const Sample&)>& holds);

/// Front hits minus back hits at each sample.
std::vector<int> signed_hits(const Mesh& mesh, const Camera& camera, const RenderOptions& options);

/// Whether a primitive, given by its snapped vertices, covers a sample.
using CoverageRule = std::function<bool(const Point* vertices, Point sample)>;
bool triangle_rule(const Point* vertices, Point sample);

/// Draws an unindexed mesh of one depth through `flat_camera`, opaque and then blended. At every
/// sample the hit count and the last primitive must be those of `rule`. Returns the counts.
std::vector<std::uint32_t> require_coverage(const Mesh& mesh, const RenderOptions& options,
                                            const CoverageRule& rule = triangle_rule,
                                            Material material = opaque());

/// The largest difference in any channel.
int code_distance(Rgba8 a, Rgba8 b);

}  // namespace rastrum::testing
