#include "scenes/readers/surface/colors.hpp"

#include <algorithm>
#include <cmath>

#include <rastrum/color.hpp>

#include "scenes/readers/parallel.hpp"

namespace rastrum {
namespace {

/// Nearly every file holds 8-bit codes, which a table converts much faster than a power.
float linear_of(float encoded) {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (int code = 0; code < 256; ++code) {
            values[code] = static_cast<float>(linear_from_srgb(code / 255.0));
        }
        return values;
    }();
    encoded = std::clamp(encoded, 0.0F, 1.0F);
    const long code = std::lrint(encoded * 255);
    if (std::abs(encoded * 255 - static_cast<float>(code)) < 1e-3F) return table[code];
    return static_cast<float>(linear_from_srgb(encoded));
}

}  // namespace

void linearize_colors(std::vector<Float4>& colors) {
    float brightest = 0, most_opaque = 0;
    for (const Float4& color : colors) {
        brightest = std::max({brightest, color[0], color[1], color[2]});
        most_opaque = std::max(most_opaque, color[3]);
    }
    const float white = brightest >= 2 ? 255 : 1, opaque = most_opaque >= 2 ? 255 : 1;
    run_blocks(colors.size(), [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index) {
            Float4& color = colors[index];
            if (color == kNoColor) color = {white, white, white, -1};
            for (int channel = 0; channel < 3; ++channel)
                color[channel] = linear_of(color[channel] / white);
            color[3] = color[3] < 0 || most_opaque == 0 ? 1 : std::min(color[3] / opaque, 1.0F);
        }
    });
}

}  // namespace rastrum
