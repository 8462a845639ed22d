#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <rastrum/scene.hpp>

#include "scenes/readers/gltf/geometry.hpp"

namespace rastrum::gltf {

/// What an animation can set on a node.
struct NodePose {
    Vec3 translation, scale{1, 1, 1};
    Quaternion rotation;
    std::optional<Matrix4> matrix;  ///< Stands in for the three above.
    std::vector<double> weights;    ///< Of the morph targets.

    Matrix4 parent_from_node() const;
};

struct RigNode {
    std::optional<NodeId> id;  ///< Unset outside the chosen scene.
    int parent = -1;
    NodePose rest;
    bool animated = false;
};

struct Skin {
    std::vector<int> joints;
    std::vector<Matrix4> joint_from_mesh;
};

/// A mesh whose vertices follow a node's morph weights, a skin, or both.
struct Deformer {
    MeshId mesh{};
    int node = 0, skin = -1;
    std::shared_ptr<const Geometry> rest;
};

/// All that is needed to pose a model once its file is closed. Nodes keep the file's numbers.
struct Rig {
    std::vector<RigNode> nodes;
    std::vector<int> parents_first;
    std::vector<Skin> skins;
    std::vector<Deformer> deformers;
    int threads = 0;  ///< As the model was loaded with.

    std::vector<NodePose> rest_pose() const;
    /// Sets the transforms of animated nodes, and the vertices of meshes that deform.
    void apply(std::span<const NodePose> pose, Scene& scene) const;
};

/// The nodes and skins of a file. Refuses cycles.
Rig read_rig(const Document& document);

/// Adds the file's animations to the scene, and marks the nodes that they move.
void add_animations(const Document& document, const std::shared_ptr<Rig>& rig, Scene& scene);

}  // namespace rastrum::gltf
