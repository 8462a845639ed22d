#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <rastrum/error.hpp>
#include <rastrum/shapes.hpp>

#include "common/math/narrow.hpp"
#include "common/math/triangulate.hpp"

namespace rastrum::shapes {
namespace {

void check_sizes(const char* shape, std::initializer_list<double> sizes) {
    for (const double size : sizes) {
        if (!(size > 0) || !std::isfinite(size)) {
            throw InputError(fmt::format("the sizes of a {} must be above 0, not {}", shape, size));
        }
    }
}

void check_segments(int segments) {
    if (segments < 3 || segments > kMaxSegments) {
        throw InputError(
            fmt::format("a shape has 3 to {} segments, not {}", kMaxSegments, segments));
    }
}

/// `segments + 1` points of the unit circle from +X towards +Y. The last is exactly the first.
std::vector<Vec2> circle(int segments) {
    check_segments(segments);
    std::vector<Vec2> points;
    for (int i = 0; i <= segments; ++i) {
        const Matrix4 turn = rotation(degrees(360.0 * (i % segments) / segments), {0, 0, 1});
        points.push_back({turn(0, 0), turn(1, 0)});
    }
    return points;
}

void add_vertex(Mesh& mesh, Vec3 position, Vec3 normal, Vec2 uv) {
    mesh.positions.push_back(to_float3(position));
    mesh.normals.push_back(to_float3(normal));
    mesh.uvs[0].push_back({static_cast<float>(uv.x), static_cast<float>(uv.y)});
}

Vec2 unit(Vec2 vector) {
    const double length = std::hypot(vector.x, vector.y);
    return {vector.x / length, vector.y / length};
}

/// To the right of the way from `from` to `to`.
Vec2 outward(Vec2 from, Vec2 to) { return unit({to.y - from.y, from.x - to.x}); }

/// A point of a profile, as (radius, y). Two at one place make a sharp edge.
struct Ring {
    Vec2 point, normal;
};

Mesh revolve(const char* name, const std::vector<Ring>& rings, int segments) {
    const std::vector<Vec2> around = circle(segments);
    Mesh mesh{.name = name};
    for (std::size_t r = 0; r < rings.size(); ++r) {
        const auto [point, normal] = rings[r];
        for (int i = 0; i <= segments; ++i) {
            // The seam is at the back, so that the middle of a texture faces +Z.
            const double x = -around[i].y, z = -around[i].x;
            add_vertex(mesh, {point.x * x, point.y, point.x * z},
                       {normal.x * x, normal.y, normal.x * z},
                       {1.0 * i / segments, 1 - 1.0 * r / (rings.size() - 1.0)});
        }
        if (r == 0 || point == rings[r - 1].point) continue;
        for (int i = 0; i < segments; ++i) {
            const auto above = static_cast<std::uint32_t>(r * (segments + 1) + i);
            const std::uint32_t below = above - (segments + 1);
            if (rings[r - 1].point.x > 0)
                mesh.indices.insert(mesh.indices.end(), {below, below + 1, above + 1});
            if (point.x > 0) mesh.indices.insert(mesh.indices.end(), {below, above + 1, above});
        }
    }
    return mesh;
}

/// Adds a flat face: a counter-clockwise outline in the plane z = 0, moved by a rigid `placement`.
/// The texture fits the outline's box.
void add_face(Mesh& mesh, const std::vector<Vec2>& outline, const Matrix4& placement = {}) {
    std::vector<Vec3> corners;
    Box bounds;
    for (const Vec2 point : outline) {
        corners.push_back({point.x, point.y, 0});
        bounds = merged(bounds, {corners.back(), corners.back()});
    }
    std::vector<std::uint32_t> triangles;
    triangulate(corners, triangles);
    for (const std::uint32_t corner : triangles) {
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size() + corner));
    }
    const Vec3 size = bounds.max - bounds.min;
    for (const Vec3 corner : corners) {
        add_vertex(mesh, transform_point(placement, corner),
                   transform_direction(placement, {0, 0, 1}),
                   {(corner.x - bounds.min.x) / size.x, (bounds.max.y - corner.y) / size.y});
    }
}

std::vector<Vec2> without_repeats(std::vector<Vec2> points) {
    for (const Vec2 point : points) {
        if (!std::isfinite(point.x + point.y)) throw InputError("a shape's point is not finite");
    }
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
}

std::vector<Vec2> counter_clockwise(const std::vector<Vec2>& given) {
    std::vector<Vec2> outline = without_repeats(given);
    if (outline.size() > 1 && outline.front() == outline.back()) outline.pop_back();
    double area = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec2 from = outline[i], to = outline[(i + 1) % outline.size()];
        area += (from.x - to.x) * (from.y + to.y - 2 * outline[0].y);
    }
    if (area == 0) throw InputError("a polygon needs three corners or more, and an area");
    if (area < 0) std::ranges::reverse(outline);
    return outline;
}

