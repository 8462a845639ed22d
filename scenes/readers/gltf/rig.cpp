#include "scenes/readers/gltf/rig.hpp"

#include "scenes/readers/gltf/accessor.hpp"

namespace rastrum::gltf {
namespace {

bool has(const std::vector<double>& values, std::size_t size, const char* name) {
    if (!values.empty() && values.size() != size) {
        throw InputError(fmt::format("{} has {} numbers, not {}", name, values.size(), size));
    }
    return !values.empty();
}

/// The bottom row is fixed by the specification; exporters leave rounding noise in it.
Matrix4 affine_matrix(const auto* column_major) {
    Matrix4 matrix;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) matrix(row, column) = column_major[column * 4 + row];
    }
    return matrix;
}

NodePose rest_pose_of(const tinygltf::Node& node, const tinygltf::Model& model) {
    NodePose pose;
    if (has(node.matrix, 16, "matrix")) pose.matrix = affine_matrix(node.matrix.data());
    if (const auto& t = node.translation; has(t, 3, "translation")) {
        pose.translation = {t[0], t[1], t[2]};
    }
    if (const auto& r = node.rotation; has(r, 4, "rotation")) {
        pose.rotation = {r[0], r[1], r[2], r[3]};
    }
    if (const auto& s = node.scale; has(s, 3, "scale")) pose.scale = {s[0], s[1], s[2]};
    const bool mesh_decides = node.weights.empty() && node.mesh != -1;
    pose.weights = mesh_decides ? at(model.meshes, node.mesh, "meshes").weights : node.weights;
    return pose;
}

/// `left` has unplaced parents. Following them from such a node must come round.
int node_on_cycle(const tinygltf::Model& model, const std::vector<int>& left) {
    std::vector<int> parent(left.size(), -1);
    for (std::size_t index = 0; index < left.size(); ++index) {
        if (left[index] == 0) continue;
        for (const int child : model.nodes[index].children) parent[child] = static_cast<int>(index);
    }
    auto node = static_cast<int>(std::ranges::max_element(left) - left.begin());
    for (std::size_t step = 0; step < left.size(); ++step) node = parent[node];
    return node;
}

std::vector<int> sort_parents_first(const tinygltf::Model& model) {
    std::vector<int> parents_left(model.nodes.size()), order;
    for (const tinygltf::Node& node : model.nodes) {
        for (const int child : node.children) ++parents_left[child];
    }
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        if (parents_left[index] == 0) order.push_back(static_cast<int>(index));
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (const int child : model.nodes[order[next]].children) {
            if (--parents_left[child] == 0) order.push_back(child);
        }
    }
    if (order.size() != model.nodes.size()) {
        throw InputError(fmt::format("nodes[{}] is its own ancestor: the nodes form a cycle",
                                     node_on_cycle(model, parents_left)));
    }
    return order;
}

Skin read_skin(const Document& document, const tinygltf::Skin& source) {
    for (const int joint : source.joints) at(document.model.nodes, joint, "nodes");
    Skin skin{source.joints, std::vector<Matrix4>(source.joints.size())};
    if (source.inverseBindMatrices == -1) return skin;
    const auto matrices = open_accessor(document, source.inverseBindMatrices)
                              .vectors<16>(all_rows(skin.joints.size()));
    for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
        skin.joint_from_mesh[joint] = affine_matrix(matrices[joint].data());
    }
    return skin;
}

}  // namespace

Matrix4 NodePose::parent_from_node() const {
    if (matrix) return *matrix;
    return rastrum::translation(translation) * rastrum::rotation(rotation) * scaling(scale);
}

std::vector<NodePose> Rig::rest_pose() const {
    std::vector<NodePose> pose;
    pose.reserve(nodes.size());
    for (const RigNode& node : nodes) pose.push_back(node.rest);
    return pose;
}

Rig read_rig(const Document& document) {
    const tinygltf::Model& model = document.model;
    Rig rig;
    rig.nodes.resize(model.nodes.size());
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        within("nodes", index, [&] {
            rig.nodes[index].rest = rest_pose_of(model.nodes[index], model);
            for (const int child : model.nodes[index].children) {
                at(rig.nodes, child, "nodes").parent = static_cast<int>(index);
            }
        });
    }
    rig.parents_first = sort_parents_first(model);
    for (const tinygltf::Skin& skin : model.skins) {
        rig.skins.push_back(
            within("skins", rig.skins.size(), [&] { return read_skin(document, skin); }));
    }
    return rig;
}

}  // namespace rastrum::gltf
