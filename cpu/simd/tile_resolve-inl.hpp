#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <cstring>

#include "cpu/simd/layers-inl.hpp"

RASTRUM_LANES_BEGIN

/// Turns a tile's keys into pixels, one row of blocks at a time. The primitive at a pixel's first
/// sample is shaded in place; any others in the pixel are packed and shaded together.
class TileResolver {
public:
    TileResolver(const ZTile& tile, TileLayers& layers, VectorShader& shader)
        : tile_(tile), layers_(layers), shader_(shader) {}

    void resolve(const View& view, const Targets& targets) {
        if (view.samples == 1) resolve_rows<1>(view, targets);
        if (view.samples == 2) resolve_rows<2>(view, targets);
        if (view.samples == 4) resolve_rows<4>(view, targets);
        if (view.samples == 8) resolve_rows<8>(view, targets);
    }

    static std::int32_t background_pixel(const View& view) {
        return encode(view,
                      average_samples<float>(view.samples, [&](int) { return view.background; }));
    }

private:
    template <int Samples>
    void resolve_rows(const View& view, const Targets& targets) {
        const Window& window = tile_.window();
        const int left = window.x0 & -kBlockSide;
        const int vectors = (window.x1 - left + kBlockSide) / kBlockSide * kVectorsPerBlock;
        for (int top = window.y0 & -kBlockSide; top <= window.y1; top += kBlockSide) {
            const auto output = [&](int row) {
                return std::span(targets.color + index_in(targets.window, window.x0, row),
                                 width_of(window));
            };
            const int first_row = max(top, window.y0),
                      last_row = min(top + kBlockSide - 1, window.y1);
            for (int row = first_row; row <= last_row; ++row) prefetch(output(row));
            request_row<Samples>(view, {left, top}, vectors);
            shader_.shade({requests_.data(), request_count_}, colors_.data());
            others_.shade(shader_);
            encode_row<Samples>(view, {left, top}, vectors);
            for (int row = first_row; row <= last_row; ++row) {
                std::memcpy(static_cast<void*>(output(row).data()),
                            &pixels_[(row - top) * kMaxTileSize + window.x0 - left],
                            output(row).size_bytes());
            }
        }
    }

    static constexpr int kVectorsPerBlock = kBlockPixels / kLanes;
    static constexpr int kRowPixels = kMaxTileSize * kBlockSide;
    using SampleIds = std::array<Ints, kMaxSamples>;

    /// Vector number `index` of a row of blocks.
    struct Place {
        RASTRUM_STAGE Place(Subpixel<std::int32_t> row_start, int index)
            : column(row_start.x + index / kVectorsPerBlock * kBlockSide),
              row(row_start.y),
              first_pixel(index % kVectorsPerBlock * kLanes) {}
        int column, row, first_pixel;
    };

    /// Returns the lanes whose samples all show one primitive, or all nothing.
    RASTRUM_STAGE Mask load_ids(int samples, const Place& place, SampleIds& ids) const {
        const Key* block = tile_.block(place.column, place.row, 0);
        ids[0] = load_keys(block, place.first_pixel).id;
        Mask whole = first_lanes(kLanes);
        for (int sample = 1; sample < samples; ++sample) {
            ids[sample] = load_keys(block + sample * kBlockPixels, place.first_pixel).id;
            whole = whole && ids[sample] == ids[0];
        }
        return whole;
    }

    /// The lanes in which this is the lowest sample of some primitive.
    RASTRUM_STAGE static Mask first_seen(const SampleIds& ids, int sample) {
        Mask fresh = ids[sample] != Ints(0);
        for (int lower = 0; lower < sample; ++lower) fresh = fresh && ids[sample] != ids[lower];
        return fresh;
    }

