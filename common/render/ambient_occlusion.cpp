/// Occlusion from the depths of the view itself (McGuire and others, "The Alchemy Screen-Space
/// Ambient Obscurance Algorithm", 2011). Its reach is a share of the picture, so it suits any
/// scale.

#include <algorithm>
#include <cmath>

#include "common/math/spiral.hpp"
#include "common/render/occlusion.hpp"
#include "common/stages/arithmetic-inl.hpp"

namespace rastrum {
namespace {

using Point = Vector3<float>;

constexpr int kLongestSide = 1280;
constexpr double kReach = 0.06;
constexpr int kTaps = 12;
/// Each pixel of a square this wide takes other taps, and the blur brings them together.
constexpr int kPatternSide = 4, kPatterns = kPatternSide * kPatternSide;

/// Texels hold a position, and the reach there in w. That is 0 where there is no surface.
class Surroundings {
public:
    explicit Surroundings(const DepthImage& image)
        : size_(image.size()),
          reach_pixels_(kReach * std::min(size_.width, size_.height)),
          points_(std::array{size_}, 0.5F) {
        points_.fill(0, [&](int column, int row) -> Vector4<float> {
            const float depth = image.at(column, row);
            if (depth == 0) return {0, 0, 0, 0};
            const Vec3 at = image.point_at(column, row, depth),
                       aside = image.point_at(column + reach_pixels_, row, depth);
            return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z),
                    static_cast<float>(std::abs(aside.x - at.x))};
        });
        for (int index = 0; index < kTaps * kPatterns; ++index) {
            const double radius = reach_pixels_ * (index + 0.5) / (kTaps * kPatterns) + 1;
            const auto [x, y] = spiral_direction(index);
            taps_[index] = {static_cast<int>(std::lround(radius * x)),
                            static_cast<int>(std::lround(radius * y))};
        }
    }

    Vector4<float> at(int column, int row) const {
        const bool inside = column >= 0 && row >= 0 && column < size_.width && row < size_.height;
        return inside ? points_.at(0, column, row) : Vector4<float>{0, 0, 0, 0};
    }

    float openness(int column, int row) const {
        const Vector4<float> here = at(column, row);
        if (here.w == 0) return 1;
        const Point normal = normalize(cross(slope(column, row, 0, 1), slope(column, row, 1, 0)));
        float hidden = 0;
        for (int index = row % kPatternSide * kPatternSide + column % kPatternSide;
             index < kTaps * kPatterns; index += kPatterns) {
            const Vector4<float> there = at(column + taps_[index].x, row + taps_[index].y);
            if (there.w == 0) continue;
            // The bias keeps the facets of a curve from darkening it. What is far in front casts
            // nothing.
            constexpr float kBias = 0.1F;
            const Point offset = (xyz(there) - xyz(here)) * (1 / here.w);
            hidden += max(dot(normal, normalize(offset)) - kBias, 0.0F) *
                      saturate(1 - dot(offset, offset) / 4);
        }
        // In a right-angled corner half of the light is lost, and a tap's mean is about a quarter.
        return saturate(1 - 2 * hidden / kTaps);
    }

private:
    /// Toward the neighbour that is more likely to lie on the same surface.
    Point slope(int column, int row, int right, int down) const {
        const Point here = xyz(at(column, row));
        const Point ahead = xyz(at(column + right, row + down)) - here,
                    behind = here - xyz(at(column - right, row - down));
        return rescale(abs(ahead.z) < abs(behind.z) ? ahead : behind);
    }

    Size size_;
    double reach_pixels_;
    HostImage points_;
    std::array<Subpixel<int>, std::size_t{kTaps} * kPatterns> taps_{};
};

}  // namespace

void add_ambient_occlusion(ViewDrawer& drawer, FrameView& frame) {
    const Size size = capped_size(frame.view, kLongestSide);
    const Surroundings surroundings(drawer.draw_depth(frame.view_from_world, frame.clip_from_view,
                                                      size, {.skipped = kCasters.skipped}));
    const HostImage noisy(std::array{size}, 0.5F), smooth(std::array{size}, 0.5F);
    noisy.fill(0, [&](int column, int row) {
        return Vector4<float>{surroundings.openness(column, row), 0, 0, 0};
    });
    smooth.fill(0, [&](int column, int row) {
        const Vector4<float> here = surroundings.at(column, row);
        float sum = 0, count = 0;
        for (int index = 0; index < kPatterns; ++index) {
            const int x = column + index % kPatternSide - 1, y = row + index / kPatternSide - 1;
            const Vector4<float> there = surroundings.at(x, y);
            if (there.w == 0 || (here.w > 0 && abs(there.z - here.z) > here.w / 2)) continue;
            sum += noisy.at(0, x, y).x;
            ++count;
        }
        return Vector4<float>{count > 0 ? sum / count : 1, 0, 0, 0};
    });
    frame.set_image(ImageKind::occlusion, smooth);
}

}  // namespace rastrum
