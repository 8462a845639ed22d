#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "scenes/readers/import.hpp"
#include "scenes/readers/tokenizer.hpp"

namespace rastrum::obj {

/// A map statement. Its scale and offset act on coordinates whose v runs up.
struct MtlMap {
    std::string file_name;
    std::array<float, 3> scale{1, 1, 1}, offset{};
    float bump_scale = 1;
    bool clamp = false;
    const char* position = nullptr;
};

/// A material as its library writes it.
struct MtlMaterial {
    const TextFile* library = nullptr;
    std::string name;
    std::optional<Color> diffuse;
    Color specular, emissive;
    std::optional<float> exponent, dissolve, transparency, roughness, metallic;
    bool has_highlight = true;
    std::optional<MtlMap> diffuse_map, emissive_map, opacity_map, bump_map, normal_map;
};

/// A statement that cannot be read is a warning.
std::vector<MtlMaterial> read_mtl(const TextFile& library, Import& import);

}  // namespace rastrum::obj
