#pragma once

#include <string_view>

#include <rastrum/color.hpp>

/// Other ways to write a `Color`. White is D65 in all of them, and none clamps to a gamut.
namespace rastrum {

/// Encoded values from 0 to 1, as colour pickers show them.
struct Srgb {
    double r = 0, g = 0, b = 0;
};

/// CIE 1931 tristimulus values. White has y = 1.
struct Xyz {
    double x = 0, y = 0, z = 0;
};

/// CIE 1976 L*a*b*. White has l = 100.
struct Lab {
    double l = 0, a = 0, b = 0;
};

/// CIE 1976 L*u*v*. White has l = 100.
struct Luv {
    double l = 0, u = 0, v = 0;
};

/// Reads "#rrggbb" or "#rrggbbaa", in either case. Throws InputError for anything else.
Rgba8 parse_hex_color(std::string_view text);

Color to_color(Rgba8 codes);
Color to_color(Srgb color);
Color to_color(Xyz color);
Color to_color(Lab color);
Color to_color(Luv color);

/// The nearest codes. NaN gives 0.
Rgba8 to_rgba8(Color color);
Srgb to_srgb(Color color);
Xyz to_xyz(Color color);
Lab to_lab(Color color);
Luv to_luv(Color color);

/// The CIE 1976 colour difference, which is the distance in L*a*b*.
double delta_e(Lab first, Lab second);

}  // namespace rastrum
