#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <numeric>
#include <span>
#include <vector>

#include "common/stages/resolve-inl.hpp"
#include "cpu/simd/fragments-inl.hpp"
#include "cpu/simd/patches-inl.hpp"

RASTRUM_LANES_BEGIN

/// The blended fragments of a tile, as a list for each sample, from far to near.
class TileLayers {
public:
    explicit TileLayers(const ZTile& tile) : tile_(tile), patches_(tile) {}

    /// A counting sort. It reverses each list, which was drawn roughly near to far.
    RASTRUM_HOT_LOOP void collect(int samples, std::span<const LooseFragment> loose) {
        count_ = loose.size();
        if (loose.empty()) return;
        reserve_scratch(layers_, std::bit_ceil(count_));
        patches_.start(samples, count_);
        starts_.assign(static_cast<std::size_t>(tile_.pixel_count()) * samples + 1, 0);
        for (const LooseFragment& fragment : loose) ++starts_[list_of(fragment.address)];
        std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
        for (const LooseFragment& fragment : loose) {
            layers_[--starts_[list_of(fragment.address)]] = {patches_.add(fragment), fragment.key};
        }
        for (std::size_t list = 0; list + 1 < starts_.size(); ++list) sort_far_to_near(at(list));
    }

    void shade(const View& view, VectorShader& shader) {
        if (count_ > 0) patches_.shade(view, shader);
    }

    /// Whether the block that starts at this address has any.
    RASTRUM_STAGE bool cover(std::int32_t block) const {
        return count_ > 0 && starts_[block] != starts_[block + tile_.block_stride()];
    }

    /// Lays the fragments over a vector of samples. `first` is the address of one sample of a
    /// block, plus the number within that block of the first lane's pixel.
    RASTRUM_STAGE Vector4<Floats> composite(std::int32_t first, Vector4<Floats> color) const {
        const Ints end = load(&starts_[first + 1]);
        for (Ints next = load(&starts_[first]); any(next < end); next = next + 1) {
            const Mask has_more = next < end;
            const Ints patch = fetch_words<2, sizeof(Layer) / sizeof(std::int32_t)>(
                &layers_[0].patch, select(has_more, next, Ints(0)))[0];
            color = select(has_more, blend_over(patches_.colors_of(patch), color), color);
        }
        return color;
    }

    RASTRUM_STAGE NearestSurface nearest_at(std::int32_t address) const {
        const std::span<Layer> list = count_ > 0 ? at(list_of(address)) : std::span<Layer>();
        return {list.empty() ? tile_.keys()[address] : list.back().key,
                static_cast<std::uint32_t>(list.size())};
    }

private:
    struct Layer {
        std::int32_t patch;
        Key key;
    };

    /// Lists follow the keys, but that those of a block run row by row, as lanes do.
    RASTRUM_STAGE static std::int32_t list_of(std::int32_t address) {
        const Subpixel<std::int32_t> pixel = pixel_in_block(address);
        return (address & -kBlockPixels) + pixel.y * kBlockSide + pixel.x;
    }

    RASTRUM_STAGE std::span<Layer> at(std::size_t list) const {
        return {layers_.data() + starts_[list], layers_.data() + starts_[list + 1]};
    }

    const ZTile& tile_;
    BlendedPatches patches_;
    std::size_t count_ = 0;
    Buffer<Layer> layers_;
    std::vector<std::int32_t> starts_;
};

RASTRUM_LANES_END
