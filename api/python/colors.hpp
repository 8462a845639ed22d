#pragma once

#include "api/python/arguments.hpp"

/// Colours and pictures from Python's values.
namespace rastrum::python {

/// "#rrggbb", "#rrggbbaa", or one colour in the manner of `to_vertex_colors`.
Color to_linear_color(nb::handle value, std::string_view name);

/// Rows of 3 or 4 channels: sRGB codes where the dtype is uint8, and else linear light.
std::vector<Float4> to_vertex_colors(nb::handle value, std::string_view name);

/// Rows of grey, grey and alpha, RGB or RGBA, as an image file would hold them. White is 1 for
/// floats and bools, 65535 for uint16, and else 255.
Image to_image(nb::handle value, std::string_view name);

/// Rows of linear RGB or RGBA, which may exceed 1.
LinearImage to_linear_image(nb::handle value, std::string_view name);

}  // namespace rastrum::python
