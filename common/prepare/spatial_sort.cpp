#include "common/prepare/spatial_sort.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include <hwy/contrib/sort/vqsort.h>

#include "common/stages/portable.hpp"
#include "common/support/memory.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

/// A Hilbert index above a primitive's number. Sorting these whole keeps ties in order.
using Entry = std::uint64_t;

constexpr std::size_t kGrain = 16384;

/// One level of the curve (Hamilton, "Compact Hilbert Indices", 2006). The state is the corner at
/// which the curve enters a cube, and the axis along which it leaves.
struct CurveStep {
    unsigned digit, state;
};
constexpr unsigned kCurveStates = 24;

constexpr CurveStep step_curve(unsigned state, unsigned octant) {
    const unsigned entry = state % 8, axis = state / 8;
    const auto rotate_left = [](unsigned bits, unsigned by) {
        return (bits << by | bits >> (3 - by)) & 7;
    };
    const unsigned turn = (axis + 1) % 3;
    const unsigned gray = rotate_left(octant ^ entry, (3 - turn) % 3);
    const unsigned digit = gray ^ gray >> 1 ^ gray >> 2;
    const unsigned even = digit == 0 ? 0 : (digit - 1) & ~1U;
    const unsigned inner_axis = digit == 0 ? 0 : std::countr_one((digit - 1) | 1U) % 3;
    return {digit,
            (entry ^ rotate_left(even ^ even >> 1, turn)) + 8 * ((axis + inner_axis + 1) % 3)};
}

/// Two levels at once. Indexed by the state above two bits each of z, y and x; gives the next state
/// above two digits.
constexpr auto kCurveTable = [] {
    std::array<std::uint16_t, std::size_t{kCurveStates} * 64> table{};
    for (unsigned index = 0; index < table.size(); ++index) {
        const auto octant = [&](unsigned bit) {
            return (index >> bit & 1) | (index >> (2 + bit) & 1) << 1 |
                   (index >> (4 + bit) & 1) << 2;
        };
        const CurveStep coarse = step_curve(index / 64, octant(1));
        const CurveStep fine = step_curve(coarse.state, octant(0));
        table[index] = static_cast<std::uint16_t>(fine.state * 64 + coarse.digit * 8 + fine.digit);
    }
    return table;
}();

/// The cube that the curve fills.
class Grid {
public:
    explicit Grid(const Box& box) : origin_{box.min.x, box.min.y, box.min.z} {
        const Vec3 size = box.max - box.min;
        const double side = std::max({size.x, size.y, size.z});
        cells_per_unit_ = side > 0 ? kCells / side : 0;
    }

    Entry entry_of(const Mesh& mesh, std::uint32_t primitive) const {
        const Float3& a = mesh.positions[vertex_at(mesh, primitive, 0)];
        const Float3& b = mesh.positions[vertex_at(mesh, primitive, 1)];
        const Float3& c = mesh.positions[vertex_at(mesh, primitive, 2)];
        std::array<std::uint32_t, 3> cell{};
        for (int axis = 0; axis < 3; ++axis) {
            const double center = (double{a[axis]} + b[axis] + c[axis]) * (1.0 / 3);
            const double place = (center - origin_[axis]) * cells_per_unit_;
            // In this order of arguments, NaN goes to cell 0.
            cell[axis] = static_cast<std::uint32_t>(std::min(std::max(0.0, place), kCells - 1));
        }
        return Entry{hilbert_index(cell)} << 32 | primitive;
    }

    /// The grid that fills the cell of a primitive.
    Grid finer(const Mesh& mesh, std::uint32_t primitive) const {
        Grid grid = *this;
        for (int axis = 0; axis < 3; ++axis) {
            double sum = 0;
            for (int corner = 0; corner < 3; ++corner) {
                sum += mesh.positions[vertex_at(mesh, primitive, corner)][axis];
            }
            grid.origin_[axis] = sum / 3 - 1 / cells_per_unit_;
        }
        grid.cells_per_unit_ *= kCells / 2;
        return grid;
    }

private:
    static constexpr double kCells = 1 << kHilbertBits;
    std::array<double, 3> origin_;
    double cells_per_unit_;
};

