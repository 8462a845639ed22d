#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include <fmt/core.h>

#include <rastrum/color_spaces.hpp>
#include <rastrum/compare.hpp>
#include <rastrum/error.hpp>

#include "common/support/memory.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

void check_sizes(const auto& a, const auto& b) {
    if (a.size != b.size) {
        throw InputError(fmt::format("the sizes differ: {}x{} and {}x{}", a.size.width,
                                     a.size.height, b.size.width, b.size.height));
    }
}

int difference_in_codes(Rgba8 a, Rgba8 b) {
    return std::max(
        {std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

/// Compares bits, so that NaN equals itself and the two zeros differ.
template <class T>
bool differ(const Buffer<T>& a, const Buffer<T>& b, std::size_t index) {
    if (a.empty() || b.empty()) return a.empty() != b.empty();
    using Bits = std::array<std::uint32_t, sizeof(T) / 4>;
    return std::bit_cast<Bits>(a[index]) != std::bit_cast<Bits>(b[index]);
}

void add(ImageDifference& total, const ImageDifference& later) {
    total.differing_pixels += later.differing_pixels;
    if (!total.first_pixel) total.first_pixel = later.first_pixel;
    total.largest = std::max(total.largest, later.largest);
    total.largest_delta_e = std::max(total.largest_delta_e, later.largest_delta_e);
    total.mean_delta_e += later.mean_delta_e;
}

ImageDifference compare_pixels(const Image& a, const Image& b, std::size_t begin, std::size_t end) {
    ImageDifference total;
    for (std::size_t pixel = begin; pixel < end; ++pixel) {
        const Rgba8 first = a.pixels[pixel], second = b.pixels[pixel];
        if (first == second) continue;
        ImageDifference one;
        one.differing_pixels = 1;
        one.first_pixel = pixel;
        one.largest = difference_in_codes(first, second);
        one.largest_delta_e = delta_e(to_lab(to_color(first)), to_lab(to_color(second)));
        one.mean_delta_e = one.largest_delta_e / static_cast<double>(a.pixels.size());
        add(total, one);
    }
    return total;
}

/// Logarithmic, so that a difference of one code is as easy to find as a large one.
Rgba8 heat_of(int difference) {
    const double heat = 2 * std::log(difference) / std::log(255);
    const auto code = [](double share) {
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
    };
    return {255, code(heat), code(heat - 1)};
}

}  // namespace

ImageDifference compare(const Image& a, const Image& b) {
    check_sizes(a, b);
    // Fixed shares keep the order of the sum.
    constexpr std::size_t kShare = 1 << 15;
    std::vector<ImageDifference> shares(divide_up(a.pixels.size(), kShare));
    parallel_each(shares.size(), 1, [&](std::size_t index) {
        shares[index] =
            compare_pixels(a, b, index * kShare, std::min((index + 1) * kShare, a.pixels.size()));
    });
    ImageDifference total;
    for (const ImageDifference& share : shares) add(total, share);
    return total;
}

FrameDifference compare(const Frame& a, const Frame& b) {
    FrameDifference result{compare(a.color, b.color)};
    check_sizes(a.linear, b.linear);
    for (std::size_t pixel = 0; pixel < a.linear.pixels.size(); ++pixel) {
        result.linear_pixels += differ(a.linear.pixels, b.linear.pixels, pixel);
    }
    const Surfaces &first = a.surfaces, &second = b.surfaces;
    if (first.samples != second.samples) {
        throw InputError(fmt::format("the frames recorded {} and {} surfaces a pixel",
                                     first.samples, second.samples));
    }
    for (std::size_t sample = 0; sample < a.size().pixel_count() * first.samples; ++sample) {
        const bool depth = differ(first.depth, second.depth, sample) ||
                           differ(first.z_buffer, second.z_buffer, sample) ||
                           differ(first.normal, second.normal, sample);
        const bool id = differ(first.instance, second.instance, sample) ||
                        differ(first.primitive, second.primitive, sample) ||
                        differ(first.layers, second.layers, sample);
        result.depths += depth;
        result.ids += id;
        if ((depth || id) && !result.first_sample) result.first_sample = sample;
    }
    return result;
}

Image heat_map(const Image& a, const Image& b) {
    check_sizes(a, b);
    constexpr std::size_t kGrain = 1 << 15;
    Image map{a.size, uninitialized_buffer<Rgba8>(a.pixels.size())};
    parallel_each(a.pixels.size(), kGrain, [&](std::size_t pixel) {
        const Rgba8 color = a.pixels[pixel];
        const int difference = difference_in_codes(color, b.pixels[pixel]);
        const auto grey = static_cast<std::uint8_t>((color.r + color.g + color.b) / 12);
        map.pixels[pixel] = difference == 0 ? Rgba8{grey, grey, grey} : heat_of(difference);
    });
    return map;
}

}  // namespace rastrum
