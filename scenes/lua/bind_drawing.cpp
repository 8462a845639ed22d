#include <deque>

#include "common/math/narrow.hpp"
#include "scenes/lua/bindings.hpp"

namespace rastrum::lua {
namespace {

/// Closing it pops what its making pushed.
template <class Stack>
struct Scope {
    Stack* stack;
    std::size_t depth;
};

}  // namespace

template <>
inline constexpr const char* kTypeName<MatrixStack*> = "matrix stack";
template <>
inline constexpr const char* kTypeName<MatrixStack2D*> = "2D matrix stack";
template <>
inline constexpr const char* kTypeName<Scope<MatrixStack>> = "scope";
template <>
inline constexpr const char* kTypeName<Scope<MatrixStack2D>> = "2D scope";

namespace {

/// Defines the methods of one kind of stack.
template <class Stack>
class StackBinder {
public:
    explicit StackBinder(Script& script) : script_(script) {}

    /// The method returns its stack, so that calls can be chained.
    void chain(const char* name, std::function<void(Stack&, Call&)> action) const {
        script_.lua->define_method<Stack*>(name, [action = std::move(action)](Call& call) {
            action(*call.object<Stack*>(), call);
            call.give_argument(1);
        });
    }

    void bind_shared(const char* maker) const {
        Script& script = script_;
        Interpreter& lua = *script.lua;
        chain("push", [&](Stack& stack, Call& call) { push(script, stack, call); });
        chain("pop", [](Stack& stack, Call& call) { stack.pop(call.line()); });
        chain("load_identity", [](Stack& stack, Call&) { stack.load_identity(); });
        chain("load", [](Stack& stack, Call& call) { stack.load(matrix(call)); });
        chain("multiply", [](Stack& stack, Call& call) { stack.multiply(matrix(call)); });
        chain("trace", [&](Stack& stack, Call& call) {
            stack.set_trace({});
            if (call.remaining() > 0 && !lua_toboolean(call.state(), 2)) return;
            stack.set_trace([&](const std::string& text) { script.print(text + "\n"); });
        });
        lua.define_method<Stack*>(
            "top", [](Call& call) { call.give(widened(call.object<Stack*>()->top())); });
        lua.define_method<Stack*>(
            "depth", [](Call& call) { call.give_integer(call.object<Stack*>()->depth()); });
        lua.define_method<Stack*>("scoped", [&](Call& call) {
            Stack* stack = call.object<Stack*>();
            call.give(Scope<Stack>{stack, stack->depth()});
            push(script, *stack, call);
        });
        lua.define_method<Scope<Stack>>("__close", [](Call& call) {
            const auto [stack, depth] = call.object<Scope<Stack>>();
            stack->pop_to(depth);
        });
        const auto stacks = std::make_shared<std::deque<Stack>>();
        script.final_checks.emplace_back([stacks] {
            for (const Stack& stack : *stacks) stack.require_balanced();
        });
        lua.define("rastrum", maker, [&script, stacks](Call& call) {
            script.require_building();
            script.charge(kPrepaidLevels * kLevelBytes);
            call.give(&stacks->emplace_back());
        });
    }

private:
    /// Pushes that pops soon undo must not add up, so only deep ones are counted.
    static constexpr std::size_t kPrepaidLevels = 64, kLevelBytes = 3 * sizeof(Matrix4);

    static void push(Script& script, Stack& stack, Call& call) {
        if (stack.depth() >= kPrepaidLevels) script.charge(kLevelBytes);
        stack.push(call.line());
    }

    static Matrix4 widened(const Matrix4& matrix) { return matrix; }
    static Matrix4 widened(const Affine2& matrix) { return to_matrix4(matrix); }

    static auto matrix(Call& call) {
        if constexpr (std::is_same_v<Stack, MatrixStack>) {
            return call.object<Matrix4>();
        } else {
            return to_affine2(call.object<Matrix4>());
        }
    }

