#pragma once

#include <map>
#include <optional>
#include <vector>

#include "scenes/readers/gltf/document.hpp"

namespace rastrum::gltf {

struct BoundMaterial {
    MaterialId id{};
    /// The file's TEXCOORD sets that become the mesh's sets 0 and 1.
    std::vector<int> uv_sets;
};

/// Adds materials and their images to the scene, each when it is first used.
class Materials {
public:
    Materials(const Document& document, Import& import);

    /// Honours the chosen variant.
    const BoundMaterial& of(const tinygltf::Primitive& primitive);

private:
    struct TextureReference;

    int material_index(const tinygltf::Primitive& primitive) const;
    BoundMaterial convert(const tinygltf::Material& source);
    std::optional<TextureMap> map_of(const TextureReference& reference, std::vector<int>& uv_sets);
    std::optional<TextureId> image(int index);

    const Document& document_;
    Import& import_;
    std::optional<int> variant_;
    std::map<int, BoundMaterial> materials_;
    std::map<int, std::optional<TextureId>> images_;
};

}  // namespace rastrum::gltf
