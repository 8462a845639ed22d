#include <map>

#include <fmt/format.h>

#include <rastrum/shapes.hpp>

#include "common/math/narrow.hpp"
#include "common/math/triangulate.hpp"
#include "scenes/lua/bindings.hpp"
#include "scenes/readers/import.hpp"

namespace rastrum::lua {
namespace {

std::string bytes_of(const auto&... values) {
    return (... + std::string(reinterpret_cast<const char*>(&values), sizeof(values)));
}

std::string key_of(const auto& value) { return bytes_of(value); }
std::string key_of(const std::vector<Vec2>& points) {
    return {reinterpret_cast<const char*>(points.data()), points.size() * sizeof(Vec2)};
}

/// Equal requests share one asset, so a script may ask inside a loop or in every frame.
template <class Id>
Id shared(Script& script, std::map<std::string, Id>& known, const std::string& key,
          const auto& make) {
    if (const auto found = known.find(key); found != known.end()) return found->second;
    script.charge(key.size());
    return known.emplace(key, make()).first->second;
}

/// `read` takes the arguments of `make` from a call, as a tuple.
void bind_shape(Script& script, const char* name, auto make, auto read) {
    script.lua->define(
        "rastrum", name,
        [&script, make, read, known = std::map<std::string, MeshId>()](Call& call) mutable {
            const auto arguments = read(call);
            const std::string key =
                std::apply([](const auto&... each) { return (... + key_of(each)); }, arguments);
            call.give(shared(script, known, key,
                             [&] { return script.scene.add_mesh(std::apply(make, arguments)); }));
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
    bind_shape(script, "prism", shapes::prism, [](Call& call) {
        return std::tuple{outline(call), length(call)};
    });
    bind_shape(script, "lathe", shapes::lathe, [](Call& call) {
        return std::tuple{profile(call), segments(call)};
    });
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

float to_float(const Value& field) { return static_cast<float>(field.number()); }

float to_share(const Value& field) {
    if (field.number() < 0 || field.number() > 1) field.refuse("a number from 0 to 1");
    return to_float(field);
}

auto at_least(float least) {
    return [least](const Value& field) {
        if (field.number() < least) field.refuse(fmt::format("a number of {} or more", least));
        return to_float(field);
    };
}

/// Any of these makes the material physical.
void read_physical_fields(const Value& fields, Material& material) {
    const auto read = [&](const char* name, auto& member, const auto& convert) {
        if (!fields[name].given()) return;
        member = convert(fields[name]);
        material.reflectance = Reflectance::metallic_roughness;
    };
    PhysicalMaterial& physical = material.physical;
    read("metallic", physical.metallic, to_share);
    read("roughness", physical.roughness, to_share);
    read("ior", physical.ior, at_least(1));
    read("specular_weight", physical.specular_weight, to_share);
    read("specular_tint", physical.specular_tint, to_color);
    read("clearcoat", physical.clearcoat, to_share);
    read("clearcoat_roughness", physical.clearcoat_roughness, to_share);
    read("sheen", physical.sheen, to_color);
    read("sheen_roughness", physical.sheen_roughness, to_share);
    read("transmission", physical.transmission, to_share);
    read("thickness", physical.thickness, at_least(0));
    read("attenuation_color", physical.attenuation_color, to_color);
    read("attenuation_distance", physical.attenuation_distance, [](const Value& field) {
        if (field.number() <= 0) field.refuse("a number above 0");
        return to_float(field);
    });
}

std::string physical_key(const PhysicalMaterial& p) {
    return bytes_of(p.metallic, p.roughness, p.ior, p.specular_weight, p.specular_tint, p.clearcoat,
                    p.clearcoat_roughness, p.sheen, p.sheen_roughness, p.transmission, p.thickness,
                    p.attenuation_color, p.attenuation_distance);
}

void read_material_fields(const Value& fields, Material& material) {
    const auto read = [&](const char* name, auto& member, const auto& convert) {
        if (const Value field = fields[name]; field.given()) member = convert(field);
    };
    read_physical_fields(fields, material);
    read("name", material.name, [](const Value& field) { return field.text(); });
    read("color", material.base_color, to_color);
    read("opacity", material.base_color.a, to_float);
    read("specular", material.specular, to_color);
    read("shininess", material.shininess, to_float);
    read("emissive", material.emissive, to_color);
    read("line_width", material.line_width, to_float);
    read("point_size", material.point_size, to_float);
    read("reflectance", material.reflectance, [](const Value& field) {
        return field.choice<Reflectance>(
            {"unlit", "blinn_phong", "phong", "metallic_roughness", "specular_glossiness"});
    });
    read("sides", material.sides, [](const Value& field) {
        return field.choice<Sides>({"front", "back", "both"});
    });
}

MaterialId add_material(Script& script, Material material, const std::string& texture) {
    if (material.base_color.a < 1) material.alpha_mode = AlphaMode::blend;
    if (!texture.empty()) {
        const TextureId id =
            shared(script, script.textures, script.files.find(texture).string(), [&] {
                const std::filesystem::path file = script.files.find(texture);
                return script.scene.add_texture(
                    open_texture(Bytes::map_file(file), file.string(), script.options));
            });
        material.base_color_map = TextureMap{id};
        if (material.alpha_mode == AlphaMode::opaque) material.alpha_mode = AlphaMode::mask;
    }
    return script.scene.add_material(std::move(material));
}

}  // namespace

Mesh polygon_mesh(const Script& script, const Value& vertices, const Value& faces,
                  int first_index) {
    const std::vector<Vec3> positions =
        vertices.list([](const Value& item) { return item.vec3(); });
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

MaterialId to_material(Script& script, const Value& value) {
    if (const MaterialId* id = value.object_if<MaterialId>()) return *id;
    Material m{.sides = Sides::both};
    std::string texture;
    if (value.is_table() && value.size() == 0) {
        value.allow_fields({"name",
                            "color",
                            "opacity",
                            "texture",
                            "specular",
                            "shininess",
                            "emissive",
                            "reflectance",
                            "sides",
                            "line_width",
                            "point_size",
                            "metallic",
                            "roughness",
                            "ior",
                            "specular_weight",
                            "specular_tint",
                            "clearcoat",
                            "clearcoat_roughness",
                            "sheen",
                            "sheen_roughness",
                            "transmission",
                            "thickness",
                            "attenuation_color",
                            "attenuation_distance"});
        texture = value["texture"].text_or("");
        if (!texture.empty()) m.base_color = {1, 1, 1};
        read_material_fields(value, m);
    } else if (value.given()) {
        m.base_color = to_color(value);
    }
    const std::string key =
        bytes_of(m.base_color, m.specular, m.shininess, m.emissive, m.reflectance, m.sides,
                 m.line_width, m.point_size, m.name.size()) +
        physical_key(m.physical) + m.name + texture;
    return shared(script, script.materials, key, [&] { return add_material(script, m, texture); });
}

void bind_assets(Script& script) {
    Interpreter& lua = *script.lua;
    lua.define_type<MeshId>();
    lua.define_type<MaterialId>();
    bind_shapes(script);
    lua.define("rastrum", "mesh", [&](Call& call) {
        script.require_building();
        call.give(script.scene.add_mesh(to_mesh(script, call.next())));
    });
    lua.define("rastrum", "material",
               [&](Call& call) { call.give(to_material(script, call.next())); });
}

}  // namespace rastrum::lua
