#include "scenes/readers/surface/materials.hpp"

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

void set_highlight(Material& material, Color specular, double exponent) {
    // Exporters pair a full specular colour with an exponent near 0 to mean a dull surface. Taken
    // literally that adds white everywhere, so wide highlights fade, as they do on real surfaces.
    constexpr double kFullStrengthExponent = 100, kLargestExponent = 1000;
    const auto strength =
        static_cast<float>(std::clamp(exponent / kFullStrengthExponent, 0.0, 1.0));
    material.specular = {specular.r * strength, specular.g * strength, specular.b * strength};
    material.shininess = static_cast<float>(std::clamp(exponent, 1.0, kLargestExponent));
}

std::array<float, 6> flipped_uv_transform(Float2 scale, Float2 offset) {
    return {scale[0], 0, offset[0], 0, scale[1], 1 - scale[1] - offset[1]};
}

Material plain_material(const Mesh& mesh) {
    Material material{.name = "default", .sides = Sides::both};
    material.point_size = 3;  // Single pixels are too faint to read as a shape.
    if (!mesh.colors.empty()) material.base_color = {1, 1, 1};
    if (std::ranges::any_of(mesh.colors, [](const Float4& color) { return color[3] < 1; })) {
        material.alpha_mode = AlphaMode::blend;
    }
    return material;
}

}  // namespace rastrum
