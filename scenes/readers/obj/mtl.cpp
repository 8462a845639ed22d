#include "scenes/readers/obj/mtl.hpp"

#include <span>

namespace rastrum::obj {
namespace {

/// One number is a grey.
Color read_color(Tokenizer& text) {
    const float red = std::max(text.float_number(), 0.0F);
    if (!text.has_word()) return {red, red, red};
    return {red, std::max(text.float_number(), 0.0F), std::max(text.float_number(), 0.0F)};
}

/// At least one number, and as many more as follow.
void read_numbers(Tokenizer& text, std::span<float> numbers) {
    numbers[0] = text.float_number();
    for (float& number : numbers.subspan(1)) number = text.try_float().value_or(number);
}

/// False when `word` is no option, and so a part of the file's name.
bool read_map_option(std::string_view word, Tokenizer& text, MtlMap& map) {
    constexpr std::array<std::string_view, 8> kIgnoredWithOneValue{
        "-blendu", "-blendv", "-boost", "-cc", "-colorspace", "-imfchan", "-texres", "-type"};
    const std::string option = to_lower(word);
    std::array<float, 3> ignored{};
    if (option == "-s") {
        read_numbers(text, map.scale);
    } else if (option == "-o") {
        read_numbers(text, map.offset);
    } else if (option == "-t" || option == "-mm") {
        read_numbers(text, std::span(ignored).first(option == "-t" ? 3 : 2));
    } else if (option == "-bm") {
        map.bump_scale = text.float_number();
    } else if (option == "-clamp") {
        map.clamp = is_keyword(text.word(), "on");
    } else if (std::ranges::contains(kIgnoredWithOneValue, option)) {
        text.word();
    } else {
        return false;
    }
    return true;
}

/// Options may stand before or after the name, which may hold spaces.
std::optional<MtlMap> read_map(Tokenizer& text) {
    MtlMap map{.position = text.position()};
    std::string_view name;
    for (std::string_view word = text.word(); !word.empty(); word = text.word()) {
        if (!read_map_option(word, text, map))
            name = {name.empty() ? word.begin() : name.begin(), word.end()};
    }
    // A name such as "wood #2.png" looks like a comment, but a comment follows a whole name.
    if (const std::string_view rest = text.rest_of_line();
        !rest.empty() && !std::filesystem::path(name).has_extension()) {
        name = {name.empty() ? rest.begin() : name.begin(), rest.end()};
    }
    if (name.empty()) return std::nullopt;
    map.file_name = name;
    return map;
}

bool names_image(std::string_view keyword) {
    constexpr std::array<std::string_view, 5> kBare{"bump", "norm", "disp", "decal", "refl"};
    return keyword.starts_with("map_") || std::ranges::contains(kBare, keyword);
}

void read_property(const std::string& keyword, Tokenizer& text, MtlMaterial& material) {
    if (keyword == "kd") material.diffuse = read_color(text);
    if (keyword == "ks") material.specular = read_color(text);
    if (keyword == "ke") material.emissive = read_color(text);
    if (keyword == "ns") material.exponent = text.float_number();
    if (keyword == "d") {
        if (text.has_word() && text.next_is('-')) text.word();  // -halo
        material.dissolve = text.float_number();
    }
    if (keyword == "tr") material.transparency = text.float_number();
    if (keyword == "pr") material.roughness = text.float_number();
    if (keyword == "pm") material.metallic = text.float_number();
    if (keyword == "illum") material.has_highlight = text.number() >= 2;
    if (keyword == "map_kd") material.diffuse_map = read_map(text);
    if (keyword == "map_ke") material.emissive_map = read_map(text);
    if (keyword == "map_d" || keyword == "map_opacity") material.opacity_map = read_map(text);
    if (keyword == "bump" || keyword == "map_bump") material.bump_map = read_map(text);
    if (keyword == "norm" || keyword == "map_kn") material.normal_map = read_map(text);
}

}  // namespace

std::vector<MtlMaterial> read_mtl(const TextFile& library, Import& import) {
    constexpr int kMostBadStatements = 1000;
    int bad_statements = 0;
    std::vector<MtlMaterial> materials;
    for (Tokenizer text(library, library.bytes.text(), Continuation::backslash); text.seek_word();
         text.skip_line()) {
        const std::string keyword = to_lower(text.word());
        if (keyword == "newmtl") materials.push_back({&library, std::string(text.name())});
        if (materials.empty()) continue;
        try {
            if (Tokenizer copy = text; names_image(keyword)) {
                if (const auto map = read_map(copy))
                    import.mention(map->file_name, library.path.parent_path());
            }
            read_property(keyword, text, materials.back());
        } catch (const FileError& error) {
            if (++bad_statements > kMostBadStatements) throw;
            import.warn(error);
        }
    }
    return materials;
}

}  // namespace rastrum::obj
