#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <numeric>
#include <span>
#include <vector>

#include "common/stages/resolve-inl.hpp"
#include "cpu/simd/fragments-inl.hpp"
#include "cpu/simd/shading-inl.hpp"

RASTRUM_LANES_BEGIN

/// The blended fragments of a tile, as a list for each pixel.
class TileLayers {
public:
    /// A counting sort by `ZTile::pixel_number`. It reverses each list, which was drawn near to
    /// far.
    RASTRUM_HOT_LOOP void collect(const ZTile& tile, std::span<const LooseFragment> loose) {
        fragments_.resize(loose.size());
        if (loose.empty()) return;
        const auto number_of = [&](const LooseFragment& fragment) {
            const Subpixel<std::int32_t> pixel = tile.pixel_at(fragment.address);
            return tile.pixel_number(pixel.x, pixel.y);
        };
        starts_.assign(tile.pixel_count() + 1, 0);
        for (const LooseFragment& fragment : loose) ++starts_[number_of(fragment)];
        std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
        for (const LooseFragment& fragment : loose) {
            fragments_[--starts_[number_of(fragment)]] = {fragment.key,
                                                          tile.sample_at(fragment.address)};
        }
    }

    /// The fragments of `count` pixels from the one numbered `first`.
    RASTRUM_STAGE std::span<BlendedFragment> at(int first, int count = 1) {
        if (fragments_.empty()) return {};
        return std::span(fragments_)
            .subspan(starts_[first], starts_[first + count] - starts_[first]);
    }

    /// Gives every fragment its colour, and puts each list in order.
    RASTRUM_HOT_LOOP void shade(const View& view, const ZTile& tile, VectorShader& shader) {
        if (fragments_.empty()) return;
        const Window& window = tile.window();
        for (int row = window.y0; row <= window.y1; ++row) {
            for (int column = window.x0; column <= window.x1; ++column) {
                for_each_primitive(
                    at(tile.pixel_number(column, row)),
                    [&](PrimitiveId id, std::uint32_t owned, std::span<BlendedFragment> own) {
                        waiting_[queue_.size()] = own;
                        queue_.push_one(id, shading_position(view, column, row, owned));
                        if (queue_.size() == kQueued) shade_waiting(shader);
                    });
            }
        }
        shade_waiting(shader);
        for (int pixel = 0; pixel < tile.pixel_count(); ++pixel) sort_far_to_near(at(pixel));
    }

    /// Lays the fragments of one sample over a vector of pixels, numbered from `first`.
    RASTRUM_HOT_LOOP void composite_over(int first, int sample, Vector4<Floats>& color) {
        Spilled<float> red(color.x), green(color.y), blue(color.z), alpha(color.w);
        for (int lane = 0; lane < kLanes; ++lane) {
            const Vector4<float> result = composite(
                at(first + lane), sample, {red[lane], green[lane], blue[lane], alpha[lane]});
            red[lane] = result.x;
            green[lane] = result.y;
            blue[lane] = result.z;
            alpha[lane] = result.w;
        }
        color = {load(red.data()), load(green.data()), load(blue.data()), load(alpha.data())};
    }

private:
    static constexpr std::size_t kQueued = 256;

    RASTRUM_HOT_LOOP void shade_waiting(VectorShader& shader) {
        queue_.shade(shader);
        for (std::size_t index = 0; index < queue_.size(); ++index) {
            for (BlendedFragment& fragment : waiting_[index])
                fragment.color = queue_.color_of(index);
        }
        queue_.clear();
    }

    std::vector<BlendedFragment> fragments_;
    std::vector<std::uint32_t> starts_;
    PackedFragments<kQueued> queue_;
    std::array<std::span<BlendedFragment>, kQueued> waiting_;
};

RASTRUM_LANES_END
