#include "common/prepare/hierarchy.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/scene/traversal.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

/// Vertices are transformed in float, so one may land 2^-22 of its mesh's largest coordinate from
/// where the bounds, in double, expect it. The rest allows for uneven scales.
constexpr double kBoundsSlack = 0x1p-14;

std::int32_t style_of(const Mesh& mesh) {
    return (mesh.topology == Topology::lines ? style::kLines : 0) |
           (mesh.topology == Topology::points ? style::kPoints : 0) |
           (mesh.colors.empty() ? 0 : style::kColored);
}

float stroke_of(std::int32_t instance_style, const MaterialRecord& material) {
    if ((instance_style & style::kStroked) == 0) return 0;
    return (instance_style & style::kPoints) != 0 ? material.point_size : material.line_width;
}

/// No node has this revision.
constexpr std::uint64_t kUnplaced = UINT64_MAX;

std::vector<bool> paths_to_lights(const Scene& scene, std::span<const NodeId> order) {
    if (scene.lights().empty()) return {};
    std::vector<bool> leads_to_light(scene.nodes().size());
    for (const auto& [node, light] : scene.lights()) leads_to_light[index_of(node)] = true;
    for (const NodeId id : order) {
        for (const NodeId child : scene.node(id).children) {
            if (leads_to_light[index_of(child)]) leads_to_light[index_of(id)] = true;
        }
    }
    return leads_to_light;
}

std::vector<PlacedLight> place_lights(const Scene& scene, const std::vector<bool>& leads_to_light) {
    if (scene.lights().empty()) return {};
    std::multimap<NodeId, Light> lights_at;
    for (const auto& [node, light] : scene.lights()) lights_at.emplace(node, light);
    std::vector<PlacedLight> placed;
    walk_paths(
        scene, [&](NodeId id) -> bool { return leads_to_light[index_of(id)]; },
        [&](NodeId id, const Matrix4& world_from_node) {
            for (auto [at, end] = lights_at.equal_range(id); at != end; ++at) {
                placed.push_back({at->second, world_from_node});
            }
            if (placed.size() > kMaxLights) {
                throw InputError(fmt::format("the scene has more than {} lights", kMaxLights));
            }
        });
    return placed;
}

}  // namespace

void PreparedHierarchy::link(const Scene& scene, std::span<const NodeId> order,
                             const PreparedGeometry& geometry, const PreparedMaterials& materials) {
    const std::size_t nodes = scene.nodes().size();
    parent_from_node.resize(nodes);
    transform_revisions.assign(nodes, kUnplaced);
    branches.assign(nodes, {});
    bounds.assign(nodes, {});
    leaves.clear();
    links.clear();
    styles = 0;
    widest_stroke = 0;

    std::vector<std::uint64_t> clusters_under(nodes);
    for (const NodeId id : order) {
        clusters_under[index_of(id)] = add_leaves(scene, id, geometry, materials);
        clusters_under[index_of(id)] = add_links(scene, id, clusters_under);
    }
    cluster_count = clusters_under.front();
    sort_into_levels(order);
    leads_to_light_ = paths_to_lights(scene, order);
}

std::uint64_t PreparedHierarchy::add_leaves(const Scene& scene, NodeId id,
                                            const PreparedGeometry& geometry,
                                            const PreparedMaterials& materials) {
    const std::vector<Drawable>& drawables = scene.node(id).drawables;
    Branch& branch = branches[index_of(id)];
    branch.first_leaf = static_cast<std::uint32_t>(leaves.size());
    branch.leaf_count = static_cast<std::uint32_t>(drawables.size());
    std::uint64_t clusters = 0;
    for (const auto& [mesh, material] : drawables) {
        const std::int32_t bits = style_of(scene.mesh(mesh)) | materials.styles[index_of(material)];
        leaves.push_back({static_cast<std::int32_t>(mesh), static_cast<std::int32_t>(material),
                          bits, geometry.meshes[index_of(mesh)].cluster_count, clusters});
        clusters += leaves.back().cluster_count;
        styles |= bits;
        widest_stroke =
            std::max(widest_stroke, stroke_of(bits, materials.records[index_of(material)]));
    }
    return clusters;
}

std::uint64_t PreparedHierarchy::add_links(const Scene& scene, NodeId id,
                                           std::span<const std::uint64_t> clusters_under) {
    const Node& node = scene.node(id);
    Branch& branch = branches[index_of(id)];
    branch.first_link = static_cast<std::uint32_t>(links.size());
    std::uint64_t instances = branch.leaf_count, clusters = clusters_under[index_of(id)];
    for (const NodeId child : node.children) {
        const std::uint32_t under_child = branches[index_of(child)].instance_count;
        if (under_child == 0) continue;
        links.push_back(
            {static_cast<std::uint32_t>(child), static_cast<std::uint32_t>(instances), clusters});
        branch.largest_child = std::max(branch.largest_child, under_child);
        instances += under_child;
        clusters += clusters_under[index_of(child)];
    }
    if (instances > kMaxInstances) {
        throw InputError(
            fmt::format("node '{}' draws more than {} instances", node.name, kMaxInstances));
    }
    branch.link_count = static_cast<std::uint32_t>(links.size()) - branch.first_link;
    branch.instance_count = static_cast<std::uint32_t>(instances);
    return clusters;
}

/// A counting sort on each node's height.
void PreparedHierarchy::sort_into_levels(std::span<const NodeId> order) {
    const auto draws = [&](NodeId id) { return branches[index_of(id)].instance_count > 0; };
    std::vector<std::uint32_t> heights(branches.size());
    level_ends_.clear();
    std::size_t count = 0;
    for (const NodeId id : order) {
        if (!draws(id)) continue;
        std::uint32_t& height = heights[index_of(id)];
        for (const Link& link : links_of(branches[index_of(id)]))
            height = std::max(height, heights[link.node] + 1);
        if (height == level_ends_.size()) level_ends_.push_back(0);
        ++level_ends_[height];
        ++count;
    }
    std::exclusive_scan(level_ends_.begin(), level_ends_.end(), level_ends_.begin(), 0U);
    by_level_.resize(count);
    for (const NodeId id : order) {
        if (draws(id)) by_level_[level_ends_[heights[index_of(id)]]++] = id;
    }
}

void PreparedHierarchy::place(const Scene& scene) {
    const std::span<const std::uint64_t> revisions = scene.transform_revisions();
    const bool reshaped =
        std::exchange(vertex_revision_, scene.revisions().vertices) != scene.revisions().vertices;
    std::vector<std::uint8_t> changed(branches.size(), reshaped ? 1 : 0);
    const auto place_node = [&](NodeId id) {
        const std::size_t node = index_of(id);
        if (transform_revisions[node] != revisions[node]) {
            transform_revisions[node] = revisions[node];
            parent_from_node[node] = top_rows<3>(scene.node(id).parent_from_node);
        } else if (changed[node] == 0 &&
                   std::ranges::none_of(links_of(branches[node]), [&](const Link& link) {
                       return changed[link.node] != 0;
                   })) {
            return;
        }
        changed[node] = 1;
        bounds[node] = bounds_under(scene, id, bounds, kBoundsSlack);
    };

    constexpr std::size_t kGrain = 4096;
    std::uint32_t begin = 0;
    for (const std::uint32_t end : level_ends_) {
        parallel_each(end - begin, kGrain,
                      [&](std::size_t index) { place_node(by_level_[begin + index]); });
        begin = end;
    }
    lights = place_lights(scene, leads_to_light_);
}

}  // namespace rastrum
