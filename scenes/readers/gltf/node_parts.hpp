#pragma once

#include <vector>

#include "scenes/readers/gltf/document.hpp"

/// What a node can carry besides a mesh.
namespace rastrum::gltf {

/// Adds the camera and the KHR_lights_punctual light of `source`, if it has them.
void add_camera_and_light(const Document& document, const tinygltf::Node& source, NodeId node,
                          Scene& scene);

/// The accessor whose count is that of the copies that EXT_mesh_gpu_instancing asks for.
std::optional<int> instance_accessor(const tinygltf::Node& source);

/// Those copies, in the node's space. Empty without it.
std::vector<Matrix4> instance_transforms(const Document& document, const tinygltf::Node& source);

}  // namespace rastrum::gltf
