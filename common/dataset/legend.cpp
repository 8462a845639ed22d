#include <unordered_map>

#include <fmt/core.h>

#include <rastrum/error.hpp>
#include <rastrum/legend.hpp>
#include <rastrum/save.hpp>

#include "common/dataset/json_text.hpp"
#include "common/scene/traversal.hpp"

namespace rastrum {
namespace {

constexpr std::size_t kMostBytes = std::size_t{512} << 20;

void check_room(std::size_t bytes, std::uint64_t instances) {
    if (bytes <= kMostBytes) return;
    throw InputError(fmt::format("a legend of the scene's {} instances would take over {} MiB",
                                 instances, kMostBytes >> 20));
}

struct Step {
    const Node* node;
    std::size_t path_length;
    std::size_t next_child = 0;
    std::unordered_map<std::string, std::size_t> uses;  ///< Of its children's labels.

    std::string label_for(const Node& child, NodeId id) {
        const std::string label =
            child.name.empty() ? fmt::format("#{}", index_of(id)) : child.name;
        const std::size_t earlier = uses[label]++;
        return earlier == 0 ? "/" + label : fmt::format("/{}[{}]", label, earlier);
    }
};

}  // namespace

std::vector<LegendEntry> id_legend(const Scene& scene) {
    const std::vector<DrawnCounts> counts = subtree_counts(scene, children_first(scene));
    const std::uint64_t instances = counts[index_of(Scene::root())].instances;
    std::size_t bytes = std::min<std::uint64_t>(instances, kMostBytes) * sizeof(LegendEntry);
    check_room(bytes, instances);

    std::vector<LegendEntry> legend;
    legend.reserve(instances);
    std::vector<Step> steps;
    std::string path;
    const auto enter = [&](NodeId id) {
        steps.push_back({&scene.node(id), path.size()});
        for (const auto& [mesh, material] : scene.node(id).drawables) {
            const LegendEntry& entry = legend.emplace_back(
                LegendEntry{path.empty() ? "/" : path, id, scene.mesh(mesh).name,
                            scene.material(material).name});
            check_room(bytes += path.size() + entry.mesh.size() + entry.material.size(), instances);
        }
    };
    enter(Scene::root());
    while (!steps.empty()) {
        Step& step = steps.back();
        if (step.next_child == step.node->children.size()) {
            steps.pop_back();
            continue;
        }
        const NodeId child = step.node->children[step.next_child++];
        if (counts[index_of(child)].instances == 0) continue;
        path.resize(step.path_length);
        path += step.label_for(scene.node(child), child);
        enter(child);
    }
    return legend;
}

void save_legend(std::span<const LegendEntry> legend, const std::filesystem::path& path) {
    std::string text = "{";
    std::size_t id = 0;
    for (const LegendEntry& entry : legend) {
        if (++id > 1) text += ',';
        text += fmt::format("\n  \"{}\": {}", id,
                            json_text({{"path", entry.path},
                                       {"node", index_of(entry.node)},
                                       {"mesh", entry.mesh},
                                       {"material", entry.material}}));
    }
    save_bytes(text += "\n}\n", path);
}

}  // namespace rastrum
