#pragma once

#include <cstddef>
#include <optional>

#include <rastrum/frame.hpp>

/// Each function throws InputError for two images of different sizes.
namespace rastrum {

struct ImageDifference {
    std::size_t differing_pixels = 0;
    /// Pixels are counted along the rows from the top left: `row * width + column`.
    std::optional<std::size_t> first_pixel;
    int largest = 0;  ///< In codes of any channel, alpha included.
    /// The CIE 1976 difference of the colours, without alpha. The mean is over all pixels.
    double largest_delta_e = 0, mean_delta_e = 0;
};

struct FrameDifference {
    ImageDifference color;
    /// Recorded samples that differ in any bit of their depth or normal, and those that differ in
    /// their instance, primitive or count of layers.
    std::size_t depths = 0, ids = 0;
    /// An index into the arrays of `Surfaces`.
    std::optional<std::size_t> first_sample;
    /// Pixels of `Frame::linear` that differ in any bit.
    std::size_t linear_pixels = 0;

    bool equal() const { return !color.first_pixel && !first_sample && linear_pixels == 0; }
};

ImageDifference compare(const Image& a, const Image& b);
/// Both frames must have recorded their colour and surfaces alike.
FrameDifference compare(const Frame& a, const Frame& b);

/// A dim grey copy of `a`, on which differences run from red, for one code, through yellow to
/// white.
Image heat_map(const Image& a, const Image& b);

}  // namespace rastrum
