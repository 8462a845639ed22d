#include <algorithm>
#include <charconv>
#include <cmath>

#include <Eigen/LU>
#include <fmt/core.h>

#include <rastrum/color_spaces.hpp>
#include <rastrum/error.hpp>

namespace rastrum {
namespace {

/// The colour of luminance 1 with chromaticity (x, y).
constexpr Xyz with_chromaticity(double x, double y) { return {x / y, 1, (1 - x - y) / y}; }

constexpr Xyz kWhite = with_chromaticity(0.3127, 0.3290);

/// The primaries of IEC 61966-2-1, scaled so that they sum to white. The rounded matrix that the
/// standard prints would leave greys slightly tinted.
const Eigen::Matrix3d& xyz_from_linear() {
    static const Eigen::Matrix3d matrix = [] {
        Eigen::Matrix3d primaries;
        primaries << 0.64, 0.30, 0.15, 0.33, 0.60, 0.06, 0.03, 0.10, 0.79;
        const Eigen::Vector3d shares =
            primaries.inverse() * Eigen::Vector3d(kWhite.x, kWhite.y, kWhite.z);
        return Eigen::Matrix3d(primaries * shares.asDiagonal());
    }();
    return matrix;
}

/// CIE 1976 compresses by a cube root, and by its tangent below this value of the root.
constexpr double kKnee = 6.0 / 29;

double compress(double ratio) {
    return ratio > kKnee * kKnee * kKnee ? std::cbrt(ratio)
                                         : ratio / (3 * kKnee * kKnee) + 4.0 / 29;
}

double expand(double root) {
    return root > kKnee ? root * root * root : 3 * kKnee * kKnee * (root - 4.0 / 29);
}

double lightness_of(double luminance) { return 116 * compress(luminance) - 16; }
double root_of(double lightness) { return (lightness + 16) / 116; }

/// The chromaticity (u', v'). Black is given that of white.
std::pair<double, double> uniform_chromaticity(Xyz color) {
    if (color.x + 15 * color.y + 3 * color.z == 0) color = kWhite;
    const double sum = color.x + 15 * color.y + 3 * color.z;
    return {4 * color.x / sum, 9 * color.y / sum};
}

Color narrowed(double r, double g, double b) {
    return {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b)};
}

std::uint8_t nearest_code(double value) {
    return value > 0 ? static_cast<std::uint8_t>(std::lround(255 * std::min(value, 1.0))) : 0;
}

}  // namespace

Rgba8 parse_hex_color(std::string_view text) {
    std::uint32_t bits = 0;
    const char* end = text.data() + text.size();
    if ((text.size() != 7 && text.size() != 9) || text[0] != '#' ||
        std::from_chars(text.data() + 1, end, bits, 16).ptr != end) {
        throw InputError(fmt::format("'{}' is not a colour of the form #rrggbb", text));
    }
    if (text.size() == 7) bits = bits << 8 | 0xFF;
    const auto byte = [&](int shift) { return static_cast<std::uint8_t>(bits >> shift); };
    return {byte(24), byte(16), byte(8), byte(0)};
}

Color to_color(Rgba8 codes) {
    static const std::array<float, 256> decoded = [] {
        std::array<float, 256> values{};
        for (int code = 0; code < 256; ++code)
            values[code] = static_cast<float>(linear_from_srgb(code / 255.0));
        return values;
    }();
    return {decoded[codes.r], decoded[codes.g], decoded[codes.b], codes.a / 255.0F};
}

Color to_color(Srgb color) {
    return narrowed(linear_from_srgb(color.r), linear_from_srgb(color.g),
                    linear_from_srgb(color.b));
}

Color to_color(Xyz color) {
    static const Eigen::Matrix3d linear_from_xyz = xyz_from_linear().inverse();
    const Eigen::Vector3d linear = linear_from_xyz * Eigen::Vector3d(color.x, color.y, color.z);
    return narrowed(linear.x(), linear.y(), linear.z());
}

Color to_color(Lab color) {
    const double root = root_of(color.l);
    return to_color(Xyz{kWhite.x * expand(root + color.a / 500), expand(root),
                        kWhite.z * expand(root - color.b / 200)});
}

Color to_color(Luv color) {
    if (color.l == 0) return {};
    const auto [white_u, white_v] = uniform_chromaticity(kWhite);
    const double u = color.u / (13 * color.l) + white_u, v = color.v / (13 * color.l) + white_v;
    const double y = expand(root_of(color.l));
    return to_color(Xyz{y * 9 * u / (4 * v), y, y * (12 - 3 * u - 20 * v) / (4 * v)});
}

Rgba8 to_rgba8(Color color) {
    const auto [r, g, b] = to_srgb(color);
    return {nearest_code(r), nearest_code(g), nearest_code(b), nearest_code(color.a)};
}

Srgb to_srgb(Color color) {
    return {srgb_from_linear(color.r), srgb_from_linear(color.g), srgb_from_linear(color.b)};
}

Xyz to_xyz(Color color) {
    const Eigen::Vector3d xyz = xyz_from_linear() * Eigen::Vector3d(color.r, color.g, color.b);
    return {xyz.x(), xyz.y(), xyz.z()};
}

Lab to_lab(Color color) {
    const auto [x, y, z] = to_xyz(color);
    return {lightness_of(y), 500 * (compress(x / kWhite.x) - compress(y)),
            200 * (compress(y) - compress(z / kWhite.z))};
}

Luv to_luv(Color color) {
    const Xyz xyz = to_xyz(color);
    const auto [u, v] = uniform_chromaticity(xyz);
    const auto [white_u, white_v] = uniform_chromaticity(kWhite);
    const double l = lightness_of(xyz.y);
    return {l, 13 * l * (u - white_u), 13 * l * (v - white_v)};
}

double delta_e(Lab first, Lab second) {
    return std::hypot(first.l - second.l, first.a - second.a, first.b - second.b);
}

}  // namespace rastrum
