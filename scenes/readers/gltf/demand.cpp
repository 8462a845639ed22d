#include "scenes/readers/gltf/demand.hpp"

#include <algorithm>

#include "common/support/refusals.hpp"
#include "scenes/readers/gltf/node_parts.hpp"

namespace rastrum::gltf {
namespace {

/// 0 where the accessor is sure to be refused when it is read, with a better message.
double count_of(const Document& document, int index) {
    const auto& accessors = document.model.accessors;
    if (index < 0 || std::cmp_greater_equal(index, accessors.size())) return 0;
    const tinygltf::Accessor& accessor = accessors[index];
    const bool overruns =
        accessor.bufferView >= 0 && accessor.count > document.views[accessor.bufferView].size();
    return overruns ? 0 : static_cast<double>(accessor.count);
}

struct Demand {
    double meshes = 0, primitives = 0, bytes = 0;

    void add(const Demand& more) {
        meshes += more.meshes;
        primitives += more.primitives;
        bytes += more.bytes;
    }
};

struct MeshDemand {
    Demand read;     ///< Once for the file.
    Demand morphed;  ///< Again for each node.
    Demand skinned;  ///< Again for each node that has a skin.
    bool is_drawn = false;
};

void add_primitive(const Document& document, const tinygltf::Primitive& primitive,
                   MeshDemand& demand) {
    const auto position = primitive.attributes.find("POSITION");
    const double stored =
        position == primitive.attributes.end() ? 0 : count_of(document, position->second);
    const double corners = primitive.indices == -1 ? stored : count_of(document, primitive.indices);
    const double vertices = std::min(stored, corners);
    const double step = primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3
                        : primitive.mode == TINYGLTF_MODE_LINE    ? 2
                                                                  : 1;
    const Demand copy{1, corners / step,
                      corners * sizeof(std::uint32_t) + vertices * sizeof(Float3)};
    demand.read.add(copy);
    for (const auto& target : primitive.targets)
        demand.read.bytes += target.contains("POSITION") ? vertices * sizeof(Float3) : 0;
    if (!primitive.targets.empty()) {
        demand.morphed.add(copy);
    } else if (primitive.attributes.contains("JOINTS_0")) {
        demand.skinned.add(copy);
    }
}

double animation_bytes(const Document& document) {
    double numbers = 0;
    for (const tinygltf::Animation& animation : document.model.animations) {
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            if (channel.sampler < 0 || channel.sampler >= std::ssize(animation.samplers)) continue;
            const tinygltf::AnimationSampler& sampler = animation.samplers[channel.sampler];
            const double width = channel.target_path == "weights" ? 1 : 3;
            numbers +=
                count_of(document, sampler.input) + width * count_of(document, sampler.output);
        }
    }
    return numbers * sizeof(float);
}

}  // namespace

void check_demand(const Document& document, const Rig& rig) {
    const tinygltf::Model& model = document.model;
    std::vector<MeshDemand> meshes(model.meshes.size());
    Demand total{.bytes = animation_bytes(document)};
    double nodes = 0;
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const tinygltf::Node& node = model.nodes[index];
        if (!rig.nodes[index].id || node.mesh < 0 || node.mesh >= std::ssize(meshes)) continue;
        MeshDemand& mesh = meshes[node.mesh];
        if (!std::exchange(mesh.is_drawn, true)) {
            for (const tinygltf::Primitive& primitive : model.meshes[node.mesh].primitives)
                add_primitive(document, primitive, mesh);
            total.add(mesh.read);
        }
        total.add(mesh.morphed);
        if (node.skin != -1) total.add(mesh.skinned);
        const double holders = count_of(document, instance_accessor(node).value_or(-1));
        nodes += 1 + holders;
        total.bytes +=
            holders * sizeof(Node) + std::max(holders, 1.0) * mesh.read.meshes * sizeof(Drawable);
    }
    require_at_most(nodes, kMaxNodes, "nodes");
    require_at_most(total.meshes, kMaxMeshes, "meshes");
    require_at_most(total.primitives, kMaxPrimitives, "triangles, lines and points");
    require_memory(total.bytes, "the meshes, nodes and animations");
}

}  // namespace rastrum::gltf
