#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>

#include <rastrum/color.hpp>
#include <rastrum/image.hpp>

namespace rastrum {

enum class TextureId : std::uint32_t {};

/// An image that is decoded only when a frame needs it.
struct Texture {
    std::string name;
    Size size;
    /// Returns an image of `size`, or throws InputError. May be called from any thread.
    std::function<Image()> decode;
};

/// A texture of pixels that are already in memory.
Texture make_texture(Image image, std::string name = {});

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };

struct Sampler {
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    Filter magnify = Filter::linear, minify = Filter::linear;
    MipFilter mip = MipFilter::linear;
    friend bool operator==(const Sampler&, const Sampler&) = default;
};

/// How a material reads a texture.
struct TextureMap {
    TextureId texture{};
    Sampler sampler;
    int uv_set = 0;  ///< 0 or 1.
    /// Two rows: u' = [0] u + [1] v + [2], and v' = [3] u + [4] v + [5].
    std::array<float, 6> uv_transform{1, 0, 0, 0, 1, 0};
    friend bool operator==(const TextureMap&, const TextureMap&) = default;
};

enum class Reflectance : std::uint8_t {
    unlit,                ///< The base colour alone.
    blinn_phong,          ///< Lambert, and `specular * (N.H)^shininess`.
    phong,                ///< Lambert, and `specular * (R.V)^shininess`.
    metallic_roughness,   ///< As in glTF 2.0, with `Material::physical`.
    specular_glossiness,  ///< The same, but `base_color` is diffuse and `specular` is F0.
};

enum class AlphaMode : std::uint8_t {
    opaque,  ///< Alpha is ignored.
    mask,    ///< A hole where alpha is below `alpha_cutoff`.
    blend,   ///< Composited far to near at every sample.
};

/// The faces that are drawn. A back face is lit with its normal reversed.
enum class Sides : std::uint8_t { front, back, both };

/// What the two physical reflectances read, named as in glTF 2.0 and its extensions. Each map
/// multiplies its factor. Those of a colour are sRGB, and the others linear.
struct PhysicalMaterial {
    float metallic = 0, roughness = 0.5F;
    std::optional<TextureMap> metallic_roughness_map;  ///< Roughness in G, metallic in B.
    /// `specular_glossiness` only: RGB multiplies `Material::specular`, and A `1 - roughness`.
    std::optional<TextureMap> specular_glossiness_map;
    float occlusion_strength = 1;
    std::optional<TextureMap> occlusion_map;  ///< R.

    float ior = 1.5F;
    float specular_weight = 1;
    Color specular_tint{1, 1, 1};
    std::optional<TextureMap> specular_weight_map;  ///< A.
    std::optional<TextureMap> specular_tint_map;

    float clearcoat = 0, clearcoat_roughness = 0, clearcoat_normal_scale = 1;
    std::optional<TextureMap> clearcoat_map;            ///< R.
    std::optional<TextureMap> clearcoat_roughness_map;  ///< G.
    std::optional<TextureMap> clearcoat_normal_map;

    Color sheen{0, 0, 0};
    float sheen_roughness = 0;
    std::optional<TextureMap> sheen_map;
    std::optional<TextureMap> sheen_roughness_map;  ///< A.

    float transmission = 0;
    float thickness = 0;  ///< In the mesh's units. 0 is a thin wall, which does not refract.
    std::optional<TextureMap> transmission_map;  ///< R.
    std::optional<TextureMap> thickness_map;     ///< G.
    /// What white becomes over `attenuation_distance`, in world units.
    Color attenuation_color{1, 1, 1};
    float attenuation_distance = std::numeric_limits<float>::infinity();

    friend bool operator==(const PhysicalMaterial&, const PhysicalMaterial&) = default;
};

/// Under an environment, or in a scene with no lights of its own, the two Phong reflectances are
/// drawn as the physical material that looks most like them.
struct Material {
    std::string name;
    Reflectance reflectance = Reflectance::blinn_phong;
    Color base_color{0.8F, 0.8F, 0.8F, 1};
    Color specular{0.2F, 0.2F, 0.2F};
    float shininess = 32;
    Color emissive{0, 0, 0};

    std::optional<TextureMap> base_color_map;  ///< sRGB and alpha; multiplies `base_color`.
    std::optional<TextureMap> emissive_map;    ///< sRGB; multiplies `emissive`.
    std::optional<TextureMap> normal_map;      ///< Tangent space, as in glTF.
    float normal_scale = 1;

    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    Sides sides = Sides::front;

    /// In pixels, above 0 and up to `kMaxStrokeSize`.
    float line_width = 1, point_size = 1;

    PhysicalMaterial physical;

    friend bool operator==(const Material&, const Material&) = default;
};

inline constexpr float kMaxStrokeSize = 1024;

}  // namespace rastrum
