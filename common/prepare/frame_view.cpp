#include "common/prepare/frame_view.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include <Eigen/Geometry>
#include <fmt/core.h>

#include <rastrum/eigen.hpp>
#include <rastrum/error.hpp>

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

/// Ambient and direct light add up to 1, so a face turned to the eye shows its own colour.
constexpr float kHeadlightAmbient = 0.15F, kHeadlightDirect = 0.85F;

/// With reversed float depth, a near plane this far below the scene's size costs no precision.
constexpr int kNearExponent = -48;

Matrix4 projection_of(const Perspective& lens, double aspect, const Box& in_view) {
    const double extent = std::max({-in_view.min.x, -in_view.min.y, -in_view.min.z, in_view.max.x,
                                    in_view.max.y, in_view.max.z});
    const double far = lens.range.far.value_or(std::numeric_limits<double>::infinity());
    const double scale = extent > 0 ? std::min(extent, far) : std::min(1.0, far);
    const double near = std::ldexp(1.0, std::ilogb(std::max(scale, 0x1p-80)) + kNearExponent);
    return perspective(lens.fov_y, aspect, lens.range.near.value_or(near), far);
}

Matrix4 projection_of(const Orthographic& lens, double aspect, const Box& in_view) {
    if (!(lens.height > 0)) {
        throw InputError(
            fmt::format("the orthographic height must be above 0, not {}", lens.height));
    }
    const double top = std::max(lens.height, lens.min_width / aspect) / 2;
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

std::array<float, 3> narrow(const Eigen::Vector3d& v) {
    return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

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
    View& view = frame.view;
    if (lights.empty()) {
        view.ambient.fill(kHeadlightAmbient);
        const Light headlight{.color = {kHeadlightDirect, kHeadlightDirect, kHeadlightDirect}};
        frame.lights.push_back(record_of(headlight, {}));
    }
    for (const auto& [light, world_from_light] : lights) {
        if (light.kind == LightKind::ambient) {
            view.ambient = {view.ambient[0] + light.color.r, view.ambient[1] + light.color.g,
                            view.ambient[2] + light.color.b};
            continue;
        }
        frame.lights.push_back(record_of(light, frame.view_from_world * world_from_light));
        view.needs_positions |= light.kind != LightKind::directional;
    }
    view.light_count = static_cast<std::int32_t>(frame.lights.size());
}

Vector4<float> premultiplied(Rgba8 color, Encoding encoding) {
    const double alpha = color.a / 255.0;
    const auto channel = [&](std::uint8_t code) {
        const double value = code / 255.0;
        return static_cast<float>(alpha *
                                  (encoding == Encoding::srgb ? linear_from_srgb(value) : value));
    };
    return {channel(color.r), channel(color.g), channel(color.b), static_cast<float>(alpha)};
}

}  // namespace

View view_of_image(Size size, int samples) {
    if (std::min(size.width, size.height) < 1 ||
        std::max(size.width, size.height) > kMaxImageSide) {
        throw InputError(fmt::format("the image is {}x{}; a side must be 1 to {} pixels",
                                     size.width, size.height, kMaxImageSide));
    }
    if (samples != 1 && samples != 2 && samples != 4 && samples != 8) {
        throw InputError(fmt::format("samples must be 1, 2, 4 or 8, not {}", samples));
    }
    View view{.width = size.width, .height = size.height, .samples = samples};
    view.least_offset = kSubpixelsPerPixel;
    for (int sample = 0; sample < samples; ++sample) {
        const auto [x, y] = kSamplePatterns[samples - 1 + sample];
        view.sample_offsets[sample] = {x * 16, y * 16};
        view.least_offset = std::min({view.least_offset, x * 16, y * 16});
        view.greatest_offset = std::max({view.greatest_offset, x * 16, y * 16});
    }
    view.half_width = static_cast<float>(size.width * kHalfPixel);
    view.half_height = static_cast<float>(size.height * kHalfPixel);
    view.ndc_per_subpixel_x = 1 / view.half_width;
    view.ndc_per_subpixel_y = 1 / view.half_height;
    view.band_x = 2.0F * kGuardBand / static_cast<float>(size.width);
    view.band_y = 2.0F * kGuardBand / static_cast<float>(size.height);
    view.bounds_margin = kSnapMargin;
    return view;
}

FrameView make_frame_view(const PreparedHierarchy& hierarchy, const Presentation& presentation,
                          const Camera& camera, const RenderOptions& options) {
    const Size size = options.size.value_or(presentation.size.value_or(kDefaultSize));
    FrameView frame{.view = view_of_image(size, options.samples),
                    .view_from_world = camera.view_from_world};
    if (!to_eigen(camera.view_from_world).allFinite()) {
        throw InputError("the camera's matrix is not finite");
    }
    const Box in_view = transform_box(camera.view_from_world, hierarchy.bounds.front());
    frame.clip_from_view = std::visit(
        [&](const auto& lens) { return projection_of(lens, size.aspect(), in_view); }, camera.lens);
    frame.view_from_clip = inverse(frame.clip_from_view);

    View& view = frame.view;
    for (int row = 0; row < 3; ++row) {
        const auto at = [&](int column) {
            return static_cast<float>(frame.view_from_clip(row, column));
        };
        view.view_from_clip[row] = {{at(0), at(1), at(2), at(3)}};
    }
    view.toward_eye = directions_to_eye(frame.clip_from_view);
    // A thin line lights pixels up to half a pixel away, whatever its width.
    if (hierarchy.widest_stroke > 0)
        view.bounds_margin += std::max(hierarchy.widest_stroke, 1.0F) / 2;
    view.shows_normals = options.shading == Shading::normals;
    view.encoding = view.shows_normals ? Encoding::linear : presentation.encoding;
    view.background = premultiplied(
        options.background.value_or(presentation.background.value_or(kDefaultBackground)),
        view.encoding);
    if (options.shading == Shading::automatic) add_lights(hierarchy.lights, frame);
    if (options.shading == Shading::phong) add_lights({}, frame);
    return frame;
}

}  // namespace rastrum
