#include <Eigen/Geometry>

#include <rastrum/eigen.hpp>
#include <rastrum/tuning.hpp>

#include "common/support/parallel.hpp"
#include "scenes/readers/gltf/rig.hpp"

namespace rastrum::gltf {
namespace {

using Affine = Eigen::Matrix<double, 3, 4>;

struct Vertices {
    std::vector<Float3> positions, normals;
};

void displace(std::vector<Float3>& values, const std::vector<Float3>& moves, double weight) {
    if (values.empty() || weight == 0) return;
    for (std::size_t vertex = 0; vertex < moves.size(); ++vertex) {
        for (int axis = 0; axis < 3; ++axis) {
            values[vertex][axis] += static_cast<float>(weight) * moves[vertex][axis];
        }
    }
}

Vertices morphed(const Geometry& rest, std::span<const double> weights) {
    Vertices vertices{rest.mesh.positions, rest.mesh.normals};
    for (std::size_t target = 0; target < std::min(weights.size(), rest.targets.size()); ++target) {
        displace(vertices.positions, rest.targets[target].positions, weights[target]);
        displace(vertices.normals, rest.targets[target].normals, weights[target]);
    }
    return vertices;
}

/// Weights are made to sum to 1, since quantised ones seldom do.
Affine blended(const Geometry& rest, std::size_t vertex, std::span<const Affine> joints) {
    Affine sum = Affine::Zero();
    double total = 0;
    for (const Influences& set : rest.influences) {
        for (int slot = 0; slot < 4; ++slot) {
            const double weight = set.weights[vertex][slot];
            if (weight == 0) continue;
            sum += weight * joints[set.joints[vertex][slot]];
            total += weight;
        }
    }
    return total == 0 ? Affine(Affine::Identity()) : Affine(sum / total);
}

/// The inverse transpose, up to a positive factor. It exists for a singular matrix too.
Eigen::Matrix3d normal_matrix(const Eigen::Matrix3d& linear) {
    Eigen::Matrix3d cofactors;
    for (int axis = 0; axis < 3; ++axis) {
        cofactors.col(axis) = linear.col((axis + 1) % 3).cross(linear.col((axis + 2) % 3));
    }
    return linear.col(0).dot(cofactors.col(0)) < 0 ? Eigen::Matrix3d(-cofactors) : cofactors;
}

void skin_vertices(Vertices& vertices, const Geometry& rest, std::span<const Affine> joints) {
    constexpr std::size_t kGrain = 512;
    parallel_each(vertices.positions.size(), kGrain, [&](std::size_t vertex) {
        const Affine matrix = blended(rest, vertex, joints);
        Eigen::Map<Eigen::Vector3f> position(vertices.positions[vertex].data());
        const Eigen::Vector3d moved = matrix * position.cast<double>().homogeneous();
        position = moved.cast<float>();
        if (vertices.normals.empty()) return;
        Eigen::Map<Eigen::Vector3f> normal(vertices.normals[vertex].data());
        const Eigen::Vector3d turned = normal_matrix(matrix.leftCols<3>()) * normal.cast<double>();
        normal = turned.normalized().cast<float>();
    });
}

/// For each skin, the matrices that take its mesh into the model's space.
std::vector<std::vector<Affine>> joint_matrices(const Rig& rig, std::span<const NodePose> pose) {
    if (rig.skins.empty()) return {};
    std::vector<Matrix4> model_from_node(rig.nodes.size());
    for (const int node : rig.parents_first) {
        const int parent = rig.nodes[node].parent;
        const Matrix4 local = pose[node].parent_from_node();
        model_from_node[node] = parent < 0 ? local : model_from_node[parent] * local;
    }
    std::vector<std::vector<Affine>> skins;
    for (const Skin& skin : rig.skins) {
        std::vector<Affine>& joints = skins.emplace_back();
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            const Matrix4 matrix =
                model_from_node[skin.joints[joint]] * skin.joint_from_mesh[joint];
            joints.emplace_back(to_eigen(matrix).topRows<3>());
        }
    }
    return skins;
}

}  // namespace

void Rig::apply(std::span<const NodePose> pose, Scene& scene) const {
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const RigNode& node = nodes[index];
        if (node.animated && node.id) scene.set_transform(*node.id, pose[index].parent_from_node());
    }
    const auto joints = joint_matrices(*this, pose);
    tbb::task_arena arena(thread_count(threads));
    for (const Deformer& deformer : deformers) {
        Vertices vertices = morphed(*deformer.rest, pose[deformer.node].weights);
        if (deformer.skin >= 0)
            arena.execute([&] { skin_vertices(vertices, *deformer.rest, joints[deformer.skin]); });
        scene.set_vertices(deformer.mesh, std::move(vertices.positions),
                           std::move(vertices.normals));
    }
}

}  // namespace rastrum::gltf
