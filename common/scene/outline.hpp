#pragma once

#include <cmath>
#include <vector>

#include "common/math/affine.hpp"
#include "common/math/narrow.hpp"
#include "common/scene/traversal.hpp"

namespace rastrum {

/// Points whose hull holds the scene, found at a cost near the size of the unexpanded DAG.
class Outline {
public:
    Outline(const Scene& scene, const Matrix4& view_from_world)
        : scene_(scene), view_from_world_(view_from_world), work_(scene.nodes().size()) {
        // Work is counted in vertices; composing a node's matrix costs about as much as 16.
        constexpr double kNodeWork = 16, kCheapWork = 8e6, kExpandedShare = 1.0 / 256;
        const std::vector<NodeId> order = children_first(scene);
        double stored = kNodeWork * static_cast<double>(order.size());
        for (std::uint32_t mesh = 0; mesh < scene.mesh_count(); ++mesh) {
            stored += vertex_count(MeshId{mesh});
        }
        for (const NodeId id : order) {
            double& work = work_[index_of(id)] = kNodeWork;
            for (const Drawable& drawn : scene.node(id).drawables) work += vertex_count(drawn.mesh);
            for (const NodeId child : scene.node(id).children) work += work_[index_of(child)];
        }
        const double total = work_[index_of(Scene::root())];
        if (total <= kCheapWork + 4 * stored) return;
        boxed_up_to_ = total * kExpandedShare;
        boxes_ = subtree_bounds(scene, order);
    }

    /// Visits each point in view orientation.
    void for_each_point(const auto& visit) const {
        for_each_point(visit, [](Vec3) { return true; });
    }

    /// The same, less the meshes whose box has no corner that `matters`. The points that do not
    /// matter must form a convex set.
    void for_each_point(const auto& visit, const auto& matters) const {
        const auto enter = [&](NodeId id) { return id == Scene::root() || !is_boxed(id); };
        walk_paths(scene_, enter, [&](NodeId id, const Matrix4& world_from_node) {
            const Matrix4 view_from_node = view_from_world_ * world_from_node;
            for (const Drawable& drawn : scene_.node(id).drawables) {
                if (boxes_.empty()) {
                    if (may_matter(drawn.mesh, view_from_node, matters))
                        visit_vertices(scene_.mesh(drawn.mesh), view_from_node, visit);
                } else {
                    visit_corners(scene_.bounds(drawn.mesh), view_from_node, visit);
                }
            }
            for (const NodeId child : scene_.node(id).children) {
                if (is_boxed(child)) visit_corners(boxes_[index_of(child)], view_from_node, visit);
            }
        });
    }

private:
    bool may_matter(MeshId id, const Matrix4& matrix, const auto& matters) const {
        constexpr double kWorthTesting = 16;
        if (vertex_count(id) < kWorthTesting) return true;
        for (int corner = 0; corner < 8; ++corner) {
            if (matters(inline_transform_point(matrix, scene_.bounds(id).corner(corner))))
                return true;
        }
        return false;
    }

    static void visit_vertices(const Mesh& mesh, const Matrix4& m, const auto& visit) {
        for (const Float3& p : mesh.positions) {
            const Vec3 point = inline_transform_point(m, widened(p));
            if (std::isfinite(point.x + point.y + point.z)) visit(point);
        }
    }

    static void visit_corners(const Box& box, const Matrix4& matrix, const auto& visit) {
        if (box.empty()) return;
        for (int corner = 0; corner < 8; ++corner)
            visit(inline_transform_point(matrix, box.corner(corner)));
    }

    double vertex_count(MeshId id) const {
        return static_cast<double>(scene_.mesh(id).positions.size());
    }
    bool is_boxed(NodeId id) const { return work_[index_of(id)] <= boxed_up_to_; }

    const Scene& scene_;
    Matrix4 view_from_world_;
    std::vector<double> work_;
    double boxed_up_to_ = 0;
    std::vector<Box> boxes_;
};

}  // namespace rastrum
