
#include <fmt/format.h>

#include <rastrum/shapes.hpp>

#include "common/math/narrow.hpp"
#include "common/math/triangulate.hpp"
#include "scenes/lua/bindings.hpp"
#include "scenes/lua/request_key.hpp"
#include "scenes/lua/shape_cache.hpp"

namespace rastrum::lua {
namespace {

/// `read` takes the arguments of `make` from a call, as a tuple.
void bind_shape(Script& script, const char* name, auto make, auto read) {
    script.lua->define(
        "rastrum", name, [shapes = ShapeCache(script), make, read](Call& call) mutable {
            const auto arguments = read(call);
            std::string key;
            std::apply([&](const auto&... each) { (append_key(key, each), ...); }, arguments);
            shapes.give(call, key, [&] { return std::apply(make, arguments); });
        });
}

double length(Call& call) { return call.next().number_or(1); }

int segments(Call& call) {
    const Value count = call.next();
    return count.given() ? count.integer() : shapes::kDefaultSegments;
}

/// A triangulation cannot be interrupted, and at worst takes the square of this.
void check_corner_count(const Value& corners, std::size_t least, std::size_t most = 32768) {
    if (corners.size() < least || corners.size() > most)
        corners.refuse(fmt::format("a table of {} to {} corners", least, most));
}

std::vector<Vec2> points(const Value& table) {
    return table.list([](const Value& point) { return point.vec2(); });
}

std::vector<Vec2> outline(Call& call) {
    check_corner_count(call.peek(), 3);
    return points(call.next());
}

std::vector<Vec2> profile(Call& call) {
    check_corner_count(call.peek(), 2, shapes::kMaxSegments);
    return points(call.next());
}

void bind_shapes(Script& script) {
    // Braces read the arguments from left to right.
    const auto round = [](Call& call) { return std::tuple{length(call), segments(call)}; };
    const auto upright = [](Call& call) {
        return std::tuple{length(call), length(call), segments(call)};
    };
    bind_shape(script, "sphere", shapes::sphere, round);
    bind_shape(script, "disc", shapes::disc, round);
    bind_shape(script, "cylinder", shapes::cylinder, upright);
    bind_shape(script, "cone", shapes::cone, upright);
    bind_shape(script, "torus", shapes::torus, [](Call& call) {
        const double radius = length(call);
        return std::tuple{radius, call.next().number_or(radius / 4), segments(call)};
    });
    bind_shape(script, "box", shapes::box, [](Call& call) {
        return std::tuple{call.remaining() == 0 ? Vec3{1, 1, 1} : read_factors(call)};
    });
    bind_shape(script, "plane", shapes::plane, [](Call& call) {
        const double width = length(call);
        return std::tuple{Vec2{width, call.next().number_or(width)}};
    });
    bind_shape(script, "polygon", shapes::polygon,
               [](Call& call) { return std::tuple<std::vector<Vec2>>{outline(call)}; });
    bind_shape(script, "prism", shapes::prism,
               [](Call& call) { return std::tuple{outline(call), length(call)}; });
    bind_shape(script, "lathe", shapes::lathe,
               [](Call& call) { return std::tuple{profile(call), segments(call)}; });
}

Mesh to_mesh(const Script& script, const Value& fields) {
    fields.allow_fields({"name", "positions", "faces", "normals", "uvs", "colors"});
    Mesh mesh = polygon_mesh(script, fields["positions"], fields["faces"], 1);
    mesh.name = fields["name"].text_or("");
    const auto read = [&](const char* name, auto& attribute, const auto& convert) {
        if (fields[name].given()) attribute = fields[name].list(convert);
    };
    read("normals", mesh.normals, [](const Value& item) { return to_float3(item.vec3()); });
    read("uvs", mesh.uvs[0], [](const Value& item) {
        const Vec2 uv = item.vec2();
        return Float2{static_cast<float>(uv.x), static_cast<float>(uv.y)};
    });
    read("colors", mesh.colors, [](const Value& item) {
        const Color color = to_color(item);
        return Float4{color.r, color.g, color.b, color.a};
    });
    return mesh;
}

}  // namespace

Mesh polygon_mesh(const Script& script, const Value& vertices, const Value& faces,
                  int first_index) {
    const std::vector<Vec3> positions = vertices.list(to_point);
    Mesh mesh;
    for (const Vec3 position : positions) mesh.positions.push_back(to_float3(position));
    if (faces.size() == 0) faces.refuse("a table of faces");
    faces.each([&](const Value& face) {
        check_corner_count(face, 3);
        script.lua->check_limits(2 * mesh.indices.size() * sizeof(std::uint32_t));
        std::vector<Vec3> corners;
        const std::vector<std::uint32_t> indices = face.list([&](const Value& item) {
            const std::int64_t index = std::int64_t{item.integer()} - first_index;
            if (index < 0 || index >= std::ssize(positions)) {
                item.refuse(fmt::format("an index from {} to {}", first_index,
                                        std::ssize(positions) - 1 + first_index));
            }
            corners.push_back(positions[index]);
            return static_cast<std::uint32_t>(index);
        });
        std::vector<std::uint32_t> triangles;
        triangulate(corners, triangles);
        for (const std::uint32_t corner : triangles) mesh.indices.push_back(indices[corner]);
    });
    return mesh;
}

void bind_meshes(Script& script) {
    Interpreter& lua = *script.lua;
    lua.define_type<MeshId>();

    bind_shapes(script);
    lua.define("rastrum", "mesh", [&](Call& call) {
        script.require_building();
        call.give(script.scene.add_mesh(to_mesh(script, call.next())));
    });
}

}  // namespace rastrum::lua
