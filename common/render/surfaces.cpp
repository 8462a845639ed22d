#include "common/render/surfaces.hpp"

#include <cstring>

#include <Eigen/Geometry>

#include <rastrum/eigen.hpp>

#include "common/math/narrow.hpp"
#include "common/stages/surface-inl.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

Eigen::Vector3d widen(const Vector3<float>& v) { return {v.x, v.y, v.z}; }
Eigen::Vector4d widen(const Vector4<float>& v) { return {v.x, v.y, v.z, v.w}; }

/// A primitive that some sample shows. The z-buffer follows its snapped corners, which on a slope
/// is too coarse for a measurement, so each sample's ray meets the triangle again, in double.
class SeenPrimitive {
public:
    SeenPrimitive(const DrawCall& call, const Surfaces& surfaces)
        : call_(call),
          surfaces_(surfaces),
          scene_(call.scene.data()),
          view_from_clip_(to_eigen(call.frame.view_from_clip)),
          world_from_normal_(
              to_eigen(call.frame.view_from_world).topLeftCorner<3, 3>().transpose()) {}

    void describe(Key key, Subpixel<std::int32_t> at, std::size_t index) {
        if (id_of(key) != id_) fetch(id_of(key));
        const View& view = call_.frame.view;
        const double x = at.x / static_cast<double>(view.half_width) - 1;
        const double y = 1 - at.y / static_cast<double>(view.half_height);
        const Eigen::Vector3d raw = adjugate_ * Eigen::Vector3d(x, y, 1);
        const bool counter_clockwise = raw.sum() >= 0;
        // Snapping can put a covered sample just outside its triangle.
        Eigen::Vector3d weights = (raw * (counter_clockwise ? 1.0 : -1.0)).cwiseMax(0.0);
        const bool is_met = (style_ & style::kStroked) == 0 && weights.sum() > 0;
        weights = is_met ? Eigen::Vector3d(weights / weights.sum()) : Eigen::Vector3d::UnitX();

        surfaces_.instance[index] = number_ + 1;
        surfaces_.primitive[index] = source_primitive_;
        surfaces_.z_buffer[index] = depth_of(key);
        surfaces_.depth[index] = static_cast<float>(
            is_met ? weights.dot(distances_) : -call_.frame.unproject(x, y, depth_of(key)).z);
        if (surfaces_.normal.empty()) return;
        surfaces_.normal[index] =
            normal_at(weights, shows_back(style_, counter_clockwise) ? -1 : 1);
    }

private:
    void fetch(PrimitiveId id) {
        if (slot_of(id) != slot_of(id_)) {
            owner_ = owner_of(scene_, call_.batch.data(), slot_of(id));
            number_ = call_.batch.number_of(owner_.instance);
        }
        id_ = id;
        const Instance& instance = call_.batch.instances[owner_.instance];
        style_ = instance.style();
        source_primitive_ = call_.scene.geometry().source_primitive(instance.mesh(), owner_.cluster,
                                                                    primitive_of(id));
        const auto vertices = find_vertices(scene_, owner_.cluster, primitive_of(id));
        const auto positions = fetch_vertices<float>(scene_, scene_.vertices->position_u, vertices);
        project(instance, positions);
        if (surfaces_.normal.empty()) return;
        const auto normals = fetch_vertices<float>(scene_, scene_.vertices->normal_v, vertices);
        normals_ = view_normals(call_.batch.instances.data(), owner_.instance, normals.vector(),
                                positions);
    }

    void project(const Instance& instance, const CornerQuads<float>& positions) {
        Eigen::Matrix4d clip_from_object;
        for (int row = 0; row < 4; ++row)
            clip_from_object.row(row) = widen(instance.clip_from_object[row]);
        Eigen::Matrix<double, 4, 3> object;
        object << widen(positions.a), widen(positions.b), widen(positions.c);
        object.row(3).setOnes();
        const Eigen::Matrix<double, 4, 3> clip = clip_from_object * object;
        distances_ = -(view_from_clip_.row(2) * clip);
        Eigen::Matrix3d corners;
        corners << clip.topRows<2>(), clip.row(3);
        for (int row = 0; row < 3; ++row)
            adjugate_.row(row) = corners.col((row + 1) % 3).cross(corners.col((row + 2) % 3));
    }

    Float3 normal_at(const Eigen::Vector3d& weights, double side) const {
        Eigen::Vector3d normal = (widen(normals_.first) + widen(normals_.to_second) * weights.y() +
                                  widen(normals_.to_third) * weights.z()) *
                                 side;
        if (!(normal.squaredNorm() > 0)) normal = Eigen::Vector3d::UnitZ();
        return to_float3(to_vec3((world_from_normal_ * normal).normalized()));
    }

    const DrawCall& call_;
    const Surfaces& surfaces_;
    SceneData scene_;
    Eigen::Matrix4d view_from_clip_;
    Eigen::Matrix3d world_from_normal_;

    PrimitiveId id_ = 0;
    SlotOwner owner_{};
    std::uint32_t number_ = 0;
    std::int32_t style_ = 0;
    std::uint32_t source_primitive_ = 0;
    Eigen::Matrix3d adjugate_;   ///< Takes (x, y, 1) in NDC to the corners' raw weights.
    Eigen::Vector3d distances_;  ///< Of the corners, along the view axis.
    Gradient<Vector3<float>> normals_{};
};

void describe_row(const DrawCall& call, int row, SeenPrimitive& seen) {
    const View& view = call.frame.view;
    std::size_t place = index_in(call.targets.window, call.window.x0, row) * view.samples;
    for (int column = call.window.x0; column <= call.window.x1; ++column) {
        for (int sample = 0; sample < view.samples; ++sample, ++place) {
            const Key key = call.targets.keys[place];
            if (id_of(key) == 0) continue;
            seen.describe(key, position_in_pixel(column, row, view.sample_offsets[sample]), place);
        }
    }
}

}  // namespace

Surfaces allocate_surfaces(std::size_t pixels, const RenderOptions& options) {
    const int samples = options.surfaces == SurfaceOutput::every_sample ? options.samples : 1;
    const std::size_t count = pixels * samples;
    return {samples,
            zeroed_buffer<float>(count),
            zeroed_buffer<float>(count),
            zeroed_buffer<std::uint32_t>(count),
            zeroed_buffer<std::uint32_t>(count),
            zeroed_buffer<std::uint32_t>(count),
            options.normals ? zeroed_buffer<Float3>(count) : Buffer<Float3>()};
}

Surfaces slice_of(const Surfaces& surfaces, std::size_t first, std::size_t count) {
    const auto part = [&](const auto& array) {
        return array.slice(first * surfaces.samples, count * surfaces.samples);
    };
    return {surfaces.samples,        part(surfaces.depth),     part(surfaces.z_buffer),
            part(surfaces.instance), part(surfaces.primitive), part(surfaces.layers),
            part(surfaces.normal)};
}

void describe_surfaces(const DrawCall& call, const Surfaces& surfaces) {
    constexpr std::size_t kGrainRows = 8;
    parallel_ranges(height_of(call.window), kGrainRows, [&](std::size_t begin, std::size_t end) {
        SeenPrimitive seen(call, surfaces);
        for (std::size_t offset = begin; offset < end; ++offset)
            describe_row(call, call.window.y0 + static_cast<int>(offset), seen);
    });
}

}  // namespace rastrum
