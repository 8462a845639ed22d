#include <rastrum/choice.hpp>

#include "scenes/readers/formats.hpp"
#include "scenes/readers/gltf/accessor.hpp"
#include "scenes/readers/gltf/demand.hpp"
#include "scenes/readers/gltf/materials.hpp"
#include "scenes/readers/gltf/node_parts.hpp"
#include "scenes/readers/gltf/rig.hpp"
#include "scenes/readers/parallel.hpp"

namespace rastrum {
namespace gltf {
namespace {

/// A primitive that the chosen scene draws.
struct Part {
    int mesh = 0, primitive = 0;
    const BoundMaterial* material = nullptr;
    std::shared_ptr<Geometry> geometry;
    /// The one mesh that all nodes share, as long as they do not deform it.
    std::optional<MeshId> shared;
};

/// A file without scenes is a library of parts: show every node that has no parent.
std::vector<int> root_nodes(const tinygltf::Model& model, const Rig& rig,
                            const LoadOptions& options) {
    std::vector<int> roots;
    if (options.scene) {
        roots = model.scenes[choose_named(model.scenes, *options.scene, "scene")].nodes;
    } else if (!model.scenes.empty()) {
        roots = at(model.scenes, std::max(model.defaultScene, 0), "scenes").nodes;
    } else {
        std::ranges::copy_if(rig.parents_first, std::back_inserter(roots),
                             [&](int node) { return rig.nodes[node].parent == -1; });
    }
    return roots;
}

void check_joints(const Geometry& geometry, const Skin& skin) {
    for (const Influences& set : geometry.influences) {
        for (std::size_t vertex = 0; vertex < set.joints.size(); ++vertex) {
            for (int slot = 0; slot < 4; ++slot) {
                if (set.weights[vertex][slot] == 0) continue;
                at(skin.joints, set.joints[vertex][slot], "its skin's joints");
            }
        }
    }
}

class Reader {
public:
    explicit Reader(Import& import)
        : import_(import),
          scene_(import.scene()),
          document_(parse_document(import)),
          model_(document_.model),
          materials_(document_, import),
          rig_(std::make_shared<Rig>(read_rig(document_))),
          parts_(model_.meshes.size()) {}

    void read() {
        rig_->threads = import_.options().threads;
        for (const ImageSource& image : document_.images) {
            if (!image.uri.starts_with("data:"))
                import_.mention(image.uri, import_.path().parent_path());
        }
        add_hierarchy();
        check_demand(document_, *rig_);
        expand_shared_accessors(document_);
        read_parts();
        for_each_node([&](int index) { add_contents(index); });
        rig_->apply(rig_->rest_pose(), scene_);
        if (import_.wants_everything()) add_animations(document_, rig_, scene_);
    }

private:
    /// Visits the nodes of the chosen scene in the file's order.
    void for_each_node(const std::function<void(int)>& action) {
        for (int index = 0; std::cmp_less(index, rig_->nodes.size()); ++index) {
            if (rig_->nodes[index].id) within("nodes", index, [&] { action(index); });
        }
    }

    void link(NodeId parent, int child) {
        RigNode& node = at(rig_->nodes, child, "nodes");
        within("nodes", child, [&] {
            if (!node.id) {
                node.id = scene_.add_node(model_.nodes[child].name, node.rest.parent_from_node());
            }
            scene_.add_child(parent, *node.id);
        });
    }

    void add_hierarchy() {
        for (const int root : root_nodes(model_, *rig_, import_.options()))
            link(import_.top(), root);
        for (const int index : rig_->parents_first) {
            const std::optional<NodeId> id = rig_->nodes[index].id;
            if (!id) continue;
            for (const int child : model_.nodes[index].children) link(*id, child);
        }
    }

    void read_parts() {
        std::vector<Part*> pending;
        for_each_node([&](int index) {
            const int mesh = model_.nodes[index].mesh;
            if (mesh == -1 || !at(parts_, mesh, "meshes").empty()) return;
            for (const tinygltf::Primitive& primitive : model_.meshes[mesh].primitives) {
                const auto number = static_cast<int>(parts_[mesh].size());
                parts_[mesh].push_back({mesh, number, &materials_.of(primitive)});
            }
            for (Part& part : parts_[mesh]) pending.push_back(&part);
        });
        run_jobs(pending.size(), [&](std::size_t index) { read_part(*pending[index]); });
    }

    void read_part(Part& part) const {
        const tinygltf::Mesh& mesh = model_.meshes[part.mesh];
        const std::string place = fmt::format("meshes[{}].primitives", part.mesh);
        part.geometry = std::make_shared<Geometry>(within(place.c_str(), part.primitive, [&] {
            return read_geometry(document_, mesh.primitives[part.primitive],
                                 part.material->uv_sets);
        }));
        part.geometry->mesh.name = mesh.name.substr(0, kMaxNameBytes);
    }

    Drawable rigid(Part& part) {
        Geometry& geometry = *part.geometry;
        if (!part.shared) {
            part.shared = geometry.influences.empty() ? scene_.add_mesh(std::move(geometry.mesh))
                                                      : scene_.add_mesh(geometry.mesh);
        }
        return {*part.shared, part.material->id};
    }

    Drawable deforming(const Part& part, int node, int skin) {
        if (skin != -1) check_joints(*part.geometry, at(rig_->skins, skin, "skins"));
        // Stored tangents would not follow the surface; those derived from each triangle do.
        part.geometry->mesh.tangents.clear();
        const MeshId mesh = scene_.add_mesh(part.geometry->mesh);
        rig_->deformers.push_back({mesh, node, skin, part.geometry});
        return {mesh, part.material->id};
    }

    void add_contents(int index) {
        const tinygltf::Node& source = model_.nodes[index];
        const NodeId node = *rig_->nodes[index].id;
        if (import_.wants_everything()) add_camera_and_light(document_, source, node, scene_);
        if (source.mesh == -1) return;

        std::vector<NodeId> holders;
        for (const Matrix4& transform : instance_transforms(document_, source)) {
            holders.push_back(import_.add_child(node, {}, transform));
        }
        if (holders.empty()) holders.push_back(node);
        std::optional<NodeId> skinned_holder;
        for (Part& part : parts_[source.mesh]) {
            if (source.skin != -1 && !part.geometry->influences.empty()) {
                // Joints alone place a skinned mesh, so it hangs outside its node's transforms.
                if (!skinned_holder) skinned_holder = import_.add_child(import_.top(), source.name);
                import_.draw(*skinned_holder, deforming(part, index, source.skin));
                continue;
            }
            const bool morphs = !part.geometry->targets.empty();
            const Drawable drawable = morphs ? deforming(part, index, -1) : rigid(part);
            for (const NodeId holder : holders) import_.draw(holder, drawable);
        }
    }

    Import& import_;
    Scene& scene_;
    Document document_;
    const tinygltf::Model& model_;
    Materials materials_;
    std::shared_ptr<Rig> rig_;
    std::vector<std::vector<Part>> parts_;  ///< By mesh.
};

}  // namespace
}  // namespace gltf

void read_gltf(Import& import) { gltf::Reader(import).read(); }

}  // namespace rastrum
