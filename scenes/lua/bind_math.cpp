#include <rastrum/color_spaces.hpp>

#include "scenes/lua/bindings.hpp"

namespace rastrum::lua {
namespace {

void give_point(Call& call, Vec3 point) {
    for (const double part : {point.x, point.y, point.z}) call.give(part);
}

void bind_angles(Interpreter& lua) {
    lua.define("rastrum", "degrees", [](Call& call) { call.give(degrees(call.number())); });
    lua.define("rastrum", "radians", [](Call& call) { call.give(radians(call.number())); });
    lua.define_method<Angle>("in_degrees",
                             [](Call& call) { call.give(call.object<Angle>().in_degrees()); });
    lua.define_method<Angle>("in_radians",
                             [](Call& call) { call.give(call.object<Angle>().in_radians()); });
}

void bind_matrix_makers(Interpreter& lua) {
    lua.define("rastrum", "translation",
               [](Call& call) { call.give(translation(read_point(call))); });
    lua.define("rastrum", "scaling", [](Call& call) { call.give(scaling(read_factors(call))); });
    lua.define("rastrum", "rotation", [](Call& call) {
        if (call.peek().is_table()) return call.give(rotation(to_euler(call.next())));
        const Angle angle = to_angle(call.next());
        call.give(rotation(angle, call.vec3()));
    });
    lua.define("rastrum", "quaternion", [](Call& call) {
        call.give(rotation(Quaternion{call.number(), call.number(), call.number(), call.number()}));
    });
    lua.define("rastrum", "matrix", [](Call& call) {
        Matrix4 matrix;
        if (call.peek().given()) {
            const auto by_rows = call.next().numbers<16>();
            for (int i = 0; i < 16; ++i) matrix(i / 4, i % 4) = by_rows[i];
        }
        call.give(matrix);
    });
}

void bind_matrix_methods(Interpreter& lua) {
    lua.define_method<Matrix4>("__mul", [](Call& call) {
        const auto left = call.object<Matrix4>();
        call.give(left * call.object<Matrix4>());
    });
    lua.define_method<Matrix4>("__eq", [](Call& call) {
        const Matrix4 *left = call.next().object_if<Matrix4>(),
                      *right = call.next().object_if<Matrix4>();
        if (left && right && *left == *right) call.give_argument(1);
    });
    lua.define_method<Matrix4>("inverse",
                               [](Call& call) { call.give(inverse(call.object<Matrix4>())); });
    lua.define_method<Matrix4>("transform_point", [](Call& call) {
        const auto matrix = call.object<Matrix4>();
        give_point(call, transform_point(matrix, read_point(call)));
    });
    lua.define_method<Matrix4>("transform_direction", [](Call& call) {
        const auto matrix = call.object<Matrix4>();
        give_point(call, transform_direction(matrix, read_point(call)));
    });
    lua.define_method<Matrix4>("at", [](Call& call) {
        const auto matrix = call.object<Matrix4>();
        const int row = call.next().integer(), column = call.next().integer();
        if (row < 1 || row > 4 || column < 1 || column > 4)
            throw InputError("rows and columns count from 1 to 4");
        call.give(matrix(row - 1, column - 1));
    });
}

/// Linear light, in the form of the other spaces.
struct Linear {
    double r, g, b;
};

Color color_of(Linear c) {
    return {static_cast<float>(c.r), static_cast<float>(c.g), static_cast<float>(c.b)};
}
Color color_of(const auto& coordinates) { return rastrum::to_color(coordinates); }

/// Defines `rastrum.<name>(a, b, c, alpha)`, and the method of that name that gives a, b and c
/// back.
template <class Space>
void bind_color_space(Interpreter& lua, const char* name, Space (*convert)(Color)) {
    lua.define("rastrum", name, [](Call& call) {
        if (call.remaining() == 1) return call.give(to_color(call.next()));
        Color color = color_of(Space{call.number(), call.number(), call.number()});
        color.a = static_cast<float>(call.next().number_or(1));
        call.give(color);
    });
    lua.define_method<Color>(name, [convert](Call& call) {
        const auto [first, second, third] = convert(call.object<Color>());
        give_point(call, {first, second, third});
    });
}

void bind_colors(Interpreter& lua) {
    bind_color_space<Linear>(lua, "linear", [](Color c) { return Linear{c.r, c.g, c.b}; });
    bind_color_space(lua, "srgb", to_srgb);
    bind_color_space(lua, "xyz", to_xyz);
    bind_color_space(lua, "lab", to_lab);
    bind_color_space(lua, "luv", to_luv);
    lua.define("rastrum", "delta_e", [](Call& call) {
        const Lab first = to_lab(to_color(call.next()));
        call.give(delta_e(first, to_lab(to_color(call.next()))));
    });
}

}  // namespace

Angle to_angle(const Value& value) {
    if (const Angle* angle = value.object_if<Angle>()) return *angle;
    value.refuse("an angle from rastrum.degrees or rastrum.radians");
}

Euler to_euler(const Value& value) {
    value.allow_fields({"x", "y", "z", "order"});
    if (value.size() != 0) value.refuse("a table with the angles x, y or z by name");
    const auto angle = [&](const char* axis) {
        return value[axis].given() ? to_angle(value[axis]) : Angle{};
    };
    Euler angles{angle("x"), angle("y"), angle("z")};
    if (const Value order = value["order"]; order.given()) {
        const std::initializer_list<std::string_view> orders{"xyz", "xzy", "yxz",
                                                             "yzx", "zxy", "zyx"};
        angles.order = orders.begin()[order.choice<std::size_t>(orders)];
    }
    return angles;
}

Color to_color(const Value& value) {
    if (const Color* color = value.object_if<Color>()) return *color;
    if (value.is_text()) return rastrum::to_color(parse_hex_color(value.text()));
    if (!value.is_table()) value.refuse("a colour");
    std::array<double, 4> parts{0, 0, 0, 1};
    value.read_numbers(std::span(parts).first(value.size() == 4 ? 4 : 3));
    Color color = color_of(Linear{parts[0], parts[1], parts[2]});
    color.a = static_cast<float>(parts[3]);
    return color;
}

Vec3 to_point(const Value& value) {
    if (!value.is_table() || value.size() != 2) return value.vec3();
    const Vec2 point = value.vec2();
    return {point.x, point.y, 0};
}

Vec3 read_point(Call& call) {
    if (call.peek().is_table()) return to_point(call.next());
    return {call.number(), call.number(), call.next().number_or(0)};
}

Vec3 to_factors(const Value& value) {
    if (!value.is_table()) return Vec3{1, 1, 1} * value.number();
    return to_point(value) + Vec3{0, 0, value.size() == 2 ? 1.0 : 0.0};
}

Vec3 read_factors(Call& call) {
    if (call.remaining() <= 1) return to_factors(call.next());
    return {call.number(), call.number(), call.next().number_or(1)};
}

void bind_math(Script& script) {
    bind_angles(*script.lua);
    bind_matrix_makers(*script.lua);
    bind_matrix_methods(*script.lua);
    bind_colors(*script.lua);
}

}  // namespace rastrum::lua
