#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <cstring>

#include "common/stages/background-inl.hpp"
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

    void write_depths(const Targets& targets) {
        for_each_row([&](Subpixel<std::int32_t> start, int vectors) {
            for (int index = 0; index < vectors; ++index) {
                const Place place(start, index);
                stage(0,
                      bits_of(load_keys(tile_.block(place.column, place.row, 0), place.first_pixel)
                                  .depth),
                      place, start);
            }
            copy_out(start, targets, targets.depth);
        });
    }

private:
    /// Calls `visit(corner, vectors)` for each row of blocks.
    template <class Visit>
    RASTRUM_STAGE void for_each_row(Visit visit) const {
        const Window& window = tile_.window();
        const int left = window.x0 & -kBlockSide;
        const int vectors = (window.x1 - left + kBlockSide) / kBlockSide * kVectorsPerBlock;
        for (int top = window.y0 & -kBlockSide; top <= window.y1; top += kBlockSide)
            visit({left, top}, vectors);
    }

    /// Calls `visit(output, first)` for each row of pixels of a row of blocks. `first` is where it
    /// starts in a plane of `staged_`.
    template <class Pixel, class Visit>
    RASTRUM_STAGE void for_each_output(Subpixel<std::int32_t> start, const Targets& targets,
                                       Pixel* array, Visit visit) const {
        const Window& window = tile_.window();
        for (int row = max(start.y, window.y0); row <= min(start.y + kBlockSide - 1, window.y1);
             ++row) {
            visit(std::span(array + index_in(targets.window, window.x0, row), width_of(window)),
                  (row - start.y) * kMaxTileSize + window.x0 - start.x);
        }
    }

    /// A pixel takes one word from each plane that it has room for.
    template <class Pixel>
    RASTRUM_STAGE void copy_out(Subpixel<std::int32_t> start, const Targets& targets,
                                Pixel* array) const {
        for_each_output(start, targets, array, [&](std::span<Pixel> output, int first) {
            if constexpr (sizeof(Pixel) == sizeof(std::int32_t)) {
                std::memcpy(static_cast<void*>(output.data()), &staged_[0][first],
                            output.size_bytes());
            } else {
                for (Pixel& pixel : output) {
                    pixel = std::bit_cast<Pixel>(std::array{staged_[0][first], staged_[1][first],
                                                            staged_[2][first], staged_[3][first]});
                    ++first;
                }
            }
        });
    }

    template <int Samples>
    void resolve_rows(const View& view, const Targets& targets) {
        for_each_row([&](Subpixel<std::int32_t> start, int vectors) {
            if (targets.color != nullptr)
                for_each_output(start, targets, targets.color,
                                [](auto output, int) { prefetch(output); });
            request_row<Samples>(view, start, vectors);
            shader_.shade({requests_.data(), request_count_}, colors_.data());
            others_.shade(shader_);
            encode_row<Samples>(view, targets, start, vectors);
            if (targets.color != nullptr) copy_out(start, targets, targets.color);
            if (targets.linear != nullptr) copy_out(start, targets, targets.linear);
        });
    }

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

    RASTRUM_STAGE void stage(int plane, Ints words, const Place& place,
                             Subpixel<std::int32_t> start) {
        store_pixels(words, place.first_pixel, &staged_[plane][place.column - start.x],
                     kMaxTileSize);
    }

    /// Takes the colours back in the order in which `request_row` asked for them.
    template <int Samples>
    RASTRUM_HOT_LOOP void encode_row(const View& view, const Targets& targets,
                                     Subpixel<std::int32_t> start, int vectors) {
        const bool varies = view.lighting.varies_background(), linear = targets.linear != nullptr;
        const Ints empty(background_pixel(view));
        const Vector4<Floats>* next_color = colors_.data();
        std::size_t next_other = 0;
        for (int index = 0; index < vectors; ++index) {
            const Place place(start, index);
            SampleIds ids;
            const bool whole = all(load_ids(Samples, place, ids));
            const Mask shown = ids[0] != Ints(0);
            const int block = tile_.block_address(place.column, place.row);
            const bool layered = layers_.cover(block);
            if (!any(shown) && whole && !layered && !varies && !linear) {
                stage(0, empty, place, start);
                continue;
            }

            Vector4<Floats> background = broadcast<Floats>(view.background);
            if (varies && !(whole && all(shown))) {
                const Subpixel<Ints> lanes = block_pixels(place.first_pixel);
                background =
                    background_at<Floats>(view, lanes.x + place.column, lanes.y + place.row);
            }
            Vector4<Floats> color =
                any(shown) ? select(shown, *next_color++, background) : background;
            if (!whole || layered) {
                color = average_mixed<Samples>(
                    ids, color, background, layered ? block + place.first_pixel : -1, next_other);
            } else if constexpr (Samples > 1) {
                color = average_samples<Floats>(Samples, [&](int) { return color; });
            }
            if (!linear) {
                stage(0, encode(view, color), place, start);
                continue;
            }
            const auto [red, green, blue, alpha] = with_straight_alpha(view, color);
            for (int plane = 0; const Floats& channel : {red, green, blue, alpha})
                stage(plane++, bits_of(channel), place, start);
        }
    }

    /// `first_layered` is for `TileLayers::composite`, or negative where nothing is blended.
    template <int Samples>
    RASTRUM_STAGE Vector4<Floats> average_mixed(const SampleIds& ids, const Vector4<Floats>& first,
                                                const Vector4<Floats>& background,
                                                int first_layered, std::size_t& next_other) {
        std::array<Vector4<Floats>, kMaxSamples> opaque;
        opaque[0] = first;
        for (int sample = 1; sample < Samples; ++sample) {
            const Mask fresh = first_seen(ids, sample);
            Vector4<Floats> color = select(fresh, others_.colors_of(fresh, next_other), background);
            next_other += count_of(fresh);
            for (int lower = 0; lower < sample; ++lower) {
                color = select(ids[sample] == ids[lower], opaque[lower], color);
            }
            opaque[sample] = color;
        }
        for (int sample = 0; sample < Samples && first_layered >= 0; ++sample) {
            opaque[sample] =
                layers_.composite(first_layered + sample * kBlockPixels, opaque[sample]);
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
    alignas(64) std::array<std::array<std::int32_t, kRowPixels>, 4> staged_{};
};

RASTRUM_LANES_END