void sort_entries(std::span<Entry> entries) {
    hwy::Sorter()(entries.data(), entries.size(), hwy::SortAscending());
}

/// A detailed part of a large mesh can fall in a single cell. Such a run gets a grid of its own.
void refine_crowded_cells(const Mesh& mesh, const Grid& grid, std::span<Entry> sorted) {
    constexpr std::size_t kCrowd = 64;
    for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
        while (end < sorted.size() && sorted[end] >> 32 == sorted[first] >> 32) ++end;
        if (end - first <= kCrowd) continue;
        const std::span<Entry> run = sorted.subspan(first, end - first);
        const Grid finer = grid.finer(mesh, static_cast<std::uint32_t>(run[0]));
        for (Entry& entry : run) entry = finer.entry_of(mesh, static_cast<std::uint32_t>(entry));
        sort_entries(run);
    }
}

/// Spreads entries over buckets by their leading digits, so that each can be sorted alone.
/// Returns where each bucket ends.
std::vector<std::size_t> partition(std::span<const Entry> entries, std::span<Entry> result) {
    constexpr int kBucketBits = 9;
    constexpr std::size_t kBuckets = std::size_t{1} << kBucketBits;
    const auto bucket_of = [](Entry entry) {
        return entry >> (32 + 3 * kHilbertBits - kBucketBits);
    };
    const std::size_t chunks = divide_up(entries.size(), kGrain);
    const auto chunk = [&](std::size_t index) {
        return entries.subspan(index * kGrain, std::min(kGrain, entries.size() - index * kGrain));
    };

    std::vector<std::array<std::size_t, kBuckets>> cursors(chunks);
    parallel_each(chunks, 1, [&](std::size_t index) {
        for (const Entry entry : chunk(index)) ++cursors[index][bucket_of(entry)];
    });
    std::vector<std::size_t> ends(kBuckets);
    std::size_t total = 0;
    for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
        for (auto& cursor : cursors) total += std::exchange(cursor[bucket], total);
        ends[bucket] = total;
    }
    parallel_each(chunks, 1, [&](std::size_t index) {
        for (const Entry entry : chunk(index)) result[cursors[index][bucket_of(entry)]++] = entry;
    });
    return ends;
}

}  // namespace

std::uint32_t hilbert_index(std::array<std::uint32_t, 3> cell) {
    std::uint32_t index = 0, step = 0;
    RASTRUM_UNROLL
    for (int shift = kHilbertBits - 2; shift >= 0; shift -= 2) {
        step = kCurveTable[(step & ~63U) | (cell[0] >> shift & 3) | (cell[1] >> shift & 3) << 2 |
                           (cell[2] >> shift & 3) << 4];
        index = index << 6 | (step & 63);
    }
    return index;
}

Buffer<std::uint32_t> sort_spatially(const Mesh& mesh, const Box& bounds) {
    const std::size_t count = mesh.primitive_count();
    const Grid grid(bounds);
    auto entries = uninitialized_buffer<Entry>(count);
    parallel_each(count, kGrain, [&](std::size_t primitive) {
        entries[primitive] = grid.entry_of(mesh, static_cast<std::uint32_t>(primitive));
    });

    std::vector<std::size_t> ends{count};
    if (count > kGrain) {
        auto partitioned = uninitialized_buffer<Entry>(count);
        ends = partition(entries, partitioned);
        entries = std::move(partitioned);
    }
    auto order = uninitialized_buffer<std::uint32_t>(count);
    parallel_each(ends.size(), 1, [&](std::size_t bucket) {
        const std::size_t first = bucket == 0 ? 0 : ends[bucket - 1];
        const std::span<Entry> run(entries.data() + first, ends[bucket] - first);
        if (run.empty()) return;
        sort_entries(run);
        refine_crowded_cells(mesh, grid, run);
        std::ranges::transform(run, order.data() + first,
                               [](Entry entry) { return static_cast<std::uint32_t>(entry); });
    });
    return order;
}

}  // namespace rastrum
