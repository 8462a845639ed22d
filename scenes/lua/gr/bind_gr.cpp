#include "common/math/narrow.hpp"
#include "common/support/suffix.hpp"
#include "scenes/lua/bindings.hpp"
#include "scenes/lua/gr/gr.hpp"

/// As on the course's own host, surplus arguments are ignored and methods return nothing.
namespace rastrum::lua {
namespace {

Color to_triple_color(const Value& value) {
    const auto [r, g, b] = to_float3(value.vec3());
    return {r, g, b};
}

Vec3 read_axis(Call& call) {
    if (!call.peek().is_text()) return call.vec3();
    const Value name = call.next();
    const std::string letter = to_lower(name.text());
    if (letter != "x" && letter != "y" && letter != "z") name.refuse("x, y or z");
    return {letter == "x" ? 1.0 : 0.0, letter == "y" ? 1.0 : 0.0, letter == "z" ? 1.0 : 0.0};
}

/// An axis and degrees, in either order.
Matrix4 read_rotation(Call& call) {
    if (call.peek().is_number()) {
        const Angle angle = degrees(call.number());
        return rotation(angle, read_axis(call));
    }
    const Vec3 axis = read_axis(call);
    return rotation(degrees(call.number()), axis);
}

class GrBinder {
public:
    GrBinder(Script& script, std::shared_ptr<Gr> gr) : script_(script), gr_(std::move(gr)) {}

    using Action = std::function<void(Gr&, Call&)>;

    void function(const char* name, Action action) const {
        script_.lua->define("gr", name, wrapped(std::move(action)));
    }
    void method(const char* name, Action action) const {
        script_.lua->define_method<GrNode>(name, wrapped(std::move(action)));
    }

    /// Defines `gr.<name>(label, ...)`, where `read` takes the rest.
    void node(const char* name, std::function<std::optional<GrGeometry>(Gr&, Call&)> read) const {
        function(name, [&script = script_, read = std::move(read)](Gr& gr, Call& call) {
            const std::string label = call.next().text_or("");
            give_node(script, gr, call, label, read(gr, call));
        });
    }

    static void give_node(Script& script, Gr& gr, Call& call, const std::string& label,
                          const std::optional<GrGeometry>& geometry) {
        script.charge(2 * Script::kNodeBytes + 3 * label.size());
        call.give(GrNode{gr.sketch.add(label, geometry)});
    }

private:
    Interpreter::Function wrapped(Action action) const {
        return [&script = script_, gr = gr_, action = std::move(action)](Call& call) {
            script.require_building();
            action(*gr, call);
        };
    }

