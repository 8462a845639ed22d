#include "scenes/lua/gr/gr.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "common/scene/traversal.hpp"

namespace rastrum::lua {
namespace {

Box bounds_of(const Scene& scene, NodeId top) {
    return subtree_bounds(scene, children_first(scene, top))[index_of(top)];
}

/// A puppet has no camera or light. These are what the course's viewers supply.
GrView puppet_view(GrDialect dialect) {
    const bool old = dialect == GrDialect::old_order;
    const std::uint8_t grey = old ? 0 : 89;
    return {.presentation = {.background = Rgba8{grey, grey, grey}},
            .lens = Perspective{degrees(old ? 40 : 60), {0.1, old ? 1000 : 100}},
            .ambient = {0.25F, 0.25F, 0.25F},
            .lights = {{{10, 10, 10}, {0.8F, 0.8F, 0.8F}}}};
}

}  // namespace

MaterialId Gr::add_material(Color diffuse, Color specular, float shininess) {
    return script_.scene.add_material({.reflectance = Reflectance::phong,
                                       .base_color = diffuse,
                                       .specular = specular,
                                       .shininess = shininess,
                                       .sides = Sides::both});
}

GrDialect Gr::dialect(GrDialect otherwise) const {
    for (const GrDialect known : {script_.options.script.gr_dialect, mesh_dialect}) {
        if (known != GrDialect::automatic) return known;
    }
    return otherwise;
}

Part Gr::copy(NodeId top, GrDialect order, SourceLine at) {
    return sketch.copy(top, order, add_material({0.5F, 0.5F, 0.5F}, {}, 1), script_, at);
}

void Gr::add_picture(Part model, GrView view, SourceLine at) {
    SceneGraph& graph = script_.graph;
    const Part picture = graph.group("picture").add(model, at);
    const double height = script_.image_size(view.presentation.size).height;
    if (view.lens) {
        const double focal_pixels = perspective(view.lens->fov_y, 1, 1, 2)(1, 1) * height / 2;
        meshes.round_spheres(model.id(), view.eye, focal_pixels);
        // Aimed first, since adding a small direction to a distant eye would round it.
        picture.add(graph.camera(*view.lens, "gr")
                        .look_at(view.direction, view.up, at)
                        .set_position(view.eye),
                    at);
        picture.add(graph.light({LightKind::ambient, view.ambient}), at);
    } else if (const Box box = bounds_of(script_.scene, model.id()); !box.empty()) {
        // The automatic camera stands about two diagonals away, with a narrow view.
        meshes.round_spheres(model.id(), box.center() + (box.max - box.min) * 2, 4 * height);
    }
    for (const auto& [position, color, falloff] : view.lights) {
        // Scenes for ray tracers that ignored the falloff may give zeros.
        const Light light{LightKind::point, color, falloff == Float3{} ? Light{}.falloff : falloff};
        picture.add(blaming(at, [&] { return graph.light(light); }).set_position(position), at);
    }
    view.presentation.encoding = Encoding::linear;
    pictures_.push_back({picture.id(), std::move(view.presentation)});
}

void Gr::render(NodeId top, GrView view, SourceLine at) {
    add_picture(copy(top, dialect(GrDialect::new_order), at), std::move(view), at);
}

void Gr::add_puppet(NodeId top) {
    const SourceLine at{script_.path};
    const GrDialect order = dialect(GrDialect::old_order);
    const Part model = copy(top, order, at);
    const Box box = bounds_of(script_.scene, model.id());
    // The functional notation has no viewer, and its models usually stand on the origin.
    const bool frame_it = uses_functional_notation && box.max.z >= 0;
    add_picture(model, frame_it ? GrView{} : puppet_view(order), at);
}

/// A scene is one picture, so each of several becomes an animation that shows it.
void Gr::offer_as_animations() {
    const auto all = std::make_shared<const std::vector<Picture>>(pictures_);
    for (const Picture& picture : pictures_) {
        script_.scene.add_animation(
            {*picture.presentation.output, 0, [all, picture](Scene& scene, double) {
                 for (const Picture& other : *all) {
                     if (scene.node(other.node).parent_count > 0)
                         scene.remove_child(Scene::root(), other.node);
                 }
                 scene.add_child(Scene::root(), picture.node);
                 scene.presentation = picture.presentation;
             }});
    }
    script_.warn(SourceLine{script_.path}.says(
        fmt::format("gr.render is called {} times; the first is drawn unless --animation names "
                    "another's file or index",
                    pictures_.size())));
}

bool Gr::finish(const Value& result) {
    if (pictures_.empty()) {
        if (const GrNode* root = result.object_if<GrNode>()) {
            add_puppet(root->id);
        } else if (uses_functional_notation) {
            add_puppet(sketch.gather_roots({script_.path}));
        } else {
            return false;
        }
    }
    script_.scene.add_child(Scene::root(), pictures_[0].node);
    script_.scene.presentation = pictures_[0].presentation;
    if (pictures_.size() > 1) offer_as_animations();
    return true;
}

}  // namespace rastrum::lua
