#include "scenes/readers/surface/normals.hpp"

#include <algorithm>
#include <cmath>

#include "common/math/narrow.hpp"
#include "scenes/readers/parallel.hpp"

namespace rastrum {
namespace {

/// Normals within half of the crease angle of one direction are within it of each other.
constexpr float kCosHalfCrease = 0.953717F;
/// Comparing all pairs at the hub of a large fan would be quadratic; a sample this large stands in.
constexpr std::size_t kMostNeighbours = 64;

float dot(const Float3& a, const Float3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Float3 divided(Vec3 vector, double length) {
    return length == 0 ? Float3{} : to_float3(vector * (1 / length));
}

Float3 normalized(Vec3 vector) { return divided(vector, std::sqrt(dot(vector, vector))); }

/// Within 4.1 degrees of atan2(sine, cosine), in right angles, and the same on every machine.
double rough_angle(double sine, double cosine) { return 1 - cosine / (std::abs(cosine) + sine); }

}  // namespace

/// The angle makes a normal independent of how polygons were cut, and the area keeps a machined
/// part's large faces flat beside their small fillets.
NormalMaker::NormalMaker(std::span<const Float3> positions, const Corners& corners)
    : faces_(std::make_unique_for_overwrite<Face[]>(corners.positions.size() / 3)),
      groups_(corners.smoothing_groups) {
    prefer_huge_pages(faces_.get(), corners.positions.size() / 3 * sizeof(Face));
    run_blocks(corners.positions.size() / 3, [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t face = first; face < last; ++face) {
            const auto at = [&](int i) {
                return widened(positions[corners.positions[3 * face + i]]);
            };
            const Vec3 ab = at(1) - at(0), bc = at(2) - at(1), ca = at(0) - at(2);
            const Vec3 normal = cross(ab, bc);
            const double area = std::sqrt(dot(normal, normal));
            const auto weight = [&](Vec3 in, Vec3 out) {
                return static_cast<float>(area > 0 ? area * rough_angle(area, -dot(in, out)) : 0);
            };
            faces_[face] = {divided(normal, area),
                            {weight(ca, ab), weight(ab, bc), weight(bc, ca)}};
        }
    });
}

void NormalMaker::add_weighted(Vec3& sum, std::uint32_t corner) const {
    sum = sum + widened(face_normal(corner)) * faces_[corner / 3].weights[corner % 3];
}

Float3 NormalMaker::normal_of(std::uint32_t corner,
                              std::span<const std::uint32_t> neighbours) const {
    const Float3& own = face_normal(corner);
    const std::uint32_t group = group_of(corner);
    if (group == kFlat) return own;
    const float least_cosine = group == kSmoothBelowCrease ? kCosCrease : -2;
    const std::size_t step = divide_up(neighbours.size(), kMostNeighbours);
    Vec3 sum;
    for (std::size_t i = 0; i < neighbours.size(); i += step) {
        const std::uint32_t other = neighbours[i];
        if (group_of(other) == group && dot(face_normal(other), own) >= least_cosine) {
            add_weighted(sum, other);
        }
    }
    const Float3 normal = normalized(sum);
    return dot(normal, own) > 0 ? normal : own;
}

bool NormalMaker::normals_at(std::span<const std::uint32_t> corners,
                             std::span<Float3> normals) const {
    Vec3 sum;
    for (const std::uint32_t corner : corners) add_weighted(sum, corner);
    const Float3 mean = normalized(sum);
    const std::uint32_t group = group_of(corners[0]);
    const auto agrees = [&](std::uint32_t corner) {
        return group_of(corner) == group && dot(face_normal(corner), mean) >= kCosHalfCrease;
    };
    if (group != kFlat && std::ranges::all_of(corners, agrees)) {
        std::ranges::fill(normals, mean);
        return true;
    }
    for (std::size_t i = 0; i < corners.size(); ++i) normals[i] = normal_of(corners[i], corners);
    return false;
}

}  // namespace rastrum