std::vector<Vec2> rectangle(Vec2 size) {
    const double x = size.x / 2, y = size.y / 2;
    return {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
}

Mesh named(const char* name, Mesh mesh) {
    mesh.name = name;
    return mesh;
}

}  // namespace

Mesh polygon(const std::vector<Vec2>& outline) {
    Mesh mesh{.name = "polygon"};
    add_face(mesh, counter_clockwise(outline));
    return mesh;
}

Mesh plane(Vec2 size) {
    check_sizes("plane", {size.x, size.y});
    return named("plane", polygon(rectangle(size)));
}

Mesh disc(double radius, int segments) {
    check_sizes("disc", {radius});
    std::vector<Vec2> outline = circle(segments);
    for (Vec2& point : outline) point = {point.x * radius, point.y * radius};
    return named("disc", polygon(outline));
}

Mesh prism(const std::vector<Vec2>& outline, double depth) {
    check_sizes("prism", {depth});
    const std::vector<Vec2> front = counter_clockwise(outline);
    std::vector<Vec2> back(front.rbegin(), front.rend());
    for (Vec2& point : back) point.x = -point.x;
    Mesh mesh{.name = "prism"};
    add_face(mesh, front, translation({0, 0, depth / 2}));
    add_face(mesh, back, translation({0, 0, -depth / 2}) * rotation(degrees(180), {0, 1, 0}));
    for (std::size_t i = 0; i < front.size(); ++i) {
        const Vec2 from = front[i], to = front[(i + 1) % front.size()], normal = outward(from, to);
        const Vec3 side{normal.x, normal.y, 0};
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        add_vertex(mesh, {from.x, from.y, depth / 2}, side, {0, 1});
        add_vertex(mesh, {from.x, from.y, -depth / 2}, side, {1, 1});
        add_vertex(mesh, {to.x, to.y, -depth / 2}, side, {1, 0});
        add_vertex(mesh, {to.x, to.y, depth / 2}, side, {0, 0});
        for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3})
            mesh.indices.push_back(first + corner);
    }
    return mesh;
}

Mesh box(Vec3 size) {
    check_sizes("box", {size.x, size.y, size.z});
    return named("box", prism(rectangle({size.x, size.y}), size.z));
}

Mesh lathe(const std::vector<Vec2>& profile, int segments) {
    const std::vector<Vec2> points = without_repeats(profile);
    if (points.size() < 2 || std::ranges::min(points, {}, &Vec2::x).x < 0 ||
        std::ranges::max(points, {}, &Vec2::x).x == 0) {
        throw InputError("a profile needs two points or more, a radius above 0 and none below");
    }
    const double sharp_below = std::cos(degrees(40).in_radians());
    std::vector<Ring> rings;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        const Vec2 normal = outward(points[i], points[i + 1]);
        const Vec2 before = rings.empty() ? Vec2{} : rings.back().normal;
        if (before.x * normal.x + before.y * normal.y < sharp_below) {
            rings.push_back({points[i], normal});
        } else {
            rings.back().normal = unit({before.x + normal.x, before.y + normal.y});
        }
        rings.push_back({points[i + 1], normal});
    }
    return revolve("lathe", rings, segments);
}

Mesh cylinder(double radius, double height, int segments) {
    check_sizes("cylinder", {radius, height});
    const double top = height / 2;
    return named("cylinder", lathe({{0, -top}, {radius, -top}, {radius, top}, {0, top}}, segments));
}

Mesh cone(double radius, double height, int segments) {
    check_sizes("cone", {radius, height});
    const double top = height / 2;
    return named("cone", lathe({{0, -top}, {radius, -top}, {0, top}}, segments));
}

Mesh sphere(double radius, int segments) {
    check_sizes("sphere", {radius});
    check_segments(segments);
    // An even number of bands puts a ring on the equator.
    const int bands = 2 * ((segments + 3) / 4);
    const std::vector<Vec2> meridian = circle(2 * bands);
    std::vector<Ring> rings;
    for (int i = 0; i <= bands; ++i) {
        const Vec2 normal{meridian[i].y, -meridian[i].x};
        rings.push_back({{radius * normal.x, radius * normal.y}, normal});
    }
    return revolve("sphere", rings, segments);
}

Mesh torus(double radius, double tube_radius, int segments) {
    check_sizes("torus", {radius, tube_radius});
    if (tube_radius > radius) throw InputError("the tube of a torus cannot be wider than its ring");
    std::vector<Ring> rings;
    for (const Vec2 normal : circle(std::clamp(segments / 2, 3, kMaxSegments))) {
        rings.push_back({{radius + tube_radius * normal.x, tube_radius * normal.y}, normal});
    }
    Mesh mesh = revolve("torus", rings, segments);
    for (auto* vectors : {&mesh.positions, &mesh.normals}) {
        for (Float3& v : *vectors) v = {v[0], -v[2], v[1]};
    }
    return mesh;
}

}  // namespace rastrum::shapes
