#include "scenes/readers/surface_materials.hpp"

#include <algorithm>
#include <cmath>

namespace rastrum {

void set_highlight(Material& material, double metallic, double roughness) {
    metallic = std::clamp(metallic, 0.0, 1.0);
    roughness = std::clamp(roughness, 0.0, 1.0);
    // The exponent whose lobe is as wide as a microfacet distribution of alpha = roughness^2
    // (Walter et al. 2007). Above 512, the highlight of a point light falls between pixels.
    const double alpha = std::max(roughness * roughness, 1e-3);
    material.shininess = static_cast<float>(std::clamp(2 / (alpha * alpha) - 2, 2.0, 512.0));
    // The base colour stays fully diffuse, so the highlight must fade as it widens or the sum
    // would clip. A metal's takes its colour.
    const double strength = 0.5 * (1 - roughness) * (1 - roughness);
    const auto tinted = [&](float base) {
        return static_cast<float>(strength * std::lerp(1.0, double{base}, metallic));
    };
    const Color& base = material.base_color;
    material.specular = {tinted(base.r), tinted(base.g), tinted(base.b)};
}

}  // namespace rastrum
