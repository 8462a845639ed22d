#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <rastrum/scene.hpp>

/// Questions about a whole scene. None recurses, so a hierarchy may be of any depth.
namespace rastrum {

/// What is drawn, with shared parts counted each time. A count stops at the largest uint64.
struct DrawnCounts {
    std::uint64_t instances = 0, triangles = 0, lines = 0, points = 0;
};

struct NamedCamera {
    std::string name;
    Camera camera;
};

/// The nodes under `top`, each once and after all of its children.
std::vector<NodeId> children_first(const Scene& scene, NodeId top = Scene::root());

DrawnCounts count_drawn(const Scene& scene, NodeId top = Scene::root());

/// A box in world space around everything that is drawn. Rotated parts make it loose.
Box world_bounds(const Scene& scene);

/// The cameras that hang from the root, each placed by the first path to its node.
std::vector<NamedCamera> placed_cameras(const Scene& scene);

using NodeVisitor = std::function<void(NodeId, const Matrix4& world_from_node)>;

/// Visits every path from the root in drawing order. The cost is that of the expanded hierarchy.
void for_each_path(const Scene& scene, const NodeVisitor& visit);

}  // namespace rastrum
