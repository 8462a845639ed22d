#include "common/prepare/batch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/support/parallel.hpp"
#include "common/support/streaming.hpp"

namespace rastrum {
namespace {

using Branch = PreparedHierarchy::Branch;
using Leaf = PreparedHierarchy::Leaf;
using Link = PreparedHierarchy::Link;

/// Finds instances by number. It keeps its path, so a rising sequence composes each node once.
class Cursor {
public:
    Cursor(const PreparedHierarchy& hierarchy, const Matrix4& view_from_world)
        : hierarchy_(hierarchy) {
        descend(top_rows<3>(view_from_world), 0, 0);
    }

    const Leaf& seek(std::uint32_t number) {
        while (number - path_.back().first_instance >= path_.back().branch->instance_count) {
            path_.pop_back();
        }
        for (;;) {
            Step& step = path_.back();
            const std::uint32_t offset = number - step.first_instance;
            if (offset < step.branch->leaf_count) {
                return hierarchy_.leaves[step.branch->first_leaf + offset];
            }
            const Link& link = advance(step, offset);
            descend(step.view_from_node, link.node, step.first_instance + link.first_instance);
        }
    }

    const AffineRows& view_from_object() const { return path_.back().view_from_node; }

private:
    struct Step {
        AffineRows view_from_node;
        const Branch* branch;
        std::span<const Link> remaining;
        std::uint32_t first_instance;
    };

    /// Passes the link that holds instance `offset` of the step's node, and those before it.
    static const Link& advance(Step& step, std::uint32_t offset) {
        auto after = step.remaining.begin() + 1;
        if (after != step.remaining.end() && after->first_instance <= offset) {
            after = std::ranges::upper_bound(step.remaining, offset, {}, &Link::first_instance);
        }
        step.remaining = {after, step.remaining.end()};
        return after[-1];
    }

    void descend(const AffineRows& view_from_parent, std::uint32_t node,
                 std::uint32_t first_instance) {
        const Branch& branch = hierarchy_.branches[node];
        path_.push_back({view_from_parent * branch.parent_from_node, &branch,
                         hierarchy_.links_of(branch), first_instance});
    }

    const PreparedHierarchy& hierarchy_;
    std::vector<Step> path_;
};

/// A mirror swaps which winding is the front.
std::int32_t mirrored_style(std::int32_t bits) {
    const bool one_sided = (bits & style::kTwoSided) != style::kTwoSided;
    return (one_sided ? bits ^ style::kTwoSided : bits) | style::kMirrored;
}

void write_instance(const ProjectiveRows& clip_from_view, const AffineRows& view_from_object,
                    const Leaf& leaf, const StyleFilter& filter, Instance& instance) {
    instance.clip_from_object = narrowed(clip_from_view * view_from_object);

    AffineRows cofactors = cofactors_of(view_from_object);
    const MatrixRow::Values terms = cofactors[0].values * view_from_object[0].values;
    const double determinant = terms[0] + terms[1] + terms[2];
    const bool mirrored = determinant < 0;
    MatrixRow::Values sizes{};
    for (const auto& [row] : cofactors) sizes += row < 0 ? -row : row;
    const double size = sizes[0] + sizes[1] + sizes[2];
    const double scale = size > 0 ? (mirrored ? -1 : 1) / size : 0;
    for (auto& [row] : cofactors) row *= scale;
    instance.view_from_normal = narrowed(cofactors);
    if ((leaf.style & style::kTransmissive) != 0)
        instance.view_from_normal[0].w = static_cast<float>(std::cbrt(std::abs(determinant)));
    const std::int32_t bits = (leaf.style & ~filter.cleared) | filter.added;
    instance.ids = {{leaf.mesh, leaf.material, mirrored ? mirrored_style(bits) : bits, 0}};
}

/// Some consecutive instances of a batch, to be composed on one thread.
struct Share {
    const PreparedHierarchy& hierarchy;
    const FrameView& frame;
    const Batch& batch;
    std::size_t begin, end;
    bool for_device;
};

/// Leaves each instance's number of clusters in the place of its first slot.
void compose(const Share& share) {
    const auto [hierarchy, frame, batch, begin, end, for_device] = share;
    const auto clip_from_view = top_rows<4>(frame.clip_from_view);
    Cursor cursor(hierarchy, frame.view_from_world);
    Instance staged{};
    for (std::size_t index = begin; index < end; ++index) {
        const Leaf& leaf = cursor.seek(batch.numbers[index]);
        write_instance(clip_from_view, cursor.view_from_object(), leaf, frame.styles,
                       for_device ? staged : batch.instances[index]);
        if (for_device) stream(staged, batch.instances[index]);
        batch.first_slots[index] = leaf.cluster_count;
    }
    if (for_device) finish_streaming();
}

#ifdef __x86_64__
[[gnu::target("avx2"), gnu::flatten]] void compose_with_avx2(const Share& share) { compose(share); }
#endif

void compose_fastest(const Share& share) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return compose_with_avx2(share);
#endif
    compose(share);
}

/// Turns each instance's number of clusters into its first slot. Returns how many have room.
std::int32_t assign_slots(std::span<std::uint32_t> slots) {
    std::uint32_t next = 1;
    std::size_t count = 0;
    for (; count + 1 < slots.size() && next + slots[count] <= kSlotLimit; ++count) {
        next += std::exchange(slots[count], next);
    }
    slots[count] = next;
    return static_cast<std::int32_t>(count);
}

}  // namespace

BatchPlanner::BatchPlanner(const PreparedHierarchy& hierarchy, const FrameView& frame,
                           Selection selection)
    : hierarchy_(hierarchy),
      frame_(frame),
      selection_(std::move(selection)),
      remaining_(count_of(selection_)) {}

Batch BatchPlanner::next(std::uint32_t most, MemoryPool& memory, const Progress& progress) {
    // A step is long enough to keep many threads busy, and its 4 MiB to keep a bus busy.
    constexpr std::size_t kGrain = 128, kStep = 32768;
    const std::size_t count = std::min<std::uint64_t>({most, remaining_, kSlotLimit});
    Batch batch{memory.take<Instance>(count), memory.take<std::uint32_t>(count + 1),
                memory.take<std::uint32_t>(count)};
    peek(batch.numbers);
    const std::size_t step = progress ? kStep : count;
    for (std::size_t first = 0; first < count; first += step) {
        if (first > 0) progress(batch, first);
        parallel_ranges(
            std::min(step, count - first), kGrain, [&](std::size_t begin, std::size_t end) {
                compose_fastest(
                    {hierarchy_, frame_, batch, first + begin, first + end, progress != nullptr});
            });
    }
    batch.count = assign_slots(batch.first_slots);
    pass(batch.count);
    return batch;
}

void BatchPlanner::peek(std::span<std::uint32_t> numbers) const {
    for (std::size_t range = range_; !numbers.empty(); ++range) {
        const auto run =
            numbers.first(std::min<std::size_t>(selection_[range].count, numbers.size()));
        std::iota(run.begin(), run.end(), selection_[range].first);
        numbers = numbers.subspan(run.size());
    }
}

void BatchPlanner::pass(std::uint32_t count) {
    remaining_ -= count;
    while (count > 0) {
        InstanceRange& range = selection_[range_];
        const std::uint32_t passed = std::min(count, range.count);
        range = {range.first + passed, range.count - passed};
        count -= passed;
        if (range.count == 0) ++range_;
    }
}

}  // namespace rastrum
