#include "scenes/readers/surface/derived_maps.hpp"

#include <algorithm>
#include <cmath>

#include "common/image/encoders.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

std::uint8_t brightness(Rgba8 color) {
    return static_cast<std::uint8_t>((color.r + color.g + color.b) / 3);
}

Texture white_texture() {
    const Image image{{1, 1}, Buffer<Rgba8>(1)};
    image.at(0, 0) = {255, 255, 255};
    return make_texture(image);
}

void each_row(Size size, const auto& action) {
    constexpr std::size_t kGrain = 16;
    parallel_each(size.height, kGrain, [&](std::size_t row) { action(static_cast<int>(row)); });
}

Rgba8 stretched(const Image& image, Size size, int column, int row) {
    return image.at(column * image.size.width / size.width, row * image.size.height / size.height);
}

Image with_opacity(const Image& color, const Image& opacity, Size size) {
    const bool has_alpha = !is_opaque(opacity);
    Image merged{size, Buffer<Rgba8>(size.pixel_count())};
    each_row(size, [&](int row) {
        for (int column = 0; column < size.width; ++column) {
            const Rgba8 mask = stretched(opacity, size, column, row);
            Rgba8& pixel = merged.at(column, row) = stretched(color, size, column, row);
            pixel.a = has_alpha ? mask.a : brightness(mask);
        }
    });
    return merged;
}

/// A tangent-space normal map averages near (128, 128, 255); heights are grey.
bool looks_like_normals(const Image& image) {
    double red = 0, green = 0, blue = 0;
    for (const Rgba8& pixel : image.pixels) {
        red += pixel.r;
        green += pixel.g;
        blue += pixel.b;
    }
    const auto count = static_cast<double>(image.pixels.size());
    return std::abs(red / count - 128) < 32 && std::abs(green / count - 128) < 32 &&
           blue / count > 180;
}

Image normals_from_heights(const Image& heights) {
    // No format says how high white is. This share of the image's side reads as relief.
    constexpr double kHeightOfWhite = 1.0 / 128;
    const int width = heights.size.width, height = heights.size.height;
    const auto level = [&](int column, int row) {
        const Rgba8 pixel = heights.at((column + width) % width, (row + height) % height);
        return brightness(pixel) * (kHeightOfWhite / 255);
    };
    Image normals{heights.size, Buffer<Rgba8>(heights.pixels.size())};
    each_row(heights.size, [&](int row) {
        for (int column = 0; column < width; ++column) {
            const double x = (level(column - 1, row) - level(column + 1, row)) * width / 2;
            const double y = (level(column, row + 1) - level(column, row - 1)) * height / 2;
            const double scale = 127.5 / std::sqrt(x * x + y * y + 1);
            const auto code = [&](double part) {
                return static_cast<std::uint8_t>(128 + part * scale);
            };
            normals.at(column, row) = {code(x), code(y), code(1)};
        }
    });
    return normals;
}

Texture texture_with_opacity(const Texture& color, const Texture& mask) {
    const Size size{std::max(color.size.width, mask.size.width),
                    std::max(color.size.height, mask.size.height)};
    return {mask.name + " (as alpha)", size,
            [color, mask, size] { return with_opacity(color.decode(), mask.decode(), size); }};
}

Texture texture_of_normals(const Texture& source) {
    return {source.name + " (as normals)", source.size, [source] {
                const Image image = source.decode();
                return looks_like_normals(image) ? image : normals_from_heights(image);
            }};
}

}  // namespace

void DerivedMaps::set_opacity_map(Material& material, const TextureMap& opacity) {
    material.alpha_mode = AlphaMode::blend;
    std::optional<TextureMap>& base = material.base_color_map;
    if (base && base->texture == opacity.texture) return;  // It means that image's own alpha.

    const auto [entry, is_new] = by_color_and_opacity_.try_emplace(
        {base ? std::optional(base->texture) : std::nullopt, opacity.texture});
    if (is_new) {
        entry->second = scene_.add_texture(
            texture_with_opacity(base ? scene_.texture(base->texture) : white_texture(),
                                 scene_.texture(opacity.texture)));
    }
    if (!base) base = opacity;
    base->texture = entry->second;
}

void DerivedMaps::set_bump_map(Material& material, const TextureMap& bump) {
    const auto [entry, is_new] = by_heights_.try_emplace(bump.texture);
    if (is_new)
        entry->second = scene_.add_texture(texture_of_normals(scene_.texture(bump.texture)));
    material.normal_map = bump;
    material.normal_map->texture = entry->second;
}

}  // namespace rastrum