    Script& script_;
};

template <std::size_t Count>
std::array<double, Count> read_numbers(Call& call) {
    std::array<double, Count> numbers;
    for (double& number : numbers) number = call.number();
    return numbers;
}

void bind_3d_stack(Script& script) {
    using Stack = MatrixStack;
    const StackBinder<Stack> binder(script);
    binder.bind_shared("matrix_stack");
    binder.chain("translate", [](Stack& stack, Call& call) { stack.translate(read_point(call)); });
    binder.chain("scale", [](Stack& stack, Call& call) { stack.scale(read_factors(call)); });
    binder.chain("rotate_x",
                 [](Stack& stack, Call& call) { stack.rotate_x(to_angle(call.next())); });
    binder.chain("rotate_y",
                 [](Stack& stack, Call& call) { stack.rotate_y(to_angle(call.next())); });
    binder.chain("rotate_z",
                 [](Stack& stack, Call& call) { stack.rotate_z(to_angle(call.next())); });
    binder.chain("rotate", [](Stack& stack, Call& call) {
        const Angle angle = to_angle(call.next());
        stack.rotate(angle, call.vec3(), call.line());
    });
    binder.chain("look_at", [](Stack& stack, Call& call) {
        const Vec3 eye = read_point(call), target = read_point(call);
        stack.look_at(eye, target, call.remaining() > 0 ? read_point(call) : Vec3{0, 1, 0},
                      call.line());
    });
    binder.chain("perspective", [](Stack& stack, Call& call) {
        const Angle fov_y = to_angle(call.next());
        const auto [aspect, near, far] = read_numbers<3>(call);
        stack.perspective(fov_y, aspect, near, far, call.line());
    });
    for (const auto& [name, method] :
         {std::pair{"frustum", &Stack::frustum}, std::pair{"ortho", &Stack::ortho}}) {
        binder.chain(name, [project = method](Stack& stack, Call& call) {
            const auto [left, right, bottom, top, near, far] = read_numbers<6>(call);
            (stack.*project)(left, right, bottom, top, near, far, call.line());
        });
    }
}

void bind_2d_stack(Script& script) {
    using Stack = MatrixStack2D;
    const StackBinder<Stack> binder(script);
    binder.bind_shared("matrix_stack_2d");
    binder.chain("translate", [](Stack& stack, Call& call) { stack.translate(call.vec2()); });
    binder.chain("rotate", [](Stack& stack, Call& call) { stack.rotate(to_angle(call.next())); });
    binder.chain("shear", [](Stack& stack, Call& call) { stack.shear(call.vec2()); });
    binder.chain("scale", [](Stack& stack, Call& call) {
        const Vec3 factors = read_factors(call);
        stack.scale({factors.x, factors.y});
    });
}

void bind_style(Script& script) {
    Interpreter& lua = *script.lua;
    Drawing& drawing = script.drawing;
    lua.define("rastrum", "use",
               [&](Call& call) { drawing.use(to_material(script, call.next())); });
    lua.define("rastrum", "normal", [&](Call& call) { drawing.normal(call.vec3()); });
    lua.define("rastrum", "line_width", [&](Call& call) {
        drawing.line_width(static_cast<float>(call.number()), call.line());
    });
    lua.define("rastrum", "point_size", [&](Call& call) {
        drawing.point_size(static_cast<float>(call.number()), call.line());
    });
    lua.define("rastrum", "color", [&](Call& call) {
        if (call.remaining() <= 1) return drawing.color(to_color(call.next()), call.line());
        const auto [r, g, b] = to_float3(call.vec3());
        drawing.color({r, g, b, static_cast<float>(call.next().number_or(1))}, call.line());
    });
}

void bind_draws(Script& script) {
    Interpreter& lua = *script.lua;
    Drawing& drawing = script.drawing;
    lua.define("rastrum", "window", [&](Call& call) {
        script.require_building();
        drawing.window({call.number(), call.number(), call.number(), call.number()}, call.line());
    });
    lua.define("rastrum", "begin", [&](Call& call) {
        drawing.begin(
            call.next().choice<Primitive>({"points", "lines", "line_strip", "line_loop",
                                           "triangles", "triangle_strip", "triangle_fan"}),
            call.line());
    });
    lua.define("rastrum", "vertex", [&](Call& call) {
        script.charge(2 * sizeof(Float3) + sizeof(Float4));
        drawing.vertex(read_point(call), call.line());
    });
    lua.define("rastrum", "end_", [&](Call& call) { drawing.end(call.line()); });
    lua.define("rastrum", "draw", [&](Call& call) {
        const Value drawn = call.next();
        if (const Part* part = drawn.object_if<Part>())
            return drawing.draw(part->id(), call.line());
        if (!drawn.object_if<MeshId>()) drawn.refuse("a mesh or a node");
        drawing.draw(drawn.object<MeshId>(), call.line());
    });
}

}  // namespace

void bind_drawing(Script& script) {
    bind_3d_stack(script);
    bind_2d_stack(script);
    bind_style(script);
    bind_draws(script);
    script.lua->define_object("rastrum", "model_view", &script.drawing.model_view);
    script.lua->define_object("rastrum", "projection", &script.drawing.projection);
    script.lua->define_object("rastrum", "stack_2d", &script.drawing.stack_2d);
}

}  // namespace rastrum::lua
