#include "common/prepare/batch.hpp"

#include <algorithm>
#include <numeric>

#include <Eigen/Geometry>

#include <rastrum/eigen.hpp>

#include "common/support/parallel.hpp"
#include "common/support/streaming.hpp"

namespace rastrum {
namespace {

using Affine = Eigen::Matrix<double, 3, 4>;
using Branch = PreparedHierarchy::Branch;
using Leaf = PreparedHierarchy::Leaf;
using Link = PreparedHierarchy::Link;

/// Finds instances by number. It keeps its path, so a rising sequence composes each node once.
class Cursor {
public:
    Cursor(const PreparedHierarchy& hierarchy, const Matrix4& view_from_world)
        : hierarchy_(hierarchy) {
        descend(to_eigen(view_from_world).topRows<3>(), 0, 0);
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

    const Affine& view_from_object() const { return path_.back().view_from_node; }

private:
    struct Step {
        Affine view_from_node;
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

    void descend(const Affine& view_from_parent, std::uint32_t node, std::uint32_t first_instance) {
        const Branch& branch = hierarchy_.branches[node];
        Affine view_from_node = view_from_parent.leftCols<3>() *
                                Eigen::Map<const Affine>(branch.parent_from_node.data());
        view_from_node.col(3) += view_from_parent.col(3);
        path_.push_back({view_from_node, &branch, hierarchy_.links_of(branch), first_instance});
    }

    const PreparedHierarchy& hierarchy_;
    std::vector<Step> path_;
};

/// A mirror swaps which winding is the front.
std::int32_t mirrored_style(std::int32_t bits) {
    const bool one_sided = (bits & style::kTwoSided) != style::kTwoSided;
    return (one_sided ? bits ^ style::kTwoSided : bits) | style::kMirrored;
}

void write_instance(const Eigen::Matrix4d& clip_from_view, const Affine& view_from_object,
                    const Leaf& leaf, const StyleFilter& filter, Instance& instance) {
    Eigen::Matrix4d clip_from_object = clip_from_view.leftCols<3>() * view_from_object;
    clip_from_object.col(3) += clip_from_view.col(3);
    Eigen::Map<Eigen::Matrix<float, 4, 4, Eigen::RowMajor>>(&instance.clip_from_object[0].x) =
        clip_from_object.cast<float>();

    // The cofactors are the inverse transpose up to a factor, and survive a singular scale.
    Affine cofactors = Affine::Zero();
    cofactors.col(0) = view_from_object.col(1).cross(view_from_object.col(2));
    cofactors.col(1) = view_from_object.col(2).cross(view_from_object.col(0));
    cofactors.col(2) = view_from_object.col(0).cross(view_from_object.col(1));
    const double determinant = cofactors.col(0).dot(view_from_object.col(0));
    const bool mirrored = determinant < 0;
    const double size = cofactors.leftCols<3>().cwiseAbs().sum();
    const double scale = size > 0 ? (mirrored ? -1 : 1) / size : 0;
    Eigen::Map<Eigen::Matrix<float, 3, 4, Eigen::RowMajor>>(&instance.view_from_normal[0].x) =
        (cofactors * scale).cast<float>();
    if ((leaf.style & style::kTransmissive) != 0)
        instance.view_from_normal[0].w = static_cast<float>(std::cbrt(std::abs(determinant)));
    const std::int32_t bits = (leaf.style & ~filter.cleared) | filter.added;
    instance.ids = {{leaf.mesh, leaf.material, mirrored ? mirrored_style(bits) : bits, 0}};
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
        parallel_ranges(std::min(step, count - first), kGrain,
                        [&](std::size_t begin, std::size_t end) {
                            compose(batch, first + begin, first + end,
                                    progress ? Reader::device : Reader::host);
                        });
    }
    batch.count = assign_slots(batch.first_slots);
    pass(batch.count);
    return batch;
}

/// Leaves each instance's number of clusters in the place of its first slot.
void BatchPlanner::compose(const Batch& batch, std::size_t begin, std::size_t end,
                           Reader reader) const {
    const Eigen::Matrix4d clip_from_view = to_eigen(frame_.clip_from_view);
    Cursor cursor(hierarchy_, frame_.view_from_world);
    Instance staged{};
    for (std::size_t index = begin; index < end; ++index) {
        const Leaf& leaf = cursor.seek(batch.numbers[index]);
        write_instance(clip_from_view, cursor.view_from_object(), leaf, frame_.styles,
                       reader == Reader::device ? staged : batch.instances[index]);
        if (reader == Reader::device) stream(staged, batch.instances[index]);
        batch.first_slots[index] = leaf.cluster_count;
    }
    if (reader == Reader::device) finish_streaming();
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
