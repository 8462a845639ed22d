#include "common/prepare/frame_view.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include <Eigen/Geometry>
#include <fmt/core.h>

#include <rastrum/eigen.hpp>
#include <rastrum/error.hpp>

#include "common/math/narrow.hpp"
#include "common/prepare/mip_chain.hpp"
#include "common/support/refusals.hpp"

namespace rastrum {
namespace {

/// Vulkan's standard sample locations, in sixteenths of a pixel. Those of n samples start at n - 1.
constexpr std::array<Subpixel<std::int32_t>, 15> kSamplePatterns{{{8, 8},
                                                                  {12, 12},
                                                                  {4, 4},
                                                                  {6, 2},
                                                                  {14, 6},
                                                                  {2, 10},
                                                                  {10, 14},
                                                                  {9, 5},
                                                                  {7, 11},
                                                                  {13, 9},
                                                                  {5, 3},
                                                                  {3, 13},
                                                                  {1, 7},
                                                                  {11, 15},
                                                                  {15, 1}}};

/// In pixels. Snapping moves a vertex by 1/512, and narrowing a clipped one by up to 1/64.
constexpr float kSnapMargin = 1.0F / 32;

/// With reversed float depth, a near plane this far below the scene's size costs no precision.
constexpr int kNearExponent = -48;

Matrix4 projection_of(const Perspective& lens, double aspect, const Box& in_view) {
    const double extent = std::max({-in_view.min.x, -in_view.min.y, -in_view.min.z, in_view.max.x,
                                    in_view.max.y, in_view.max.z});
    const double far = lens.range.far.value_or(std::numeric_limits<double>::infinity());
    const double scale = extent > 0 ? std::min(extent, far) : std::min(1.0, far);
    const double near = std::ldexp(1.0, std::ilogb(std::max(scale, 0x1p-80)) + kNearExponent);
    Matrix4 matrix =
        perspective(lens.fov_y, aspect / lens.stretch_x, lens.range.near.value_or(near), far);
    matrix(0, 2) -= 2 * lens.shift_x / aspect;
    matrix(1, 2) += 2 * lens.shift_y;
    return matrix;
}

Matrix4 projection_of(const Orthographic& lens, double aspect, const Box& in_view) {
    if (!(lens.height > 0)) {
        throw InputError(
            fmt::format("the orthographic height must be above 0, not {}", lens.height));
    }
    const double top = lens.height_at(aspect) / 2;
    const double nearest = lens.range.near.value_or(std::max(-in_view.max.z, 0.0));
    const double farthest = lens.range.far.value_or(std::max(-in_view.min.z, nearest));
    // Keeps rounding from cutting off the ends of a scene, even a flat one.
    const double margin = std::max(farthest - nearest, top) / 64;
    return ortho(-top * aspect, top * aspect, -top, top,
                 lens.range.near.value_or(std::min(nearest, farthest) - margin),
                 lens.range.far.value_or(farthest + margin));
}

Matrix4 projection_of(const ProjectionMatrix& lens, double /*aspect*/, const Box& /*in_view*/) {
    return lens.clip_from_view;
}

Float3 narrow(const Eigen::Vector3d& v) { return to_float3(to_vec3(v)); }

/// The ray through (x, y) in NDC lies in the planes row 0 - x row 3 and row 1 - y row 3.
std::array<std::array<float, 3>, 3> directions_to_eye(const Matrix4& clip_from_view) {
    const Eigen::Matrix<double, 4, 3> rows = to_eigen(clip_from_view).leftCols<3>();
    const Eigen::Vector3d x = rows.row(0), y = rows.row(1), w = rows.row(3);
    const Eigen::Vector3d center = x.cross(y);
    const double scale = std::copysign(1 / center.norm(), center.z());
    return {narrow(y.cross(w) * scale), narrow(w.cross(x) * scale), narrow(center * scale)};
}

LightRecord record_of(const Light& light, const Matrix4& view_from_light) {
    const double inner = std::cos(light.inner_cone.in_radians());
    const double outer = std::cos(light.outer_cone.in_radians());
    const double cone_scale = 1 / std::max(inner - outer, 0.001);  // As KHR_lights_punctual says.
    return {light.kind,
            {light.color.r, light.color.g, light.color.b},
            narrow(to_eigen(transform_point(view_from_light, {}))),
            narrow(to_eigen(transform_direction(view_from_light, {0, 0, 1})).normalized()),
            light.falloff,
            1 / light.range,
            static_cast<float>(cone_scale),
            static_cast<float>(-outer * cone_scale)};
}

void add_lights(std::span<const PlacedLight> lights, FrameView& frame) {
    Lighting& lighting = frame.view.lighting;
    std::vector<LightRecord> records;
    for (const auto& [light, world_from_light] : lights) {
        if (light.kind == LightKind::ambient) {
            const auto [r, g, b] = lighting.ambient;
            lighting.ambient = {r + light.color.r, g + light.color.g, b + light.color.b};
        } else {
            records.push_back(record_of(light, frame.view_from_world * world_from_light));
            frame.view.needs_positions = true;
        }
    }
    frame.lights = Buffer<LightRecord>(records.size());
    std::ranges::copy(records, frame.lights.begin());
    lighting.lights = frame.lights.data();
    lighting.light_count = static_cast<std::int32_t>(records.size());
}

void apply_look(const Presentation& presentation, const RenderOptions& options, FrameView& frame) {
    const Look& look = options.look;
    Lighting& lighting = frame.view.lighting;
    if (!(std::abs(look.exposure) <= 64)) {
        throw InputError(
            fmt::format("the exposure must be -64 to 64 stops, not {}", look.exposure));
    }
    const bool linear = options.color == ColorOutput::linear;
    lighting.exposure = static_cast<float>(std::exp2(look.exposure));
    lighting.brightest = linear ? std::numeric_limits<float>::max() : 1;
    lighting.tone_map = linear ? ToneMap::none
                               : look.tone_map.value_or(presentation.encoding == Encoding::linear
                                                            ? ToneMap::none
                                                            : ToneMap::neutral);

    // The kinds are in the order of the variant's alternatives.
    lighting.environment = static_cast<EnvironmentKind>(look.environment.index());
    if (const auto* color = std::get_if<Color>(&look.environment))
        lighting.uniform_color = {color->r, color->g, color->b};
    const Eigen::Matrix3d turn = to_eigen(upright(presentation.up)).topLeftCorner<3, 3>() *
                                 to_eigen(frame.view_from_world).topLeftCorner<3, 3>().transpose();
    lighting.panorama_from_view = {narrow(turn.row(0)), narrow(turn.row(1)), narrow(turn.row(2))};
    lighting.shows_sky = look.shows_sky;
    if (look.shows_sky) frame.view.background.w = 1;
}

Vector4<float> premultiplied(Rgba8 color, Encoding encoding) {
    const double alpha = color.a / 255.0;
    const auto channel = [&](std::uint8_t code) {
        return static_cast<float>(alpha * linear_of_code(code, encoding));
    };
    return {channel(color.r), channel(color.g), channel(color.b), static_cast<float>(alpha)};
}

}  // namespace

void resize(View& view, Size size) {
    require_image_size(size);
    view.width = size.width;
    view.height = size.height;
    view.half_width = static_cast<float>(size.width * kHalfPixel);
    view.half_height = static_cast<float>(size.height * kHalfPixel);
    view.ndc_per_subpixel_x = 1 / view.half_width;
    view.ndc_per_subpixel_y = 1 / view.half_height;
    view.band_x = 2.0F * kGuardBand / static_cast<float>(size.width);
    view.band_y = 2.0F * kGuardBand / static_cast<float>(size.height);
}

View view_of_image(Size size, int samples) {
    if (samples != 1 && samples != 2 && samples != 4 && samples != 8) {
        throw InputError(fmt::format("samples must be 1, 2, 4 or 8, not {}", samples));
    }
    View view{.samples = samples};
    resize(view, size);
    view.least_offset = kSubpixelsPerPixel;
    for (int sample = 0; sample < samples; ++sample) {
        const auto [x, y] = kSamplePatterns[samples - 1 + sample];
        view.sample_offsets[sample] = {x * 16, y * 16};
        view.least_offset = std::min({view.least_offset, x * 16, y * 16});
        view.greatest_offset = std::max({view.greatest_offset, x * 16, y * 16});
    }
    view.bounds_margin = kSnapMargin;
    return view;
}

Quad<float> row_of(const Matrix4& matrix, int row) {
    const auto at = [&](int column) { return static_cast<float>(matrix(row, column)); };
    return {{at(0), at(1), at(2), at(3)}};
}

Matrix4 upright(Vec3 up) {
    const Eigen::Vector3d unit = to_eigen(up).normalized(),
                          axis = unit.cross(Eigen::Vector3d::UnitY());
    return rotation(radians(std::atan2(axis.norm(), unit.y())),
                    axis.norm() > 0 ? to_vec3(axis) : Vec3{1, 0, 0});
}

Vec3 FrameView::unproject(double x, double y, double z) const {
    const Eigen::Vector4d point = to_eigen(view_from_clip) * Eigen::Vector4d(x, y, z, 1);
    return to_vec3(point.head<3>() / point.w());
}

FrameView view_through(const PreparedHierarchy& hierarchy, const Matrix4& view_from_world,
                       const Matrix4& clip_from_view, Size size, int samples) {
    FrameView frame{view_of_image(size, samples), view_from_world, clip_from_view,
                    inverse(clip_from_view)};
    View& view = frame.view;
    for (int row = 0; row < 3; ++row) view.view_from_clip[row] = row_of(frame.view_from_clip, row);
    for (int row = 0; row < 4; ++row)
        view.lighting.clip_from_view[row] = row_of(clip_from_view, row);
    view.toward_eye = directions_to_eye(clip_from_view);
    view.shading = Shading::unlit;
    // A thin line lights pixels up to half a pixel away, whatever its width.
    if (hierarchy.widest_stroke > 0)
        view.bounds_margin += std::max(hierarchy.widest_stroke, 1.0F) / 2;
    return frame;
}

FrameView make_frame_view(const PreparedHierarchy& hierarchy, const Presentation& presentation,
                          const Camera& camera, const RenderOptions& options) {
    const Size size = presentation.image_size(options.size);
    require_image_size(size);
    if (!to_eigen(camera.view_from_world).allFinite())
        throw InputError("the camera's matrix is not finite");
    const Box in_view = transform_box(camera.view_from_world, hierarchy.bounds.front());
    const Matrix4 clip_from_view = std::visit(
        [&](const auto& lens) { return projection_of(lens, size.aspect(), in_view); }, camera.lens);
    FrameView frame =
        view_through(hierarchy, camera.view_from_world, clip_from_view, size, options.samples);

    View& view = frame.view;
    view.shading = options.shading;
    view.encoding = options.shading == Shading::normals ? Encoding::linear : presentation.encoding;
    view.background = premultiplied(
        options.background.value_or(presentation.background.value_or(kDefaultBackground)),
        view.encoding);
    if (options.shading == Shading::automatic) {
        add_lights(hierarchy.lights, frame);
        apply_look(presentation, options, frame);
        view.needs_positions |= (hierarchy.styles & style::kTransmissive) != 0;
    }
    return frame;
}

}  // namespace rastrum