    Script& script_;
    std::shared_ptr<Gr> gr_;
};

GrGeometry cube_at(Gr& gr, Vec3 corner, double size) {
    const Vec3 sides = Vec3{1, 1, 1} * size;
    return {gr.meshes.cube(), translation(corner + sides * 0.5) * scaling(sides)};
}

void make_mesh(Script& script, Gr& gr, Call& call) {
    const std::string first = call.next().text();
    const Value second = call.next();
    if (gr.mesh_dialect == GrDialect::automatic) {
        gr.mesh_dialect = second.is_table() ? GrDialect::old_order : GrDialect::new_order;
    }
    const auto give = [&](const std::string& label, MeshId mesh) {
        GrBinder::give_node(script, gr, call, label, GrGeometry{mesh});
    };
    if (second.is_table()) {
        give(first, script.scene.add_mesh(polygon_mesh(script, second, call.next(), 0)));
    } else if (to_lower(second.text()).ends_with(".obj")) {
        give(first, gr.meshes.flat_model(second.text()));
    } else {
        give(second.text(), gr.meshes.puppet_shape(first, call.line()));
    }
}

void bind_nodes(const GrBinder& bind) {
    bind.node("node", [](Gr&, Call&) { return std::nullopt; });
    // A joint is drawn as modelled, so its ranges are only checked.
    bind.node("joint", [](Gr&, Call& call) {
        call.next().vec3();
        call.next().vec3();
        return std::nullopt;
    });
    bind.node("sphere", [](Gr& gr, Call&) { return GrGeometry{gr.meshes.sphere()}; });
    bind.node("cube", [](Gr& gr, Call&) { return cube_at(gr, {}, 1); });
    bind.node("cylinder", [](Gr& gr, Call&) {
        return GrGeometry{gr.meshes.cylinder(), translation({0, 0.5, 0})};
    });
    bind.node("nh_sphere", [](Gr& gr, Call& call) {
        const Vec3 center = call.next().vec3();
        return GrGeometry{gr.meshes.sphere(),
                          translation(center) * scaling(Vec3{1, 1, 1} * call.number())};
    });
    bind.node("nh_box", [](Gr& gr, Call& call) {
        const Vec3 corner = call.next().vec3();
        return cube_at(gr, corner, call.number());
    });
}

void render(const Script& script, Gr& gr, Call& call) {
    const NodeId top = call.object<GrNode>().id;
    GrView view;
    view.presentation.output = script.files.checked_output(call.next().text());
    const double width = call.number();
    view.presentation.size = Script::checked_size(width, call.number());
    view.eye = call.next().vec3();
    view.direction = call.next().vec3();
    view.up = call.next().vec3();
    view.lens = Perspective{degrees(call.number())};
    view.ambient = to_triple_color(call.next());
    view.lights = call.next().list([](const Value& light) { return light.object<GrLight>(); });
    gr.render(top, std::move(view), call.line());
}

void bind_lighting(Script& script, const GrBinder& bind) {
    script.lua->define_type<GrLight>();
    bind.function("material", [](Gr& gr, Call& call) {
        const Color diffuse = to_triple_color(call.next()), specular = to_triple_color(call.next());
        call.give(gr.add_material(diffuse, specular, static_cast<float>(call.number())));
    });
    bind.function("light", [](Gr&, Call& call) {
        call.give(GrLight{call.next().vec3(), to_triple_color(call.next()),
                          to_float3(call.next().vec3())});
    });
    bind.function("render", [&](Gr& gr, Call& call) { render(script, gr, call); });
    bind.method("render", [&](Gr& gr, Call& call) { render(script, gr, call); });
}

void link(Script& script, Gr& gr, GrNode parent, GrNode child, const Call& call) {
    script.charge(6 * sizeof(NodeId));
    gr.sketch.add_child(parent.id, child.id, call.line());
}

void bind_methods(Script& script, const GrBinder& bind) {
    const auto transform = [&](const char* name, Matrix4 (*read)(Call&)) {
        bind.method(name, [read](Gr& gr, Call& call) {
            const auto node = call.object<GrNode>();
            gr.sketch.apply(node.id, read(call));
        });
    };
    transform("translate", [](Call& call) { return translation(call.vec3()); });
    transform("scale", [](Call& call) { return scaling(call.vec3()); });
    transform("rotate", read_rotation);
    bind.method("add_child", [&](Gr& gr, Call& call) {
        const auto parent = call.object<GrNode>();
        link(script, gr, parent, call.object<GrNode>(), call);
    });
    bind.method("set_material", [](Gr& gr, Call& call) {
        const auto node = call.object<GrNode>();
        if (!gr.sketch.has_geometry(node.id))
            throw InputError("only geometry has a material, not a group or a joint");
        gr.sketch.set_material(node.id, call.object<MaterialId>());
    });
}

void bind_functional_notation(Script& script, const GrBinder& bind) {
    bind.node("transform", [](Gr& gr, Call&) {
        gr.uses_functional_notation = true;
        return std::nullopt;
    });
    bind.function("translation", [](Gr&, Call& call) { call.give(translation(call.vec3())); });
    bind.function("scaling", [](Gr&, Call& call) { call.give(scaling(read_factors(call))); });
    bind.function("rotation", [](Gr&, Call& call) { call.give(read_rotation(call)); });
    const auto on_node = [&](const char* name, std::function<void(Gr&, GrNode, Call&)> action) {
        bind.function(name, [action = std::move(action)](Gr& gr, Call& call) {
            gr.uses_functional_notation = true;
            action(gr, call.object<GrNode>(), call);
        });
    };
    on_node("set_transform", [](Gr& gr, GrNode node, Call& call) {
        gr.sketch.set_transform(node.id, call.object<Matrix4>());
    });
    on_node("setmaterial", [](Gr& gr, GrNode node, Call& call) {
        gr.sketch.set_material(node.id, call.object<MaterialId>());
    });
    on_node("add_child", [&](Gr& gr, GrNode child, Call& call) {
        link(script, gr, call.object<GrNode>(), child, call);
    });
}

}  // namespace

std::shared_ptr<Gr> bind_gr(Script& script) {
    auto gr = std::make_shared<Gr>(script);
    const GrBinder bind(script, gr);
    bind_nodes(bind);
    bind.function("mesh", [&](Gr& state, Call& call) { make_mesh(script, state, call); });
    bind_lighting(script, bind);
    bind_methods(script, bind);
    bind_functional_notation(script, bind);
    return gr;
}

}  // namespace rastrum::lua
