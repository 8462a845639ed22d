#include "scenes/readers/surface/materials.hpp"

#include <algorithm>

namespace rastrum {

void set_highlight(Material& material, Color specular, double exponent) {
    // Exporters pair a full specular colour with an exponent near 0 to mean a dull surface. Taken
    // literally that adds white everywhere, so wide highlights fade, as they do on real surfaces.
    constexpr double kFullStrengthExponent = 100, kLargestExponent = 1000;
    const auto strength =
        static_cast<float>(std::clamp(exponent / kFullStrengthExponent, 0.0, 1.0));
    material.reflectance = Reflectance::blinn_phong;
    material.specular = {specular.r * strength, specular.g * strength, specular.b * strength};
    material.shininess = static_cast<float>(std::clamp(exponent, 1.0, kLargestExponent));
}

std::array<float, 6> flipped_uv_transform(Float2 scale, Float2 offset) {
    return {scale[0], 0, offset[0], 0, scale[1], 1 - scale[1] - offset[1]};
}

Material plain_material(const Mesh& mesh) {
    // A cool satin grey, dark enough that tone mapping keeps the lit faces of a part apart.
    Material material{.name = "default",
                      .reflectance = Reflectance::metallic_roughness,
                      .base_color = {0.56F, 0.59F, 0.63F},
                      .sides = Sides::both,
                      .physical = {.roughness = 0.45F}};
    material.point_size = 3;  // Single pixels are too faint to read as a shape.
    if (!mesh.colors.empty()) material.base_color = {1, 1, 1};
    if (std::ranges::any_of(mesh.colors, [](const Float4& color) { return color[3] < 1; })) {
        material.alpha_mode = AlphaMode::blend;
    }
    return material;
}

}  // namespace rastrum
