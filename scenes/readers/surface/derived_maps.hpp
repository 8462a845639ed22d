#pragma once

#include <map>
#include <optional>

#include <rastrum/scene.hpp>

namespace rastrum {

/// Older formats have maps that `Material` lacks. This expresses them in those that it has, once
/// for all the materials that share them, and decodes nothing until a frame needs the result.
class DerivedMaps {
public:
    explicit DerivedMaps(Scene& scene) : scene_(scene) {}

    /// Makes the material blend by `opacity`: by the image's alpha if it has any, else by its
    /// brightness. It becomes the alpha of the base colour map, and is laid on as that map is.
    void set_opacity_map(Material& material, const TextureMap& opacity);

    /// Turns heights into a normal map. Exporters also put normal maps in a bump map's place, and
    /// an image that looks like one is used as it is.
    void set_bump_map(Material& material, const TextureMap& bump);

private:
    Scene& scene_;
    std::map<std::pair<std::optional<TextureId>, TextureId>, TextureId> by_color_and_opacity_;
    std::map<TextureId, TextureId> by_heights_;
};

}  // namespace rastrum
