#include "common/prepare/selection.hpp"

#include "common/stages/bounds-inl.hpp"

namespace rastrum {
namespace {

/// A test takes about as long as composing eight instances, and is serial.
constexpr std::uint32_t kLeastWorthTesting = 256;

enum class Overlap : std::uint8_t { none, part, whole };

Overlap overlap_of(const View& view, const ProjectiveRows& clip_from_parent, const Box& box,
                   const PixelRect<std::int32_t>& window) {
    // The box is moved to the origin in double, so that a distant one keeps its precision.
    const auto clip = narrowed(product(clip_from_parent, top_rows<3>(translation(box.center()))));
    const ObjectBox<float> centered{{0, 0, 0}, xyz(narrow_bounds(box).reach)};
    const PixelRect<std::int32_t> pixels =
        project_bounds<float>(view, {clip[0], clip[1], clip[2], clip[3]}, centered, window).pixels;
    if (is_empty(pixels)) return Overlap::none;
    const bool inside = pixels.x0 > window.x0 && pixels.y0 > window.y0 && pixels.x1 < window.x1 &&
                        pixels.y1 < window.y1;
    return inside ? Overlap::whole : Overlap::part;
}

}  // namespace

void append(Selection& selection, InstanceRange range) {
    if (range.count == 0) return;
    if (!selection.empty() && selection.back().first + selection.back().count == range.first) {
        selection.back().count += range.count;
    } else {
        selection.push_back(range);
    }
}

std::uint64_t count_of(const Selection& selection) {
    std::uint64_t count = 0;
    for (const InstanceRange& range : selection) count += range.count;
    return count;
}

Selection select_all(const PreparedHierarchy& hierarchy) {
    Selection selection;
    append(selection, {0, hierarchy.instance_count()});
    return selection;
}

Selection select_visible(const PreparedHierarchy& hierarchy, const FrameView& frame,
                         const PixelRect<std::int32_t>& window) {
    struct Step {
        ProjectiveRows clip_from_node;
        std::span<const Link> remaining;
        std::uint32_t first_instance;
    };
    Selection selection;
    std::vector<Step> path;
    const auto enter = [&](std::uint32_t node, std::uint32_t first,
                           const ProjectiveRows& clip_from_parent) {
        const Branch& branch = hierarchy.branches[node];
        const Overlap overlap =
            branch.instance_count < kLeastWorthTesting
                ? Overlap::whole
                : overlap_of(frame.view, clip_from_parent, hierarchy.bounds[node], window);
        if (overlap == Overlap::none) return;
        if (overlap == Overlap::whole || branch.largest_child < kLeastWorthTesting) {
            append(selection, {first, branch.instance_count});
            return;
        }
        append(selection, {first, branch.leaf_count});
        path.push_back({product(clip_from_parent, hierarchy.parent_from_node[node]),
                        hierarchy.links_of(branch), first});
    };

    enter(0, 0, top_rows<4>(frame.clip_from_view * frame.view_from_world));
    while (!path.empty()) {
        Step& step = path.back();
        if (step.remaining.empty()) {
            path.pop_back();
            continue;
        }
        const Link link = step.remaining.front();
        step.remaining = step.remaining.subspan(1);
        enter(link.node, step.first_instance + link.first_instance, step.clip_from_node);
    }
    return selection;
}

}  // namespace rastrum
