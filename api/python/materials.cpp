#include <functional>
#include <limits>

#include "api/python/bindings.hpp"
#include "api/python/colors.hpp"
#include "api/python/results.hpp"

namespace rastrum::python {
namespace {

/// Made with the GIL, and applied without it.
using Change = std::function<void(Material&)>;

/// Both a property of `Material` and a keyword of `Scene.add_material`.
struct Field {
    std::string name, accepts, returns;
    std::function<Change(nb::handle value, const SharedScene&)> parse;
    std::function<nb::object(Material&, const SharedScene&)> show;
};

template <class T>
T& member_of(Material& material, T Material::* member) {
    return material.*member;
}

/// As in Lua scenes, whoever sets a physical field wants a physical material.
template <class T>
T& member_of(Material& material, T PhysicalMaterial::* member) {
    if (material.reflectance != Reflectance::specular_glossiness)
        material.reflectance = Reflectance::metallic_roughness;
    return material.physical.*member;
}

template <class T>
T cast_to(nb::handle value, const char* name, const char* type) {
    std::optional<T> result;
    if (nb::try_cast(value, result) && result) return *result;
    throw nb::type_error(
        fmt::format("{} must be {}, not {}", name, type, nb::inst_name(value).c_str()).c_str());
}

Field field(const char* name, const char* accepts, const char* returns, auto member,
            const auto& parse, const auto& show) {
    return {name, accepts, returns,
            [=](nb::handle value, const SharedScene& scene) -> Change {
                return [member, parsed = parse(value, scene)](Material& material) {
                    member_of(material, member) = parsed;
                };
            },
            [=](Material& material, const SharedScene& scene) -> nb::object {
                return nb::cast(show(member_of(material, member), scene));
            }};
}

float to_number(nb::handle value, const char* name, float least, float most) {
    const auto number = cast_to<float>(value, name, "a number");
    require(number >= least && number <= most, name,
            fmt::format("from {:g} to {:g}, not {}", least, most, number));
    return number;
}

Field number(const char* name, auto member, float least = 0, float most = 1) {
    return field(
        name, "float", "float", member,
        [=](nb::handle value, const SharedScene&) { return to_number(value, name, least, most); },
        [](float value, const SharedScene&) { return value; });
}

Field color(const char* name, auto member) {
    return field(
        name, "str | numpy.typing.ArrayLike", "numpy.typing.NDArray[numpy.float32]", member,
        [=](nb::handle value, const SharedScene&) { return to_linear_color(value, name); },
        [](Color value, const SharedScene&) { return to_array<float>(std::vector{value}, {4}); });
}

Field map(const char* name, auto member) {
    return field(
        name, "rastrum.Texture | None", "rastrum.Texture | None", member,
        [=](nb::handle value, const SharedScene& scene) -> std::optional<TextureMap> {
            if (value.is_none()) return std::nullopt;
            return cast_to<TextureHandle>(value, name, "a Texture from Scene.add_texture")
                .within(scene, "texture");
        },
        [](const std::optional<TextureMap>& value, const SharedScene& scene) {
            return value ? std::optional(TextureHandle{scene, *value}) : std::nullopt;
        });
}

template <class Enum>
Field choice(const char* name, Enum Material::* member,
             const std::vector<std::string_view>& names) {
    return field(
        name, "str", "str", member,
        [=](nb::handle value, const SharedScene&) {
            return to_choice<Enum>(cast_to<std::string>(value, name, "a str"), name, names);
        },
        [=](Enum value, const SharedScene&) {
            return std::string(names.at(static_cast<std::size_t>(value)));
        });
}

Field name_field() {
    return field(
        "name", "str", "str", &Material::name,
        [](nb::handle value, const SharedScene&) {
            return cast_to<std::string>(value, "name", "a str");
        },
        [](const std::string& value, const SharedScene&) { return to_text(value); });
}

Field opacity_field() {
    return {"opacity", "float", "float",
            [](nb::handle value, const SharedScene&) -> Change {
                return [alpha = to_number(value, "opacity", 0, 1)](Material& material) {
                    material.base_color.a = alpha;
                };
            },
            [](Material& material, const SharedScene&) { return nb::cast(material.base_color.a); }};
}

/// In the order in which they are applied: what a field implies, a later one may override.
std::vector<Field> make_fields() {
    using Physical = PhysicalMaterial;
    using Limits = std::numeric_limits<float>;
    return {
        name_field(),
        map("texture", &Material::base_color_map),
        color("color", &Material::base_color),
        opacity_field(),
        color("specular", &Material::specular),
        number("shininess", &Material::shininess, 0, Limits::max()),
        color("emissive", &Material::emissive),
        map("emissive_texture", &Material::emissive_map),
        map("normal_texture", &Material::normal_map),
        number("normal_scale", &Material::normal_scale, Limits::lowest(), Limits::max()),
        number("metallic", &Physical::metallic),
        number("roughness", &Physical::roughness),
        map("metallic_roughness_texture", &Physical::metallic_roughness_map),
        map("occlusion_texture", &Physical::occlusion_map),
        number("occlusion_strength", &Physical::occlusion_strength),
        number("ior", &Physical::ior, 1, Limits::max()),
        number("specular_weight", &Physical::specular_weight),
        color("specular_tint", &Physical::specular_tint),
        number("clearcoat", &Physical::clearcoat),
        number("clearcoat_roughness", &Physical::clearcoat_roughness),
        color("sheen", &Physical::sheen),
        number("sheen_roughness", &Physical::sheen_roughness),
        number("transmission", &Physical::transmission),
        number("thickness", &Physical::thickness, 0, Limits::max()),
        color("attenuation_color", &Physical::attenuation_color),
        number("attenuation_distance", &Physical::attenuation_distance, Limits::min(),
               Limits::infinity()),
        number("line_width", &Material::line_width, 0, kMaxStrokeSize),
        number("point_size", &Material::point_size, 0, kMaxStrokeSize),
        choice("sides", &Material::sides, {"front", "back", "both"}),
        number("alpha_cutoff", &Material::alpha_cutoff),
        choice("alpha_mode", &Material::alpha_mode, {"opaque", "mask", "blend"}),
        choice("reflectance", &Material::reflectance,
               {"unlit", "blinn_phong", "phong", "metallic_roughness", "specular_glossiness"}),
    };
}

const std::vector<Field>& fields() {
    static const std::vector<Field> table = make_fields();
    return table;
}

/// An alpha that falls below 1 is meant to show.
void apply_change(const Change& change, Material& material) {
    const float alpha_before = material.base_color.a;
    change(material);
    if (material.base_color.a < alpha_before) material.alpha_mode = AlphaMode::blend;
}

MaterialHandle add_material(const SharedScene& scene, const nb::kwargs& given) {
    for (const auto [key, value] : given) {
        const auto name = nb::cast<std::string>(key);
        if (!std::ranges::contains(fields(), name, &Field::name))
            throw nb::type_error(fmt::format("a material has no field '{}'", name).c_str());
    }
    Material material{.sides = Sides::both};
    if (given.contains("texture") && !given["texture"].is_none()) {
        material.base_color = {1, 1, 1};
        material.alpha_mode = AlphaMode::mask;
    }
    for (const Field& each : fields()) {
        if (given.contains(each.name.c_str()))
            apply_change(each.parse(given[each.name.c_str()], scene), material);
    }
    return {scene, scene.write([&](Scene& own) { return own.add_material(material); })};
}

void bind_property(nb::class_<MaterialHandle>& type, const Field& bound) {
    const auto get = [&bound](const MaterialHandle& self) {
        Material copy = self.scene.read([&](const Scene& own) { return own.material(self.id); });
        return bound.show(copy, self.scene);
    };
    const auto set = [&bound](const MaterialHandle& self, nb::handle value) {
        const Change change = bound.parse(value, self.scene);
        self.scene.write([&](Scene& own) {
            Material material = own.material(self.id);
            apply_change(change, material);
            own.set_material(self.id, std::move(material));
        });
    };
    const std::string getter = fmt::format("def {}(self) -> {}", bound.name, bound.returns);
    const std::string setter =
        fmt::format("def {}(self, value: {}, /) -> None", bound.name, bound.accepts);
    type.def_prop_rw(bound.name.c_str(), get, set, nb::for_getter(nb::sig(getter.c_str())),
                     nb::for_setter(nb::sig(setter.c_str())), nb::for_setter("value"_a.none()));
}

}  // namespace

void bind_materials(Classes& classes) {
    std::string keywords;
    for (const Field& each : fields()) {
        bind_property(classes.material, each);
        keywords += fmt::format(", {}: {} = ...", each.name, each.accepts);
    }
    const std::string signature =
        fmt::format("def add_material(self, *{}) -> rastrum.Material", keywords);
    classes.scene
        .def("add_material", add_material, nb::sig(signature.c_str()),
             "Blinn-Phong, until a physical field such as `roughness` is given.")
        .def_prop_ro("materials", [](const SharedScene& self) {
            return all_handles<MaterialId>(
                self, self.read([](const Scene& own) { return own.materials().size(); }));
        });
}

}  // namespace rastrum::python
