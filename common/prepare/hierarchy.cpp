#include "common/prepare/hierarchy.hpp"

#include <algorithm>
#include <map>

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

std::vector<PlacedLight> place_lights(const Scene& scene, std::span<const NodeId> order) {
    if (scene.lights().empty()) return {};
    std::multimap<NodeId, Light> lights_at;
    std::vector<bool> leads_to_light(scene.nodes().size());
    for (const auto& [node, light] : scene.lights()) {
        lights_at.emplace(node, light);
        leads_to_light[index_of(node)] = true;
    }
    for (const NodeId id : order) {
        for (const NodeId child : scene.node(id).children) {
            if (leads_to_light[index_of(child)]) leads_to_light[index_of(id)] = true;
        }
    }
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

void PreparedHierarchy::link(const Scene& scene, const PreparedGeometry& geometry,
                             const PreparedMaterials& materials) {
    branches.assign(scene.nodes().size(), {});
    leaves.clear();
    links.clear();
    styles = 0;
    widest_stroke = 0;
    std::vector<std::uint64_t> clusters_under(branches.size());

    for (const NodeId id : order) {
        const Node& node = scene.node(id);
        Branch& branch = branches[index_of(id)];
        branch.first_leaf = static_cast<std::uint32_t>(leaves.size());
        branch.leaf_count = static_cast<std::uint32_t>(node.drawables.size());
        for (const auto& [mesh, material] : node.drawables) {
            const std::int32_t bits =
                style_of(scene.mesh(mesh)) | materials.styles[index_of(material)];
            leaves.push_back({static_cast<std::int32_t>(mesh), static_cast<std::int32_t>(material),
                              bits, geometry.meshes[index_of(mesh)].cluster_count});
            clusters_under[index_of(id)] += leaves.back().cluster_count;
            styles |= bits;

            widest_stroke =
                std::max(widest_stroke, stroke_of(bits, materials.records[index_of(material)]));
        }

        branch.first_link = static_cast<std::uint32_t>(links.size());
        std::uint64_t count = branch.leaf_count;
        for (const NodeId child : node.children) {
            const std::uint32_t under_child = branches[index_of(child)].instance_count;
            if (under_child == 0) continue;
            links.push_back({static_cast<std::uint32_t>(child), static_cast<std::uint32_t>(count)});
            branch.largest_child = std::max(branch.largest_child, under_child);
            count += under_child;
            clusters_under[index_of(id)] += clusters_under[index_of(child)];
        }
        if (count > kMaxInstances) {
            throw InputError(
                fmt::format("node '{}' draws more than {} instances", node.name, kMaxInstances));
        }
        branch.link_count = static_cast<std::uint32_t>(links.size()) - branch.first_link;
        branch.instance_count = static_cast<std::uint32_t>(count);
    }
    cluster_count = clusters_under.front();
}

void PreparedHierarchy::place(const Scene& scene) {
    constexpr std::size_t kGrain = 4096;
    parallel_each(order.size(), kGrain, [&](std::size_t index) {
        const NodeId id = order[index];
        branches[index_of(id)].parent_from_node = top_rows<3>(scene.node(id).parent_from_node);
    });
    bounds = subtree_bounds(scene, order, kBoundsSlack);
    lights = place_lights(scene, order);
}

}  // namespace rastrum
