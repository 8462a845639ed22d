#pragma once

#include <memory>
#include <span>

#include "scenes/readers/surface/surface.hpp"

namespace rastrum {

/// The crease angle is 35 degrees: a twelve-sided cylinder is round, and a 45-degree chamfer sharp.
inline constexpr float kCosCrease = 0.819152F;

/// Makes the normals of a surface that has none.
class NormalMaker {
public:
    /// Keeps a view of the corners' smoothing groups.
    NormalMaker(std::span<const Float3> positions, const Corners& corners);

    /// Writes a unit normal for each of the corners that meet at one position, and says whether
    /// they are all the same. That of a triangle without area may be zero.
    bool normals_at(std::span<const std::uint32_t> corners, std::span<Float3> normals) const;

private:
    struct Face {
        Float3 normal;
        Float3 weights;  ///< Of its three corners.
    };

    std::uint32_t group_of(std::uint32_t corner) const {
        return groups_.empty() ? kSmoothBelowCrease : groups_[corner];
    }
    const Float3& face_normal(std::uint32_t corner) const { return faces_[corner / 3].normal; }
    void add_weighted(Vec3& sum, std::uint32_t corner) const;
    Float3 normal_of(std::uint32_t corner, std::span<const std::uint32_t> neighbours) const;

    std::unique_ptr<Face[]> faces_;
    std::span<const std::uint32_t> groups_;
};

}  // namespace rastrum
