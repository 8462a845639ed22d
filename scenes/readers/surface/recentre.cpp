#include "scenes/readers/surface/recentre.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/math/narrow.hpp"
#include "common/support/refusals.hpp"
#include "scenes/readers/parallel.hpp"
#include "scenes/readers/surface/surface.hpp"

namespace rastrum {
namespace {

double reach_of(Vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

double median(std::vector<double> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

std::vector<Vec3> sample_of(const PositionBlocks& blocks, std::size_t total) {
    constexpr std::size_t kSampleSize = 1000;
    const std::size_t step = total / kSampleSize + 1;
    std::vector<Vec3> sample;
    std::size_t next = 0;
    for (const std::vector<Vec3>& block : blocks) {
        for (; next < block.size(); next += step) sample.push_back(block[next]);
        next -= block.size();
    }
    return sample;
}

/// Medians, so that a stray vertex at the origin does not spoil a survey.
Vec3 choose_origin(const std::vector<Vec3>& sample) {
    Vec3 centre;
    std::vector<double> values(sample.size());
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        std::ranges::transform(sample, values.begin(), axis);
        centre.*axis = median(values);
    }
    std::ranges::transform(sample, values.begin(), [&](Vec3 p) { return reach_of(p - centre); });
    std::erase(values, 0.0);
    if (values.empty()) return centre;
    // Up to this ratio, a float still resolves 1/65536 of the spread.
    constexpr double kNear = 256;
    const double spread = median(values);
    if (reach_of(centre) <= kNear * spread) return {};
    // A round origin subtracts exactly.
    const double grid = std::ldexp(16.0, std::ilogb(spread));
    return {std::round(centre.x / grid) * grid, std::round(centre.y / grid) * grid,
            std::round(centre.z / grid) * grid};
}

/// Areas and their squares must stay well inside the range of a float.
double choose_scale(const PositionBlocks& blocks, Vec3 origin) {
    constexpr double kOrdinary = 0x1p16, kLimit = 1e30;
    std::vector<double> reaches(blocks.size());
    run_jobs(blocks.size(), [&](std::size_t block) {
        double reach = 0;
        for (const Vec3& point : blocks[block]) reach = std::max(reach, reach_of(point - origin));
        reaches[block] = reach;
    });
    const double reach = std::ranges::max(reaches);
    if (reach == 0 || (reach < kOrdinary && reach > 1 / kOrdinary)) return 1;
    if (!(reach < kLimit && reach > 1 / kLimit)) {
        throw InputError(fmt::format("the model's size is {:g}; it must be {:g} to {:g}", reach,
                                     1 / kLimit, kLimit));
    }
    return std::ldexp(1.0, std::ilogb(reach));
}

}  // namespace

std::vector<Float3> recentre_model(PositionBlocks blocks, Import& import) {
    std::size_t total = 0;
    for (const std::vector<Vec3>& block : blocks) total += block.size();
    if (total == 0) return {};
    require_at_most(static_cast<double>(total), 3 * kMaxPrimitives, "vertices");
    const Vec3 origin = choose_origin(sample_of(blocks, total));
    const double scale = choose_scale(blocks, origin);
    import.scene().set_transform(import.top(),
                                 translation(origin) * scaling({scale, scale, scale}));
    std::vector<Float3> positions;
    reserve_large(positions, total);
    for (std::vector<Vec3>& block : blocks) {
        for (const Vec3& point : block) {
            positions.push_back(to_float3((point - origin) * (1 / scale)));
        }
        release(block);
    }
    return_freed_memory(total * sizeof(Vec3));
    return positions;
}

}  // namespace rastrum
