#pragma once

#include <deque>
#include <map>
#include <set>

#include "scenes/readers/obj/mtl.hpp"
#include "scenes/readers/surface/derived_maps.hpp"

namespace rastrum::obj {

/// The materials of all the libraries that an OBJ file names. Their textures are opened on use.
/// Names are views into `model`, which gives warnings their line.
class MaterialLibrary {
public:
    MaterialLibrary(const TextFile& model, Import& import) : model_(model), import_(import) {}

    /// The rest of a `mtllib` line: one name that may hold spaces, or several.
    void open(std::string_view names);

    /// The material that `usemtl` names, or else a plain one for the mesh.
    MaterialId resolve(std::optional<std::string_view> name, const Mesh& mesh);

    /// Some exporters write `d 0` for opaque. Where that hides the whole model, it is undone.
    void reveal_if_invisible();

private:
    /// Returns the cause of a failure.
    std::optional<std::string> try_open(std::string_view name);
    const MtlMaterial* find(std::string_view name);
    Material convert(const MtlMaterial& source, Material material);
    std::optional<TextureMap> open_map(const MtlMaterial& owner, const std::optional<MtlMap>& map);

    const TextFile& model_;
    Import& import_;
    DerivedMaps derived_{import_.scene()};
    std::deque<TextFile> files_;
    std::set<std::filesystem::path> identities_;
    std::set<std::string_view> opened_, missed_;
    /// By each name, and by its looser spelling.
    std::map<std::string, MtlMaterial, std::less<>> exact_, loose_;
    std::map<std::pair<const MtlMaterial*, AlphaMode>, MaterialId> converted_;
    bool library_missing_ = false, tried_own_name_ = false;
};

}  // namespace rastrum::obj
