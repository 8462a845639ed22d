#include "common/render/shadow_maps.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <Eigen/Geometry>

#include <rastrum/eigen.hpp>

#include "common/math/narrow.hpp"

namespace rastrum {
namespace {

using Eigen::AlignedBox2d;
using Eigen::Vector2d;

/// The longer side of the small picture that finds what is in view.
constexpr int kProbeSide = 160;
/// Texels that the lights share: 256 MiB, were each to need four maps of the largest size.
constexpr double kTexelBudget = 1 << 26;
constexpr double kTexelsPerPixel = 1.25;
/// The filter reads two texels either way, after a step of one along the normal.
constexpr int kBorderTexels = 4;

/// A point in view, and the width of a pixel there.
struct SeenPoint {
    Vec3 position;
    double pixel_size;
};

std::vector<SeenPoint> probe(ViewDrawer& drawer, const FrameView& frame) {
    const DepthImage image =
        drawer.draw_depth(frame.view_from_world, frame.clip_from_view,
                          capped_size(frame.view, kProbeSide), {.cleared = style::kBlended});
    const auto [width, height] = image.size();
    const double pixel = static_cast<double>(width) / frame.view.width;
    std::vector<SeenPoint> points;
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const float depth = image.at(column, row);
            if (depth == 0) continue;
            const Vec3 position = image.point_at(column, row, depth);
            points.push_back(
                {position, to_eigen(image.point_at(column + pixel, row, depth) - position).norm()});
        }
    }
    return points;
}

/// A point on the plane that a light projects to, and the texel that it wants there.
struct Projected {
    Vector2d at;
    double texel;
};

/// One way in which a light looks: its only one if it is directional, or a face of a cube round it.
struct Facing {
    Matrix4 light_from_view;
    bool parallel;
    std::vector<Projected> points;
};

Matrix4 looking_along(Vec3 direction) {
    return look_at({}, direction, to_vec3(to_eigen(direction).unitOrthogonal()));
}

/// The cube is turned to the middle of what is seen, which then mostly falls on one face.
std::vector<Facing> facings_of(const LightRecord& light, std::span<const SeenPoint> seen) {
    if (light.kind == LightKind::directional) {
        const Vec3 toward = widened(light.toward_light);
        if (toward == Vec3{}) return {};
        return {{looking_along(toward * -1), true}};
    }
    const Vec3 origin = widened(light.position);
    Eigen::Vector3d middle(0, 0, -1e-6);
    for (const SeenPoint& point : seen) middle += to_eigen(point.position - origin).normalized();
    const Matrix4 front = looking_along(to_vec3(middle)) * translation(origin * -1);
    std::vector<Facing> facings;
    for (const int turn : {0, 90, 180, 270})
        facings.push_back({rotation(degrees(turn), {0, 1, 0}) * front, false});
    for (const int turn : {90, 270})
        facings.push_back({rotation(degrees(turn), {1, 0, 0}) * front, false});
    return facings;
}

void distribute(std::span<const SeenPoint> seen, std::span<Facing> facings) {
    for (const SeenPoint& point : seen) {
        for (Facing& facing : facings) {
            const Vec3 at = transform_point(facing.light_from_view, point.position);
            const double distance = facing.parallel ? 1 : -at.z;
            if (!facing.parallel &&
                !(distance > 0 && distance >= std::max(std::abs(at.x), std::abs(at.y))))
                continue;
            facing.points.push_back({{at.x / distance, at.y / distance},
                                     point.pixel_size / distance / kTexelsPerPixel});
            break;
        }
    }
}

class ShadowMapper {
public:
    ShadowMapper(ViewDrawer& drawer, const FrameView& frame)
        : drawer_(drawer),
          frame_(frame),
          longest_side_(std::clamp(
              std::min(2.0 * std::max(frame.view.width, frame.view.height),
                       std::sqrt(kTexelBudget / 4 / static_cast<double>(frame.lights.size()))),
              64.0, 4096.0)),
          pixels_per_probe_(static_cast<double>(frame.view.width) /
                            capped_size(frame.view, kProbeSide).width) {}

    /// Splits points that want very different texels, as a floor running to the horizon does.
    void fit(const Facing& facing, std::span<Projected> points, int splits_left) {
        if (points.empty()) return;
        const auto texel_at = [&](std::size_t percent) {
            const auto nth =
                points.begin() + static_cast<std::ptrdiff_t>(points.size() * percent / 100);
            std::ranges::nth_element(points, nth, {}, &Projected::texel);
            return nth->texel;
        };
        AlignedBox2d area;
        for (const auto& [at, texel] : points) {
            // The surface goes on between the probe's samples, and further where it is at a slant.
            const Vector2d reach =
                Vector2d::Constant(3 * texel * kTexelsPerPixel * pixels_per_probe_);
            area.extend(at - reach).extend(at + reach);
        }
        const double fine = texel_at(20), coarse = texel_at(98),
                     affordable = area.sizes().maxCoeff() / longest_side_;
        if (splits_left == 0 || affordable < 1.5 * fine || coarse < 2 * fine) {
            draw(facing, area, std::max(fine, affordable));
            return;
        }
        const auto far = std::ranges::partition(
            points, [&](const Projected& point) { return point.texel < std::sqrt(fine * coarse); });
        fit(facing, {points.begin(), far.begin()}, splits_left - 1);
        fit(facing, {far.begin(), far.end()}, splits_left - 1);
    }

