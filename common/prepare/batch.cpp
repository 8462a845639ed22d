#include "common/prepare/batch.hpp"

#include <numeric>
#include <utility>

#include "common/prepare/cursor.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

/// Clusters by their numbers in the whole scene.
struct ClusterRange {
    std::uint64_t first, count;
};

ClusterRange clusters_of(InstanceRange range, Cursor& cursor) {
    const std::uint64_t first = cursor.seek(range.first).first_cluster;
    const Leaf last = cursor.seek(range.first + range.count - 1);
    return {first, last.first_cluster + last.cluster_count - first};
}

std::vector<ClusterRange> clusters_of(const Selection& ranges, const PreparedHierarchy& hierarchy) {
    constexpr std::size_t kGrain = 1024;
    std::vector<ClusterRange> clusters(ranges.size());
    parallel_ranges(ranges.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        Cursor cursor(hierarchy);
        for (std::size_t index = begin; index < end; ++index)
            clusters[index] = clusters_of(ranges[index], cursor);
    });
    return clusters;
}

/// How many of a range's first instances have at most `room` clusters, when not all do.
std::uint32_t count_fitting(InstanceRange range, std::uint32_t room, Cursor& cursor) {
    std::uint32_t fitting = 0;
    for (std::uint32_t too_many = range.count; too_many - fitting > 1;) {
        const std::uint32_t middle = std::midpoint(fitting, too_many);
        (clusters_of({range.first, middle}, cursor).count <= room ? fitting : too_many) = middle;
    }
    return fitting;
}

void add_run(InstanceRange range, ClusterRange clusters, Batch& batch) {
    batch.runs.push_back({static_cast<std::uint32_t>(batch.count), range.first,
                          batch.slot_end - static_cast<std::uint32_t>(clusters.first)});
    batch.count += static_cast<std::int32_t>(range.count);
    batch.slot_end += static_cast<std::uint32_t>(clusters.count);
}

}  // namespace

BatchPlanner::BatchPlanner(const PreparedHierarchy& hierarchy, Selection selection)
    : hierarchy_(hierarchy), selection_(std::move(selection)) {}

Batch BatchPlanner::next(std::uint32_t most) {
    const Selection ranges = peek(std::min(most, kSlotLimit));
    const std::vector<ClusterRange> clusters = clusters_of(ranges, hierarchy_);
    Batch batch;
    batch.runs.reserve(ranges.size());
    for (std::size_t index = 0; index < ranges.size(); ++index) {
        const std::uint32_t room = kSlotLimit - batch.slot_end;
        if (clusters[index].count <= room) {
            add_run(ranges[index], clusters[index], batch);
            continue;
        }
        Cursor cursor(hierarchy_);
        const InstanceRange part{ranges[index].first, count_fitting(ranges[index], room, cursor)};
        if (part.count > 0) add_run(part, clusters_of(part, cursor), batch);
        break;
    }
    pass(batch.count);
    return batch;
}

Selection BatchPlanner::peek(std::uint32_t most) const {
    Selection ranges;
    for (std::size_t index = range_; index < selection_.size() && most > 0; ++index) {
        ranges.push_back({selection_[index].first, std::min(selection_[index].count, most)});
        most -= ranges.back().count;
    }
    return ranges;
}

void BatchPlanner::pass(std::uint32_t count) {
    while (count > 0) {
        InstanceRange& range = selection_[range_];
        const std::uint32_t passed = std::min(count, range.count);
        range = {range.first + passed, range.count - passed};
        count -= passed;
        if (range.count == 0) ++range_;
    }
}

}  // namespace rastrum
