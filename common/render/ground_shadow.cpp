/// The scene is drawn from below. What is near the ground then casts a dark, sharp shadow, and what
/// is high above it a faint, wide one, as under an overcast sky.

#include <algorithm>
#include <vector>

#include <Eigen/LU>

#include <rastrum/eigen.hpp>

#include "common/render/occlusion.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

constexpr int kSide = 384;
/// The image's width over the scene's, which leaves room for the widest blur to fade out.
constexpr double kSpread = 2;

/// Everything below a height, in widths of the scene, casts a shadow of this opacity and blur.
struct Layer {
    double height;
    int blur_texels;
    float opacity;
};
constexpr std::array<Layer, 4> kLayers{
    {{0.015, 1, 0.45F}, {0.07, 4, 0.4F}, {0.25, 11, 0.35F}, {1e30, 24, 0.3F}}};

using Plane = std::vector<float>;

/// A box filter along the rows, which become the columns of the result.
Plane blur_and_transpose(const Plane& source, int radius) {
    Plane result(source.size());
    for (int row = 0; row < kSide; ++row) {
        const auto at = [&](int column) {
            return column >= 0 && column < kSide ? source[row * kSide + column] : 0;
        };
        double sum = 0;
        for (int column = -radius; column < kSide; ++column) {
            sum += double{at(column + radius)} - at(column - radius - 1);
            if (column >= 0)
                result[column * kSide + row] =
                    static_cast<float>(std::max(sum, 0.0) / (2 * radius + 1));
        }
    }
    return result;
}

/// `depth_per_width` is how much the depth falls over one width of the scene.
HostImage shadow_under(const DepthImage& image, float ground_depth, double depth_per_width) {
    std::array<Plane, kLayers.size()> covers;
    parallel_each(kLayers.size(), 1, [&](std::size_t index) {
        const Layer& layer = kLayers[index];
        const double least_depth = std::max(ground_depth - layer.height * depth_per_width, 0.0);
        Plane& cover = covers[index] = Plane(image.depths.size());
        std::ranges::transform(image.depths, cover.begin(),
                               [&](float depth) { return depth > least_depth ? 1.0F : 0.0F; });
        // Three box filters along each axis are close to a Gaussian.
        for (int pass = 0; pass < 6; ++pass) cover = blur_and_transpose(cover, layer.blur_texels);
    });
    HostImage shadow(std::array{image.size()}, 0.5F);
    shadow.fill(0, [&](int column, int row) {
        float light = 1;
        for (std::size_t index = 0; index < kLayers.size(); ++index)
            light *= 1 - kLayers[index].opacity * covers[index][row * kSide + column];
        return Vector4<float>{1 - light, 0, 0, 0};
    });
    return shadow;
}

}  // namespace

void add_ground_shadow(ViewDrawer& drawer, Vec3 up, FrameView& frame) {
    const Matrix4 below_from_world = look_at({}, {0, 1, 0}, {0, 0, 1}) * upright(up);
    const Box box = transform_box(below_from_world, drawer.scene().hierarchy().bounds.front());
    const Vec3 size = box.max - box.min, center = box.center();
    const double width = std::max({size.x, size.y, size.z / 2}), reach = width * kSpread / 2,
                 margin = width / 64;
    if (!(width > 0)) return;
    const Matrix4 clip_from_below =
        ortho(center.x - reach, center.x + reach, center.y - reach, center.y + reach,
              -box.max.z - margin, -box.min.z + margin);
    const DepthImage image = drawer.draw_depth(below_from_world, clip_from_below, {kSide, kSide},
                                               {style::kStroked, style::kBlended, kCasters.added});
    // The bounds of rotated parts are loose, so the ground is put at the lowest depth that was
    // drawn.
    const float ground_depth = std::ranges::max(image.depths);

    const Matrix4 clip_from_image = frame.clip_from_view * frame.view_from_world *
                                    inverse(clip_from_below * below_from_world) *
                                    translation({-1, 1, ground_depth}) * scaling({2, -2, 1});
    const Eigen::Matrix3d ndc_from_ground = to_eigen(clip_from_image)({0, 1, 3}, {0, 1, 3});
    const Eigen::Matrix3f rows = ndc_from_ground.inverse().cast<float>();
    // Seen from below, the image has its own handedness, in which v runs down.
    if (ground_depth == 0 || !(ndc_from_ground.determinant() > 0) || !rows.allFinite()) return;
    for (int row = 0; row < 3; ++row)
        frame.view.lighting.ground_from_ndc[row] = {rows(row, 0), rows(row, 1), rows(row, 2)};
    frame.set_image(ImageKind::ground,
                    shadow_under(image, ground_depth, width * clip_from_below(2, 2)));
}

}  // namespace rastrum
