#pragma once

#include <optional>

#include <rastrum/scene.hpp>

/// Older formats have maps that `Material` lacks. These express them in those that it has, and
/// decode nothing until a frame needs the result.
namespace rastrum {

/// Makes the material blend by `opacity`: by the image's alpha if it has any, else by its
/// brightness. It becomes the alpha of the base colour map, and is laid on as that map is.
void set_opacity_map(Material& material, const TextureMap& opacity, Scene& scene);

/// Turns heights into a normal map. Exporters also put normal maps in a bump map's place, and an
/// image that looks like one is used as it is.
void set_bump_map(Material& material, const TextureMap& bump, Scene& scene);

}  // namespace rastrum
