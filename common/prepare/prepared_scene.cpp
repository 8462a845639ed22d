#include "common/prepare/prepared_scene.hpp"

#include <utility>

#include <tbb/parallel_invoke.h>

#include <rastrum/scene_queries.hpp>

namespace rastrum {

void PreparedScene::update(const Scene& scene, const RenderOptions& options) {
    const Treatment treatment{
        options.shading,
        scene.lights().empty() || !std::holds_alternative<Studio>(options.look.environment)};
    const Revisions& now = scene.revisions();
    if (now == revisions_ && treatment == treatment_) return;
    // Should a step throw, the next call starts afresh.
    const Revisions before = std::exchange(revisions_, {});
    const bool new_meshes = now.meshes != before.meshes;
    const bool new_structure = now.structure != before.structure;
    const bool new_materials =
        new_structure || now.materials != before.materials || treatment != treatment_;

    if (new_structure) order_ = children_first(scene);
    const auto update_geometry = [&] {
        if (new_meshes) {
            geometry_ = {};
            geometry_ = PreparedGeometry(scene);
            ++builds_.geometry;
        } else if (now.vertices != before.vertices) {
            geometry_.refit(scene);
            ++builds_.vertices;
        }
    };
    // Kept only if both succeed: an error in one cuts short the other's loops.
    PreparedMaterials materials;
    const auto update_materials = [&] {
        materials = prepare_materials(scene, order_, treatment, materials_);
    };
    if (new_materials) {
        tbb::parallel_invoke(update_geometry, update_materials);
        materials_ = std::move(materials);
        ++builds_.materials;
    } else {
        update_geometry();
    }
    if (new_meshes || new_materials) {
        hierarchy_.link(scene, order_, geometry_, materials_);
        ++builds_.links;
    }
    ++builds_.placements;
    hierarchy_.place(scene);
    revisions_ = now;
    treatment_ = treatment;
}

SceneData PreparedScene::data() const {
    return {geometry_.clusters.data(),      geometry_.cluster_bounds.data(),
            geometry_.cluster_sizes.data(), geometry_.vertices.data(),
            geometry_.extras.data(),        geometry_.meshes.data(),
            materials_.records.data(),      materials_.textures.data()};
}

}  // namespace rastrum