    template <int Samples>
    RASTRUM_HOT_LOOP void request_row(const View& view, Subpixel<std::int32_t> start, int vectors) {
        std::size_t count = 0;
        others_.clear();
        for (int index = 0; index < vectors; ++index) {
            const Place place(start, index);
            SampleIds ids;
            const Mask whole = load_ids(Samples, place, ids);
            const Subpixel<Ints> lanes = block_pixels(place.first_pixel);
            const Ints column = lanes.x + place.column, row = lanes.y + place.row;
            if (const Mask shown = ids[0] != Ints(0); any(shown)) {
                requests_[count++] = {
                    all(shown) ? ids[0] : select(shown, ids[0], Ints(first_where(shown, ids[0]))),
                    shading_position(view, column, row, 0, whole)};
            }
            if (all(whole)) continue;
            for (int sample = 1; sample < Samples; ++sample) {
                others_.push(first_seen(ids, sample), ids[sample],
                             shading_position(view, column, row, sample, whole));
            }
        }
        request_count_ = count;
    }

    /// Takes the colours back in the order in which `request_row` asked for them.
    template <int Samples>
    RASTRUM_HOT_LOOP void encode_row(const View& view, Subpixel<std::int32_t> start, int vectors) {
        const Vector4<Floats> background = broadcast<Floats>(view.background);
        const Ints empty(background_pixel(view));
        const Vector4<Floats>* next_color = colors_.data();
        std::size_t next_other = 0;
        for (int index = 0; index < vectors; ++index) {
            const Place place(start, index);
            SampleIds ids;
            const bool whole = all(load_ids(Samples, place, ids));
            const Mask shown = ids[0] != Ints(0);
            const int number = tile_.pixel_number(place.column, place.row) + place.first_pixel;
            const bool layered = !layers_.at(number, kLanes).empty();

            Ints pixels = empty;
            if (any(shown) || !whole || layered) {
                const Vector4<Floats> first =
                    any(shown) ? select(shown, *next_color++, background) : background;
                pixels = encode(
                    view, whole && !layered
                              ? (Samples == 1
                                     ? first
                                     : average_samples<Floats>(Samples, [&](int) { return first; }))
                              : average_mixed<Samples>(view, ids, first, layered ? number : -1,
                                                       next_other));
            }
            store_pixels(pixels, place.first_pixel, &pixels_[place.column - start.x], kMaxTileSize);
        }
    }

    /// `layered_number` is that of the first pixel, or negative where nothing is blended.
    template <int Samples>
    RASTRUM_STAGE Vector4<Floats> average_mixed(const View& view, const SampleIds& ids,
                                                const Vector4<Floats>& first, int layered_number,
                                                std::size_t& next_other) {
        std::array<Vector4<Floats>, kMaxSamples> opaque;
        opaque[0] = first;
        for (int sample = 1; sample < Samples; ++sample) {
            const Mask fresh = first_seen(ids, sample);
            Vector4<Floats> color = select(fresh, others_.colors_of(fresh, next_other),
                                           broadcast<Floats>(view.background));
            next_other += count_of(fresh);
            for (int lower = 0; lower < sample; ++lower) {
                color = select(ids[sample] == ids[lower], opaque[lower], color);
            }
            opaque[sample] = color;
        }
        for (int sample = 0; sample < Samples && layered_number >= 0; ++sample) {
            layers_.composite_over(layered_number, sample, opaque[sample]);
        }
        return average_samples<Floats>(Samples, [&](int sample) { return opaque[sample]; });
    }

    const ZTile& tile_;
    TileLayers& layers_;
    VectorShader& shader_;
    std::size_t request_count_ = 0;
    alignas(64) std::array<ShadingRequest, kRowPixels / kLanes> requests_;
    alignas(64) std::array<Vector4<Floats>, kRowPixels / kLanes> colors_;
    PackedFragments<std::size_t{kRowPixels} * (kMaxSamples - 1)> others_;
    alignas(64) std::array<std::int32_t, kRowPixels> pixels_{};
};

RASTRUM_LANES_END
