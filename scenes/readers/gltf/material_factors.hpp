#pragma once

#include "scenes/readers/gltf/document.hpp"

namespace rastrum::gltf {

inline constexpr const char* kClearcoat = "KHR_materials_clearcoat";
inline constexpr const char* kSheen = "KHR_materials_sheen";
inline constexpr const char* kSpecular = "KHR_materials_specular";
inline constexpr const char* kSpecularGlossiness = "KHR_materials_pbrSpecularGlossiness";
inline constexpr const char* kTransmission = "KHR_materials_transmission";
inline constexpr const char* kVolume = "KHR_materials_volume";

/// Everything but the maps. A factor outside the range that glTF allows is moved to its end.
Material factors_of(const tinygltf::Material& source);

}  // namespace rastrum::gltf
