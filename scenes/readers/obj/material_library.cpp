#include "scenes/readers/obj/material_library.hpp"

#include <iomanip>
#include <sstream>

#include <fmt/core.h>

#include "scenes/readers/surface/materials.hpp"
#include "scenes/readers/text_encoding.hpp"

namespace rastrum::obj {
namespace {

std::string loose_name(std::string_view name) { return to_lower(without_comment(name)); }

/// Spaces part names, except in quotes or after a backslash.
std::vector<std::string> split_names(std::string_view text) {
    std::vector<std::string> names;
    std::istringstream list{std::string(text)};
    for (std::string word; list >> std::quoted(word, '"', '\0');) {
        if (!names.empty() && names.back().ends_with('\\')) {
            names.back() += " " + word;
        } else {
            names.push_back(word);
        }
    }
    return names;
}

bool is_black(Color color) { return color.r == 0 && color.g == 0 && color.b == 0; }

/// `Tr` is 1 - `d`, except that some exporters write `Tr 1` for opaque.
float opacity_of(const MtlMaterial& source) {
    const float transparency = source.transparency.value_or(0);
    return std::clamp(source.dissolve.value_or(transparency < 1 ? 1 - transparency : 1), 0.0F,
                      1.0F);
}

void apply_highlight(const MtlMaterial& source, Material& material) {
    if (source.roughness || source.metallic) {
        PhysicalMaterial& physical = material.physical;
        material.reflectance = Reflectance::metallic_roughness;
        physical.metallic = std::clamp<float>(source.metallic.value_or(0), 0, 1);
        physical.roughness = std::clamp<float>(source.roughness.value_or(physical.roughness), 0, 1);
    } else {
        set_highlight(material, source.has_highlight ? source.specular : Color{},
                      source.exponent.value_or(material.shininess));
    }
}

}  // namespace

std::optional<std::string> MaterialLibrary::try_open(std::string_view name) {
    try {
        const std::filesystem::path path =
            import_.find(std::string(name), model_.path.parent_path());
        if (identities_.contains(identity_of(path))) return std::nullopt;
        files_.push_back({path, as_utf8(Bytes::map_file(path))});
        identities_.insert(identity_of(path));
    } catch (const InputError& error) {
        return error.what();
    }
    for (const MtlMaterial& material : read_mtl(files_.back(), import_)) {
        exact_.emplace(material.name, material);
        loose_.emplace(loose_name(material.name), material);
    }
    return std::nullopt;
}

void MaterialLibrary::open(std::string_view names) {
    if (names.empty() || !opened_.insert(names).second) return;
    const auto failure = try_open(names);
    if (!failure || !try_open(without_comment(names))) return;

    std::vector<std::string> failures;
    const std::vector<std::string> several = split_names(without_comment(names));
    for (const std::string& name : several) {
        if (const auto cause = try_open(name)) failures.push_back(*cause);
    }
    if (failures.size() == several.size()) failures = {*failure};
    library_missing_ = library_missing_ || !failures.empty();
    for (const std::string& cause : failures) {
        if (import_.has_enough_warnings()) break;
        import_.warn(model_.place(names.begin()), "material library " + cause);
    }
}

const MtlMaterial* MaterialLibrary::find(std::string_view name) {
    // A model that was renamed together with its library still names the old one.
    if (files_.empty() && !std::exchange(tried_own_name_, true)) {
        try_open(model_.path.stem().string() + ".mtl");
    }
    if (const auto found = exact_.find(name); found != exact_.end()) return &found->second;
    if (const auto found = loose_.find(loose_name(name)); found != loose_.end())
        return &found->second;

    const bool means_none = name.empty() || name == "(null)";
    if (!means_none && !library_missing_ && !import_.has_enough_warnings() &&
        missed_.insert(name).second) {
        import_.warn(model_.place(name.begin()),
                     fmt::format("material {} is not defined", quote(name)));
    }
    return nullptr;
}

MaterialId MaterialLibrary::resolve(std::optional<std::string_view> name, const Mesh& mesh) {
    const MtlMaterial* const source = name ? find(*name) : nullptr;
    const Material plain = plain_material(mesh);
    const auto [entry, is_new] = converted_.try_emplace({source, plain.alpha_mode});
    if (is_new) {
        entry->second =
            import_.scene().add_material(source != nullptr ? convert(*source, plain) : plain);
    }
    return entry->second;
}

void MaterialLibrary::reveal_if_invisible() {
    Scene& scene = import_.scene();
    const auto shows = [&](const auto& entry) {
        return scene.material(entry.second).base_color.a > 0;
    };
    if (converted_.empty() || std::ranges::any_of(converted_, shows)) return;
    import_.warn("every material has 'd 0', which would hide the model; it is drawn opaque");
    for (const auto& entry : converted_) {
        Material material = scene.material(entry.second);
        material.base_color.a = 1;
        material.alpha_mode = AlphaMode::opaque;
        scene.set_material(entry.second, material);
    }
}

std::optional<TextureMap> MaterialLibrary::open_map(const MtlMaterial& owner,
                                                    const std::optional<MtlMap>& map) {
    if (!map) return std::nullopt;
    const TextFile& library = *owner.library;
    const auto texture = import_.texture_file(map->file_name, library.path.parent_path(),
                                              [&] { return library.place(map->position); });
    if (!texture) return std::nullopt;
    const Wrap wrap = map->clamp ? Wrap::clamp : Wrap::repeat;

    return TextureMap{.texture = *texture,
                      .sampler = {wrap, wrap},
                      .uv_transform = flipped_uv_transform({map->scale[0], map->scale[1]},
                                                           {map->offset[0], map->offset[1]})};
}

Material MaterialLibrary::convert(const MtlMaterial& source, Material material) {
    material.name = source.name;
    material.base_color_map = open_map(source, source.diffuse_map);
    // Exporters write black beside a map to mean the map alone.
    if (source.diffuse && !(source.diffuse_map && is_black(*source.diffuse))) {
        material.base_color = *source.diffuse;
    } else if (material.base_color_map) {
        material.base_color = {1, 1, 1};
    }
    apply_highlight(source, material);

    material.emissive_map = open_map(source, source.emissive_map);
    if (!source.emissive_map) material.emissive = source.emissive;
    if (material.emissive_map)
        material.emissive = is_black(source.emissive) ? Color{1, 1, 1} : source.emissive;

    material.base_color.a = opacity_of(source);
    if (material.base_color.a < 1) material.alpha_mode = AlphaMode::blend;
    if (const auto map = open_map(source, source.opacity_map)) {
        if (material.base_color.a == 0) material.base_color.a = 1;
        derived_.set_opacity_map(material, *map);
    }

    material.normal_map = open_map(source, source.normal_map);
    if (material.normal_map) {
        material.normal_scale = source.normal_map->bump_scale;
    } else if (const auto map = open_map(source, source.bump_map)) {
        derived_.set_bump_map(material, *map);
        material.normal_scale = source.bump_map->bump_scale;
    }
    return material;
}

}  // namespace rastrum::obj
