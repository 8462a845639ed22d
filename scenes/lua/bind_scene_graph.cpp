#include <cmath>

#include <rastrum/color_spaces.hpp>
#include <rastrum/render_options.hpp>

#include "common/math/narrow.hpp"
#include "scenes/lua/bindings.hpp"

namespace rastrum::lua {
namespace {

/// Euler angles, a matrix such as a quaternion's, or for 2D one angle about Z.
Matrix4 to_rotation(const Value& value) {
    if (const Matrix4* matrix = value.object_if<Matrix4>()) return *matrix;
    return value.is_table() ? rotation(to_euler(value)) : rotation(to_angle(value), {0, 0, 1});
}

Joint to_joint(const Value& value) {
    value.allow_fields({"x", "y", "z"});
    const auto range = [&](const char* axis) {
        const Value ends = value[axis];
        if (!ends.given()) return AngleRange{};
        if (ends.size() != 2) ends.refuse("a table of the least and the greatest angle");
        const std::vector<Angle> angles = ends.list(to_angle);
        return AngleRange{angles[0], angles[1]};
    };
    return {range("x"), range("y"), range("z")};
}

std::string to_name(Script& script, const Value& value) {
    std::string name = value.text_or("");
    script.charge(name.size());
    return name;
}

void add_child(Script& script, Part parent, Part child, const Call& call) {
    script.charge(3 * sizeof(NodeId));
    parent.add(child, call.line());
}

void place(Part part, const Value& fields) {
    if (const Value field = fields["matrix"]; field.given())
        part.set_matrix(field.object<Matrix4>());
    if (const Value field = fields["position"]; field.given()) part.set_position(to_point(field));
    if (const Value field = fields["rotation"]; field.given())
        part.set_rotation(to_rotation(field));
    if (const Value field = fields["scale"]; field.given()) part.set_scale(to_factors(field));
    if (const Value field = fields["pivot"]; field.given()) part.set_pivot(to_point(field));
    if (const Value field = fields["joint"]; field.given()) part.set_joint(to_joint(field));
}

Part make_node(Script& script, Call& call) {
    const Value fields = call.next();
    if (!fields.is_table()) return script.graph.group(to_name(script, fields));
    fields.allow_fields(
        {"name", "material", "position", "rotation", "scale", "pivot", "matrix", "joint"});
    const Part part = script.graph.group(to_name(script, fields["name"]));
    place(part, fields);
    bool has_children = false;
    fields.each([&](const Value& item) {
        if (const Part* child = item.object_if<Part>()) {
            has_children = true;
            return add_child(script, part, *child, call);
        }
        if (!item.object_if<MeshId>()) item.refuse("a mesh or a node");
        const Drawable drawable{item.object<MeshId>(), to_material(script, fields["material"])};
        // A node's own meshes are drawn first, so one that is listed later needs a node.
        if (has_children)
            return add_child(script, part, script.graph.shape(drawable.mesh, drawable.material),
                             call);
        script.charge(3 * sizeof(Drawable));
        script.scene.add_drawable(part.id(), drawable);
    });
    return part;
}

Part make_light(Script& script, Call& call) {
    const Value fields = call.next();
    fields.allow_fields({"kind", "name", "color", "intensity", "position", "target", "falloff",
                         "range", "inner_cone", "outer_cone"});
    Light light{fields["kind"].choice<LightKind>({"ambient", "directional", "point", "spot"})};
    const Color color = fields["color"].given() ? to_color(fields["color"]) : light.color;
    const auto intensity = static_cast<float>(fields["intensity"].number_or(1));
    light.color = {color.r * intensity, color.g * intensity, color.b * intensity};
    if (fields["falloff"].given()) light.falloff = to_float3(fields["falloff"].vec3());
    light.range = static_cast<float>(fields["range"].number_or(light.range));
    if (fields["inner_cone"].given()) light.inner_cone = to_angle(fields["inner_cone"]);
    if (fields["outer_cone"].given()) light.outer_cone = to_angle(fields["outer_cone"]);

    const Part part = script.graph.light(light, to_name(script, fields["name"]));
    const Vec3 position = fields["position"].given() ? to_point(fields["position"]) : Vec3{};
    const Vec3 target = fields["target"].given() ? to_point(fields["target"]) : Vec3{};
    part.set_position(position);
    const bool aims = light.kind == LightKind::directional || light.kind == LightKind::spot;
    if (aims && (fields["position"].given() || fields["target"].given()))
        part.shine_at(target, call.line());
    return part;
}

Lens to_lens(const Value& fields) {
    DepthRange range;
    if (fields["near"].given()) range.near = fields["near"].number();
    if (fields["far"].given()) range.far = fields["far"].number();
    // The matrices are made only so that a mistake is reported at its line.
    const double far = range.far.value_or(2 * std::abs(range.near.value_or(0)) + 1);
    if (fields["ortho"].given()) {
        const double height = fields["ortho"].number();
        if (!(height > 0) || fields["fov"].given())
            fields["ortho"].refuse("a height above 0, with no fov");
        ortho(0, height, 0, height, range.near.value_or(far - 1), far);
        return Orthographic{height, range};
    }
    const Perspective lens{fields["fov"].given() ? to_angle(fields["fov"]) : Perspective{}.fov_y,
                           range};
    perspective(lens.fov_y, 1, range.near.value_or(std::min(far / 2, 1.0)), far);
    return lens;
}

Part make_camera(Script& script, Call& call) {
    const Value fields = call.next();
    fields.allow_fields({"name", "eye", "target", "up", "fov", "ortho", "near", "far"});
    const auto point = [&](const char* name, Vec3 otherwise) {
        return fields[name].given() ? to_point(fields[name]) : otherwise;
    };
    const Part part = script.graph.camera(to_lens(fields), to_name(script, fields["name"]));
    part.set_position(point("eye", {}));
    if (!fields["eye"].given() && !fields["target"].given()) return part;
    return part.look_at(point("target", {}), point("up", {0, 1, 0}), call.line());
}

Part load_model(Script& script, Call& call) {
    LoadOptions options{.strict = script.options.strict,
                        .threads = script.options.threads,
                        .copies_textures = script.options.copies_textures};
    options.on_warning = [&](const std::string& message) { script.warn(message); };
    return script.graph.part(script.load_model(call.next().text(), script.scene, options));
}

void set_image(Script& script, const Value& fields) {
    script.require_building();
    fields.allow_fields({"width", "height", "background", "output"});
    Presentation& presentation = script.scene.presentation;
    if (fields["width"].given() || fields["height"].given()) {
        presentation.size =
            Script::checked_size(fields["width"].integer(), fields["height"].integer());
    }
    if (const Value field = fields["background"]; field.given()) {
        presentation.background = field.is_text() && field.text() == "transparent"
                                      ? kTransparent
                                      : to_rgba8(to_color(field));
    }
    if (fields["output"].given())
        presentation.output = script.files.checked_output(fields["output"].text());
}

/// The method returns its node, so that calls can be chained.
void chain(Script& script, const char* name, std::function<void(Part, Call&)> action) {
    script.lua->define_method<Part>(name, [action = std::move(action)](Call& call) {
        action(call.object<Part>(), call);
        call.give_argument(1);
    });
}

void bind_posing(Script& script) {
    chain(script, "set_position",
          [](Part part, Call& call) { part.set_position(read_point(call)); });
    chain(script, "set_rotation",
          [](Part part, Call& call) { part.set_rotation(to_rotation(call.next())); });
    chain(script, "set_scale", [](Part part, Call& call) { part.set_scale(read_factors(call)); });
    chain(script, "set_pivot", [](Part part, Call& call) { part.set_pivot(read_point(call)); });
    chain(script, "set_matrix",
          [](Part part, Call& call) { part.set_matrix(call.object<Matrix4>()); });
    chain(script, "set_joint",
          [](Part part, Call& call) { part.set_joint(to_joint(call.next())); });
    chain(script, "bend", [](Part part, Call& call) { part.bend(to_euler(call.next())); });
    chain(script, "look_at", [](Part part, Call& call) {
        const Vec3 target = read_point(call);
        part.look_at(target, call.remaining() > 0 ? read_point(call) : Vec3{0, 1, 0}, call.line());
    });
}

void bind_structure(Script& script) {
    const auto build = [&](const char* name, auto action) {
        chain(script, name, [&script, action](Part part, Call& call) {
            script.require_building();
            action(part, call);
        });
    };
    build("add", [&](Part part, Call& call) {
        do {
            add_child(script, part, call.object<Part>(), call);
        } while (call.remaining() > 0);
    });
    build("remove", [](Part part, Call& call) { part.remove(call.object<Part>(), call.line()); });
    build("set_material",
          [&](Part part, Call& call) { part.set_material(to_material(script, call.next())); });
    script.lua->define_method<Part>("clone", [&](Call& call) {
        script.require_building();
        call.give(call.object<Part>().clone());
    });
}

void bind_queries(Interpreter& lua) {
    lua.define_method<Part>("name", [](Call& call) { call.give(call.object<Part>().name()); });
    lua.define_method<Part>("matrix", [](Call& call) { call.give(call.object<Part>().matrix()); });
    lua.define_method<Part>("world_matrix",
                            [](Call& call) { call.give(call.object<Part>().world_matrix()); });
    lua.define_method<Part>("find", [](Call& call) {
        const auto part = call.object<Part>();
        if (const std::optional<Part> found = part.find(call.next().text()))
            return call.give(*found);
        call.give_nil();
    });
    lua.define_method<Part>("__eq", [](Call& call) {
        const Part *left = call.next().object_if<Part>(), *right = call.next().object_if<Part>();
        if (left && right && *left == *right) call.give_argument(1);
    });
}

}  // namespace

void bind_scene_graph(Script& script) {
    Interpreter& lua = *script.lua;
    bind_posing(script);
    bind_structure(script);
    bind_queries(lua);
    lua.define_object("rastrum", "scene", script.graph.root());
    for (const auto& [name, maker] :
         {std::pair{"node", &make_node}, std::pair{"light", &make_light},
          std::pair{"camera", &make_camera}, std::pair{"load", &load_model}}) {
        lua.define("rastrum", name, [&script, make = maker](Call& call) {
            script.require_building();
            call.give(make(script, call));
        });
    }
    lua.define("rastrum", "image", [&](Call& call) { set_image(script, call.next()); });
    lua.define("rastrum", "aspect", [&](Call& call) {
        call.give(script.image_size(script.scene.presentation.size).aspect());
    });
    lua.define("rastrum", "animate", [&](Call& call) {
        const int function = call.next().keep_function();
        script.animate(function, call.next().number_or(0));
    });
}

}  // namespace rastrum::lua
