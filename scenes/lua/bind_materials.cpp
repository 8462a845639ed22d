#include <fmt/core.h>

#include "scenes/lua/bindings.hpp"
#include "scenes/lua/request_key.hpp"
#include "scenes/readers/import.hpp"

namespace rastrum::lua {
namespace {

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

/// These call `visit(name, member, convert)`. Any physical field makes the material physical.
void for_each_physical_field(PhysicalMaterial& physical, const auto& visit) {
    visit("metallic", physical.metallic, to_share);
    visit("roughness", physical.roughness, to_share);
    visit("ior", physical.ior, at_least(1));
    visit("specular_weight", physical.specular_weight, to_share);
    visit("specular_tint", physical.specular_tint, to_color);
    visit("clearcoat", physical.clearcoat, to_share);
    visit("clearcoat_roughness", physical.clearcoat_roughness, to_share);
    visit("sheen", physical.sheen, to_color);
    visit("sheen_roughness", physical.sheen_roughness, to_share);
    visit("transmission", physical.transmission, to_share);
    visit("thickness", physical.thickness, at_least(0));
    visit("attenuation_color", physical.attenuation_color, to_color);
    visit("attenuation_distance", physical.attenuation_distance, [](const Value& field) {
        if (field.number() <= 0) field.refuse("a number above 0");
        return to_float(field);
    });
}

void for_each_plain_field(Material& material, const auto& visit) {
    visit("name", material.name, [](const Value& field) { return field.text(); });
    visit("color", material.base_color, to_color);
    visit("opacity", material.base_color.a, to_float);
    visit("specular", material.specular, to_color);
    visit("shininess", material.shininess, to_float);
    visit("emissive", material.emissive, to_color);
    visit("line_width", material.line_width, to_float);
    visit("point_size", material.point_size, to_float);
    visit("reflectance", material.reflectance, [](const Value& field) {
        return field.choice<Reflectance>(
            {"unlit", "blinn_phong", "phong", "metallic_roughness", "specular_glossiness"});
    });
    visit("sides", material.sides,
          [](const Value& field) { return field.choice<Sides>({"front", "back", "both"}); });
}

void for_each_field(Material& material, const auto& visit) {
    for_each_plain_field(material, visit);
    for_each_physical_field(material.physical, visit);
}

std::vector<std::string_view> field_names() {
    std::vector<std::string_view> names{"texture"};
    Material any;
    for_each_field(any, [&](const char* name, auto&, auto) { names.emplace_back(name); });
    return names;
}

void read_fields(const Value& fields, Material& material) {
    for_each_physical_field(material.physical, [&](const char* name, auto& member, auto convert) {
        const Value field = fields[name];
        if (!field.given()) return;
        member = convert(field);
        material.reflectance = Reflectance::metallic_roughness;
    });
    for_each_plain_field(material, [&](const char* name, auto& member, auto convert) {
        if (const Value field = fields[name]; field.given()) member = convert(field);
    });
}

/// Equal requests share one asset, so a script may ask inside a loop or in every frame.
template <class Id>
Id shared(Script& script, std::map<std::string, Id>& known, const std::string& key,
          const auto& make) {
    if (const auto found = known.find(key); found != known.end()) return found->second;
    script.charge(key.size());
    return known.emplace(key, make()).first->second;
}

MaterialId add_material(Script& script, Material material, const std::string& texture) {
    if (material.base_color.a < 1) material.alpha_mode = AlphaMode::blend;
    if (!texture.empty()) {
        const std::string file = script.files.find_asset(texture).string();
        script.scene.source_files.insert(file);
        material.base_color_map = TextureMap{shared(script, script.textures, file, [&] {
            return script.scene.add_texture(
                open_texture(Bytes::map_file(file), file, script.options));
        })};
        if (material.alpha_mode == AlphaMode::opaque) material.alpha_mode = AlphaMode::mask;
    }
    return script.scene.add_material(std::move(material));
}

}  // namespace

MaterialId to_material(Script& script, const Value& value) {
    if (const MaterialId* id = value.object_if<MaterialId>()) return *id;
    Material material{.sides = Sides::both};
    std::string texture;
    if (value.is_table() && value.size() == 0) {
        static const std::vector<std::string_view> names = field_names();
        value.allow_fields(names);
        texture = value["texture"].text_or("");
        if (!texture.empty()) material.base_color = {1, 1, 1};
        read_fields(value, material);
    } else if (value.given()) {
        material.base_color = to_color(value);
    }
    std::string key;
    append_key(key, texture);
    for_each_field(material,
                   [&](const char*, const auto& member, auto) { append_key(key, member); });
    return shared(script, script.materials, key,
                  [&] { return add_material(script, material, texture); });
}

void bind_materials(Script& script) {
    script.lua->define_type<MaterialId>();
    script.lua->define("rastrum", "material",
                       [&](Call& call) { call.give(to_material(script, call.next())); });
}

}  // namespace rastrum::lua
