#pragma once

#include <map>

#include "scenes/readers/assimp/library.hpp"
#include "scenes/readers/import.hpp"
#include "scenes/readers/surface/derived_maps.hpp"

namespace rastrum::assimp {

/// Adds Assimp's materials and their images to the scene, each when it is first used.
class Materials {
public:
    Materials(const aiScene& source, Import& import);

    /// The UV set that a material's base colour map reads. Its other maps read it too.
    unsigned uv_set_of(unsigned index) const;
    MaterialId of(unsigned index, const Mesh& mesh);

private:
    const aiMaterial& material_at(unsigned index) const;
    Material convert(const aiMaterial& source, Material material);
    void add_maps(const aiMaterial& source, Material& material);
    std::optional<TextureMap> map_of(const aiMaterial& material, aiTextureType type);
    std::optional<TextureId> texture(const std::string& name);

    const aiScene& source_;
    Import& import_;
    DerivedMaps derived_{import_.scene()};
    /// By index, and whether the mesh has colours.
    std::map<std::pair<unsigned, bool>, MaterialId> materials_;
    std::map<std::string, std::optional<TextureId>> textures_;
};

}  // namespace rastrum::assimp
