#include <cmath>

#include <nanobind/stl/array.h>

#include "api/python/bindings.hpp"
#include "api/python/colors.hpp"
#include "api/python/results.hpp"

namespace rastrum::python {
namespace {

/// A Python traceback gives the line, so errors carry none of ours.
constexpr SourceLine kNoLine{};

using Range = std::pair<double, double>;

auto with_part(const NodeHandle& self, const auto& action) {
    return self.scene.edit([&](SceneGraph& graph) { return action(graph.part(self.id)); });
}

/// Returns the node, so that calls can be chained.
NodeHandle changed(const NodeHandle& self, const auto& action) {
    with_part(self, action);
    return self;
}

template <class T>
T field_of(const NodeHandle& self, T Node::* field) {
    return self.scene.read([&](const Scene& own) { return own.node(self.id).*field; });
}

/// Where a new node goes. It is linked last, so that a mistake leaves the picture as it was.
struct Placement {
    NodeId parent = Scene::root();
    std::optional<Matrix4> matrix, rotation;
    std::optional<Vec3> position, scale, lit_point;

    NodeId apply(SceneGraph& graph, Part part) const {
        if (matrix) part.set_matrix(*matrix);
        if (position) part.set_position(*position);
        if (rotation) part.set_rotation(*rotation);
        if (scale) part.set_scale(*scale);
        if (lit_point) part.shine_at(*lit_point, kNoLine);
        graph.part(parent).add(part, kNoLine);
        return part.id();
    }
};

NodeId parent_in(const SharedScene& scene, const std::optional<NodeHandle>& parent) {
    return parent ? parent->within(scene, "parent") : Scene::root();
}

NodeHandle add_node(const SharedScene& scene, const std::optional<MeshHandle>& mesh,
                    const std::optional<MaterialHandle>& material,
                    const std::optional<NodeHandle>& parent, const std::string& name,
                    const OptionalArray& position, const OptionalArray& rotation,
                    const OptionalArray& scale, const OptionalArray& matrix) {
    require(mesh || !material, "material", "given with a mesh");
    require(!matrix || !(position || rotation || scale), "matrix",
            "given without position, rotation and scale");
    Placement placement{parent_in(scene, parent)};
    placement.position = to_optional_vec3(position, "position");
    if (rotation) placement.rotation = to_rotation(*rotation, "rotation");
    if (scale) placement.scale = to_factors(*scale, "scale");
    if (matrix) placement.matrix = to_matrix(*matrix, "matrix");

    std::optional<Drawable> drawable;
    if (mesh) {
        const MeshId id = mesh->within(scene, "mesh");
        drawable = {id, material ? material->within(scene, "material") : scene.plain_material(id)};
    }
    return {scene, scene.edit([&](SceneGraph& graph) {
                return placement.apply(
                    graph, drawable ? graph.shape(drawable->mesh, drawable->material, name)
                                    : graph.group(name));
            })};
}

Light to_light(const std::string& kind, const ColorLike& color, float intensity,
               const Float3& falloff, std::optional<float> range, const Range& cone) {
    Light light{to_choice<LightKind>(kind, "kind", {"ambient", "directional", "point", "spot"})};
    require(std::isfinite(intensity) && intensity >= 0, "intensity", "finite and not negative");
    const Color tint = to_linear_color(color, "color");
    light.color = {tint.r * intensity, tint.g * intensity, tint.b * intensity};
    light.falloff = falloff;
    light.range = range.value_or(light.range);
    light.inner_cone = degrees(cone.first);
    light.outer_cone = degrees(cone.second);
    return light;
}

NodeHandle add_light(const SharedScene& scene, const std::string& kind, const ColorLike& color,
                     float intensity, const OptionalArray& position, const OptionalArray& target,
                     const Float3& falloff, std::optional<float> range, const Range& cone,
                     const std::optional<NodeHandle>& parent, const std::string& name) {
    const Light light = to_light(kind, color, intensity, falloff, range, cone);
    Placement placement{parent_in(scene, parent)};
    placement.position = to_optional_vec3(position, "position");
    const bool aims = light.kind == LightKind::directional || light.kind == LightKind::spot;
    if (aims && (position || target))
        placement.lit_point = to_optional_vec3(target, "target").value_or(Vec3{});
    return {scene, scene.edit([&](SceneGraph& graph) {
                return placement.apply(graph, graph.light(light, name));
            })};
}

NodeHandle find(const NodeHandle& top, const std::string& name) {
    const std::optional<Part> found = with_part(top, [&](Part part) { return part.find(name); });
    if (!found) throw nb::key_error(fmt::format("there is no node '{}'", name).c_str());
    return {top.scene, found->id()};
}

/// A method from a setter of `Part`, and the conversion of its argument.
template <class Value, class Parameter = Value>
auto setter(Part (Part::*set)(Parameter) const, Value (*convert)(nb::handle, std::string_view),
            const char* name) {
    return [=](const NodeHandle& self, const ArrayLike& argument) {
        const Value value = convert(argument, name);
        return changed(self, [&](Part part) { (part.*set)(value); });
    };
}

NodeHandle aim(const NodeHandle& self, const ArrayLike& target, const ArrayLike& up) {
    const Vec3 point = to_vec3(target, "target"), top = to_vec3(up, "up");
    return changed(self, [&](Part part) { part.look_at(point, top, kNoLine); });
}

NodeHandle set_joint(const NodeHandle& self, const Range& x, const Range& y, const Range& z) {
    const auto limits = [](const Range& range) {
        return AngleRange{degrees(range.first), degrees(range.second)};
    };
    return changed(self, [&](Part part) { part.set_joint({limits(x), limits(y), limits(z)}); });
}

NodeHandle bend(const NodeHandle& self, double x, double y, double z) {
    const Euler angles{to_angle(x, "x"), to_angle(y, "y"), to_angle(z, "z")};
    return changed(self, [&](Part part) { part.bend(angles); });
}

void bind_posing(nb::class_<NodeHandle>& node) {
    const Range locked{0, 0};
    node.def("set_position", setter(&Part::set_position, to_vec3, "position"), "position"_a)
        .def("set_rotation",
             setter<Matrix4, const Matrix4&>(&Part::set_rotation, to_rotation, "rotation"),
             "rotation"_a, "Degrees for Rx Ry Rz, a quaternion (x, y, z, w), or a 3x3 matrix.")
        .def("set_scale", setter(&Part::set_scale, to_factors, "scale"), "scale"_a)
        .def("set_pivot", setter(&Part::set_pivot, to_vec3, "pivot"), "pivot"_a,
             "The point, in the node's own space, that turning and scaling leave in place.")
        .def("set_matrix", setter(&Part::set_matrix, to_matrix, "matrix"), "matrix"_a)
        .def("look_at", aim, "target"_a, "up"_a = nb::make_tuple(0, 1, 0),
             "Turns -Z towards a point in the parent's space.")
        .def("set_joint", set_joint, nb::kw_only(), "x"_a = locked, "y"_a = locked, "z"_a = locked,
             "The least and greatest degrees that `bend` reaches about each of its own axes.")
        .def("bend", bend, nb::kw_only(), "x"_a = 0.0, "y"_a = 0.0, "z"_a = 0.0)
        .def_prop_ro("matrix",
                     [](const NodeHandle& self) {
                         return to_array(field_of(self, &Node::parent_from_node));
                     })
        .def_prop_ro(
            "world_matrix",
            [](const NodeHandle& self) {
                return to_array(with_part(self, [](Part part) { return part.world_matrix(); }));
            },
            "Along the first path from the root.");
}

auto linker(void (Scene::*link)(NodeId, NodeId)) {
    return [link](const NodeHandle& self, const NodeHandle& child) {
        const NodeId id = child.within(self.scene, "child");
        self.scene.write([&](Scene& own) { (own.*link)(self.id, id); });
        return self;
    };
}

NodeHandle clone(const NodeHandle& self, const std::optional<NodeHandle>& parent) {
    const Placement placement{parent_in(self.scene, parent)};
    return {self.scene, self.scene.edit([&](SceneGraph& graph) {
                return placement.apply(graph, graph.part(self.id).clone());
            })};
}

NodeHandle set_material(const NodeHandle& self, const MaterialHandle& material) {
    const MaterialId id = material.within(self.scene, "material");
    return changed(self, [&](Part part) { part.set_material(id); });
}

std::vector<NodeHandle> children(const NodeHandle& self) {
    std::vector<NodeHandle> handles;
    for (const NodeId id : field_of(self, &Node::children)) handles.push_back({self.scene, id});
    return handles;
}

std::vector<std::pair<MeshHandle, MaterialHandle>> drawables(const NodeHandle& self) {
    std::vector<std::pair<MeshHandle, MaterialHandle>> pairs;
    for (const auto [mesh, material] : field_of(self, &Node::drawables))
        pairs.emplace_back(MeshHandle{self.scene, mesh}, MaterialHandle{self.scene, material});
    return pairs;
}

void bind_structure(nb::class_<NodeHandle>& node) {
    node.def_prop_ro("name",
                     [](const NodeHandle& self) { return to_text(field_of(self, &Node::name)); })
        .def_prop_ro("children", children)
        .def_prop_ro("drawables", drawables, "Its own meshes, each with its material.")
        .def("add", linker(&Scene::add_child), "child"_a,
             "The child keeps its other parents, and is drawn once under each.")
        .def("remove", linker(&Scene::remove_child), "child"_a)
        .def("clone", clone, "parent"_a = nb::none(),
             "A copy of the subtree, under `parent` or the root. Meshes and materials are shared.")
        .def("find", find, "name"_a, "The first node of that name from here down, or KeyError.")
        .def("set_material", set_material, "material"_a, "For every mesh from this node down.")
        .def("__repr__", [](const NodeHandle& self) {
            return to_text(fmt::format("<rastrum.Node '{}'>", field_of(self, &Node::name)));
        });
}

}  // namespace

void bind_nodes(Classes& classes) {
    const auto none = nb::none();
    classes.scene
        .def_prop_ro("root",
                     [](const SharedScene& self) { return NodeHandle{self, Scene::root()}; })
        .def(
            "find",
            [](const SharedScene& self, const std::string& name) {
                return find({self, Scene::root()}, name);
            },
            "name"_a, "The first node of that name, or KeyError.")
        .def("add_node", add_node, "mesh"_a = none, "material"_a = none, nb::kw_only(),
             "parent"_a = none, "name"_a = "", "position"_a = none, "rotation"_a = none,
             "scale"_a = none, "matrix"_a = none,
             "A node under `parent` or the root. Without a mesh it is a group.")
        .def("add_light", add_light, "kind"_a, nb::kw_only(), "color"_a = "#ffffff",
             "intensity"_a = 1.0, "position"_a = none, "target"_a = none,
             "falloff"_a = nb::make_tuple(1, 0, 0), "range"_a = none, "cone"_a = Range{0, 45},
             "parent"_a = none, "name"_a = "",
             "An ambient, directional, point or spot light, in a node that shines down its -Z.");
    bind_posing(classes.node);
    bind_structure(classes.node);
}

}  // namespace rastrum::python
