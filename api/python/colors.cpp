#include "api/python/colors.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include <rastrum/color_spaces.hpp>

namespace rastrum::python {
namespace {

bool all_within(const std::vector<float>& values, float greatest) {
    return std::ranges::all_of(values,
                               [=](float value) { return value >= 0 && value <= greatest; });
}

template <class T>
Rgba8 to_pixel(const T* channels, std::size_t count, const auto& to_code) {
    const std::size_t step = count < 3 ? 0 : 1;
    return {to_code(channels[0]), to_code(channels[step]), to_code(channels[2 * step]),
            count % 2 == 0 ? to_code(channels[count - 1]) : std::uint8_t{255}};
}

/// The last axis holds 3 or 4 channels.
std::vector<Color> colors_of(const Numbers& numbers) {
    const std::size_t channels = numbers.shape().back();
    const std::vector<float> values = numbers.flattened<float>();
    const bool are_codes = numbers.is_unsigned(1);
    if (numbers.is_float()) {
        numbers.require_values(all_within(values, std::numeric_limits<float>::max()),
                               "finite and not negative");
    } else {
        // (255, 0, 0) is far more often meant as a code than as a light of that strength.
        numbers.require_values(are_codes || all_within(values, 1),
                               "linear from 0 to 1; give sRGB codes as uint8 or '#rrggbb'");
    }
    std::vector<Color> colors(values.size() / channels);
    for (std::size_t index = 0; index < colors.size(); ++index) {
        const float* const at = &values[index * channels];
        const auto to_code = [](float value) { return static_cast<std::uint8_t>(value); };
        colors[index] = are_codes ? to_color(to_pixel(at, channels, to_code))
                                  : Color{at[0], at[1], at[2], channels == 4 ? at[3] : 1};
        numbers.require_values(colors[index].a <= 1, "a colour whose alpha is at most 1");
    }
    return colors;
}

Size size_of(const Numbers& picture) {
    const std::size_t height = picture.shape()[0], width = picture.shape()[1];
    picture.require_shape(std::min(width, height) >= 1 && std::max(width, height) <= kMaxImageSide,
                          fmt::format("of an image with sides from 1 to {}", kMaxImageSide));
    return {static_cast<int>(width), static_cast<int>(height)};
}

template <class T>
Image image_of(Size size, const std::vector<T>& values, const auto& to_code) {
    const std::size_t channels = values.size() / size.pixel_count();
    Image image{size, Buffer<Rgba8>(size.pixel_count())};
    const T* at = values.data();
    for (Rgba8& pixel : image.pixels) {
        pixel = to_pixel(at, channels, to_code);
        at += channels;
    }
    return image;
}

}  // namespace

Color to_linear_color(nb::handle value, std::string_view name) {
    if (nb::isinstance<nb::str>(value))
        return to_color(parse_hex_color(nb::cast<std::string>(value)));
    const Numbers numbers(value, name);
    numbers.require_shape(numbers.has_shape({3}) || numbers.has_shape({4}), "(3,) or (4,)");
    return colors_of(numbers).front();
}

std::vector<Float4> to_vertex_colors(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    numbers.require_shape(numbers.has_shape({0, 3}) || numbers.has_shape({0, 4}),
                          "(N, 3) or (N, 4)");
    std::vector<Float4> rows(numbers.shape().front());
    std::ranges::transform(colors_of(numbers), rows.begin(),
                           [](Color color) { return std::bit_cast<Float4>(color); });
    return rows;
}

Image to_image(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    const bool has_channels =
        numbers.has_shape({0, 0, 0}) && numbers.shape()[2] >= 1 && numbers.shape()[2] <= 4;
    numbers.require_shape(has_channels || numbers.has_shape({0, 0}), "(H, W) or (H, W, 1 to 4)");
    const Size size = size_of(numbers);
    if (numbers.is_unsigned(1))
        return image_of(size, numbers.flattened<std::uint8_t>(), std::identity());

    float white = numbers.is_unsigned(2) ? 65535 : 255;
    if (numbers.is_float() || numbers.is_bool()) white = 1;
    const std::vector<float> values = numbers.flattened<float>();
    numbers.require_values(all_within(values, white), fmt::format("from 0 to {}", white));
    return image_of(size, values, [scale = 255 / white](float level) {
        return static_cast<std::uint8_t>(std::lround(level * scale));
    });
}

LinearImage to_linear_image(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    numbers.require_shape(numbers.has_shape({0, 0, 3}) || numbers.has_shape({0, 0, 4}),
                          "(H, W, 3) or (H, W, 4)");
    const Size size = size_of(numbers);
    LinearImage image{size, Buffer<Color>(size.pixel_count())};
    std::ranges::copy(colors_of(numbers), image.pixels.begin());
    return image;
}

}  // namespace rastrum::python
