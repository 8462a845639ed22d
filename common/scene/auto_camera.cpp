#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include <rastrum/auto_camera.hpp>
#include <rastrum/error.hpp>

#include "common/scene/traversal.hpp"

namespace rastrum {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Points whose hull holds the scene, found at a cost near the size of the unexpanded DAG.
class Outline {
public:
    Outline(const Scene& scene, const Matrix4& view_from_world)
        : scene_(scene), view_from_world_(view_from_world), work_(scene.nodes().size()) {
        // Work is counted in vertices; composing a node's matrix costs about as much as 16.
        constexpr double kNodeWork = 16, kCheapWork = 8e6, kExpandedShare = 1.0 / 256;
        const std::vector<NodeId> order = children_first(scene);
        double stored = kNodeWork * static_cast<double>(order.size());
        for (std::uint32_t mesh = 0; mesh < scene.mesh_count(); ++mesh) {
            stored += vertex_count(MeshId{mesh});
        }
        for (const NodeId id : order) {
            double& work = work_[index_of(id)] = kNodeWork;
            for (const Drawable& drawn : scene.node(id).drawables) work += vertex_count(drawn.mesh);
            for (const NodeId child : scene.node(id).children) work += work_[index_of(child)];
        }
        const double total = work_[index_of(Scene::root())];
        if (total <= kCheapWork + 4 * stored) return;
        boxed_up_to_ = total * kExpandedShare;
        boxes_ = subtree_bounds(scene, order);
    }

    /// Visits each point in view orientation.
    void for_each_point(const auto& visit) const {
        const auto enter = [&](NodeId id) { return id == Scene::root() || !is_boxed(id); };
        walk_paths(scene_, enter, [&](NodeId id, const Matrix4& world_from_node) {
            const Matrix4 view_from_node = view_from_world_ * world_from_node;
            for (const Drawable& drawn : scene_.node(id).drawables) {
                if (boxes_.empty()) {
                    visit_vertices(scene_.mesh(drawn.mesh), view_from_node, visit);
                } else {
                    visit_corners(scene_.bounds(drawn.mesh), view_from_node, visit);
                }
            }
            for (const NodeId child : scene_.node(id).children) {
                if (is_boxed(child)) visit_corners(boxes_[index_of(child)], view_from_node, visit);
            }
        });
    }

private:
    static void visit_vertices(const Mesh& mesh, const Matrix4& m, const auto& visit) {
        for (const Float3& p : mesh.positions) {
            const auto row = [&](int r) {
                return m(r, 0) * p[0] + m(r, 1) * p[1] + m(r, 2) * p[2] + m(r, 3);
            };
            const Vec3 point{row(0), row(1), row(2)};
            if (std::isfinite(point.x + point.y + point.z)) visit(point);
        }
    }

    static void visit_corners(const Box& box, const Matrix4& matrix, const auto& visit) {
        if (box.empty()) return;
        for (int corner = 0; corner < 8; ++corner)
            visit(transform_point(matrix, box.corner(corner)));
    }

    double vertex_count(MeshId id) const {
        return static_cast<double>(scene_.mesh(id).positions.size());
    }
    bool is_boxed(NodeId id) const { return work_[index_of(id)] <= boxed_up_to_; }

    const Scene& scene_;
    Matrix4 view_from_world_;
    std::vector<double> work_;
    double boxed_up_to_ = 0;
    std::vector<Box> boxes_;
};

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

    Extent(const Outline& outline, double slope_x, double slope_y) {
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

Vec3 perspective_eye(const Outline& outline, double slope_x, double slope_y) {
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

}  // namespace

Camera auto_camera(const Scene& scene, Size size, const Framing& framing) {
    check(framing, size);
    const Matrix4 turn = view_orientation(framing, framing.up.value_or(scene.presentation.up));
    const Outline outline(scene, turn);
    if (framing.fov_y) {
        const Matrix4 lens = perspective(*framing.fov_y, size.aspect(), 1, 2);
        const Vec3 eye =
            perspective_eye(outline, framing.fill / lens(0, 0), framing.fill / lens(1, 1));
        return {translation(eye * -1) * turn, Perspective{*framing.fov_y}};
    }
    const Extent extent(outline, 0, 0);
    const double span = std::max(extent.y.length(), extent.x.length() / size.aspect());
    const double height = span > 0 ? span / framing.fill : 1;
    const Vec3 eye{extent.x.middle(), extent.y.middle(), extent.z.high + height};
    return {translation(eye * -1) * turn, Orthographic{height}};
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
