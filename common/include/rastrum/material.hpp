#pragma once

#include <array>
#include <cstdint>
#include <functional>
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
};

/// How a material reads a texture.
struct TextureMap {
    TextureId texture{};
    Sampler sampler;
    int uv_set = 0;  ///< 0 or 1.
    /// Two rows: u' = [0] u + [1] v + [2], and v' = [3] u + [4] v + [5].
    std::array<float, 6> uv_transform{1, 0, 0, 0, 1, 0};
};

enum class Reflectance : std::uint8_t {
    unlit,        ///< The base colour alone.
    blinn_phong,  ///< Lambert, and `specular * (N.H)^shininess`.
    phong,        ///< Lambert, and `specular * (R.V)^shininess`.
};

enum class AlphaMode : std::uint8_t {
    opaque,  ///< Alpha is ignored.
    mask,    ///< A hole where alpha is below `alpha_cutoff`.
    blend,   ///< Composited far to near at every sample.
};

/// The faces that are drawn. A back face is lit with its normal reversed.
enum class Sides : std::uint8_t { front, back, both };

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
};

inline constexpr float kMaxStrokeSize = 1024;

}  // namespace rastrum
