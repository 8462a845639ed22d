#pragma once

#include <bit>
#include <cstdint>

#include "common/prepare/paths.hpp"

/// The last step of composing, from a drawable's place in the view to what the stages read.
namespace rastrum {

/// What a view does to the `style` of its instances.
struct StyleFilter {
    std::int32_t skipped = 0;  ///< Instances with any of these bits are not drawn.
    std::int32_t cleared = 0, added = 0;
};

/// Of a value that is not negative. A library's `cbrt` rounds differently on a GPU.
RASTRUM_STAGE float cube_root(double value) {
    // A third of the exponent is within 6%, and each of Newton's steps squares the error.
    constexpr std::uint64_t kTwoThirdsOfTheBias = std::uint64_t{682} << 52;
    auto root =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) / 3 + kTwoThirdsOfTheBias);
    for (int step = 0; step < 3; ++step) root = (2 * root + value / (root * root)) / 3;
    return static_cast<float>(root);
}

/// A mirror swaps which winding is the front.
constexpr std::int32_t mirrored_style(std::int32_t bits) {
    const bool one_sided = (bits & style::kTwoSided) != style::kTwoSided;
    return (one_sided ? bits ^ style::kTwoSided : bits) | style::kMirrored;
}

template <class Row>
RASTRUM_STAGE std::array<Quad<float>, 4> narrowed(const std::array<Row, 4>& rows) {
    return {narrowed(rows[0]), narrowed(rows[1]), narrowed(rows[2]), narrowed(rows[3])};
}

template <class Row>
RASTRUM_STAGE void write_instance(const std::array<Row, 4>& clip_from_view,
                                  const std::array<Row, 3>& view_from_object, const Leaf& leaf,
                                  const StyleFilter& filter, Instance& instance) {
    instance.clip_from_object = narrowed(product(clip_from_view, view_from_object));

    const double determinant = determinant_of(view_from_object);
    const bool mirrored = determinant < 0;
    const auto [x, y, z] = cofactors_of(view_from_object);
    const Row sizes = magnitudes(x) + magnitudes(y) + magnitudes(z);
    const double size = sizes[0] + sizes[1] + sizes[2];
    const double scale = size > 0 ? (mirrored ? -1 : 1) / size : 0;
    instance.view_from_normal = {narrowed(x * scale), narrowed(y * scale), narrowed(z * scale)};
    if ((leaf.style & style::kTransmissive) != 0)
        instance.view_from_normal[0].w = cube_root(std::fabs(determinant));

    const std::int32_t bits = (leaf.style & ~filter.cleared) | filter.added;
    instance.ids = {{leaf.mesh, leaf.material, mirrored ? mirrored_style(bits) : bits, 0}};
}

}  // namespace rastrum