    /// A coarse map of all that a facing sees, for surfaces that the probe was too small to find.
    void cover(const Facing& facing) {
        AlignedBox2d area;
        int ahead = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 at =
                transform_point(light_from_world(facing), scene_bounds().corner(corner));
            if (!facing.parallel && at.z >= 0) continue;
            area.extend(Vector2d(at.x, at.y) / (facing.parallel ? 1 : -at.z));
            ++ahead;
        }
        const AlignedBox2d face(Vector2d(-1, -1), Vector2d(1, 1));
        if (!facing.parallel && ahead > 0) area = ahead == 8 ? area.intersection(face) : face;
        if (!area.isEmpty()) draw(facing, area, area.sizes().maxCoeff() / (longest_side_ / 4));
    }

    std::vector<ShadowRecord> records;
    std::vector<Buffer<float>> depths;

private:
    const Box& scene_bounds() const { return drawer_.scene().hierarchy().bounds.front(); }
    Matrix4 light_from_world(const Facing& facing) const {
        return facing.light_from_view * frame_.view_from_world;
    }

    void draw(const Facing& facing, const AlignedBox2d& area, double texel) {
        if (!(texel > 0) || !area.sizes().allFinite()) return;
        const Eigen::Vector2i side =
            (area.sizes() / texel).array().ceil().cast<int>() + 2 * kBorderTexels;
        const Vector2d low = area.center() - side.cast<double>() * (texel / 2),
                       high = low + side.cast<double>() * texel;
        const Box box = transform_box(light_from_world(facing), scene_bounds());
        const double extent = to_eigen(box.max - box.min).norm(),
                     near = (extent + std::abs(box.min.z)) * 0x1p-24;
        if (!(extent > 0)) return;
        const Matrix4 clip_from_light =
            facing.parallel ? ortho(low.x(), high.x(), low.y(), high.y(), -box.max.z - extent / 64,
                                    -box.min.z + extent / 64)
                            : frustum(low.x() * near, high.x() * near, low.y() * near,
                                      high.y() * near, near, INFINITY);
        depths.push_back(drawer_.draw_shadow_map(light_from_world(facing), clip_from_light,
                                                 {side.x(), side.y()}));

        const Vec3 half{side.x() / 2.0, side.y() / 2.0, 0};
        const Matrix4 map_from_view = translation({half.x - 0.5, half.y - 0.5, 0}) *
                                      scaling({half.x, -half.y, 1}) * clip_from_light *
                                      facing.light_from_view;
        const Matrix4 columns = to_matrix4(to_eigen(inverse(map_from_view)).transpose());
        records.push_back({{row_of(map_from_view, 0), row_of(map_from_view, 1),
                            row_of(map_from_view, 2), row_of(map_from_view, 3)},
                           {row_of(columns, 0), row_of(columns, 1), row_of(columns, 2)},
                           depths.back().data(),
                           side.x(),
                           side.y(),
                           static_cast<float>(texel)});
    }

    ViewDrawer& drawer_;
    const FrameView& frame_;
    double longest_side_, pixels_per_probe_;
};

}  // namespace

void add_shadow_maps(ViewDrawer& drawer, FrameView& frame) {
    const std::vector<SeenPoint> seen = probe(drawer, frame);
    ShadowMapper mapper(drawer, frame);
    for (LightRecord& light : frame.lights) {
        std::vector<Facing> facings = facings_of(light, seen);
        distribute(seen, facings);
        light.first_shadow = static_cast<std::int32_t>(mapper.records.size());
        for (Facing& facing : facings) mapper.fit(facing, facing.points, 2);
        for (const Facing& facing : facings) mapper.cover(facing);
        light.shadow_count = static_cast<std::int32_t>(mapper.records.size()) - light.first_shadow;
    }
    frame.shadows = Buffer<ShadowRecord>(mapper.records.size());
    std::ranges::copy(mapper.records, frame.shadows.begin());
    frame.shadow_depths = std::move(mapper.depths);
    frame.view.lighting.shadows = frame.shadows.data();
    frame.view.lighting.has_shadows = true;
}

}  // namespace rastrum
