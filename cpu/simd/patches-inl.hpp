#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <vector>

#include "common/stages/resolve-inl.hpp"
#include "cpu/simd/fragments-inl.hpp"
#include "cpu/simd/shading-inl.hpp"

RASTRUM_LANES_BEGIN

/// A patch is the samples that a blended primitive owns in one pixel, which are shaded once. They
/// are kept in drawing order, where neighbours share their primitives.
class BlendedPatches {
public:
    explicit BlendedPatches(const ZTile& tile) : tile_(tile) {}

    void start(int samples, std::size_t most) {
        samples_ = samples;
        count_ = 0;
        const std::size_t room = std::bit_ceil(most + kLanes);
        for (auto* array : {&ids_, &addresses_, &owned_, &earlier_}) reserve_scratch(*array, room);
        reserve_scratch(colors_, room);
        if (samples > 1)
            latest_.assign(static_cast<std::size_t>(tile_.pixel_count()) * samples, -1);
    }

    /// Returns the fragment's patch. The fragments of a cluster must come together.
    RASTRUM_STAGE std::int32_t add(const LooseFragment& fragment) {
        const auto id = static_cast<std::int32_t>(id_of(fragment.key));
        const int sample = tile_.sample_at(fragment.address);
        const std::int32_t pixel = fragment.address - sample * kBlockPixels;
        if (samples_ > 1) {
            for (std::int32_t patch = latest_[pixel];
                 patch >= 0 && slot_of(ids_[patch]) == slot_of(id); patch = earlier_[patch]) {
                if (ids_[patch] != id) continue;
                owned_[patch] |= 1 << sample;
                return patch;
            }
            earlier_[count_] = std::exchange(latest_[pixel], count_);
        }
        ids_[count_] = id;
        addresses_[count_] = pixel;
        owned_[count_] = 1 << sample;
        return count_++;
    }

    RASTRUM_HOT_LOOP void shade(const View& view, VectorShader& shader) {
        constexpr int kVectors = 16;
        for (auto* array : {&ids_, &addresses_, &owned_})
            store(Ints((*array)[count_ - 1]), &(*array)[count_]);
        alignas(64) std::array<ShadingRequest, kVectors> requests;
        alignas(64) std::array<Vector4<Floats>, kVectors> colors;
        for (int first = 0; first < count_; first += kVectors * kLanes) {
            const int vectors = min(kVectors, divide_up(count_ - first, kLanes));
            for (int index = 0; index < vectors; ++index)
                requests[index] = request_at(view, first + index * kLanes);
            shader.shade(std::span(requests).first(vectors), colors.data());
            for (int index = 0; index < vectors; ++index)
                keep(colors[index], first + index * kLanes);
        }
    }

    RASTRUM_STAGE Vector4<Floats> colors_of(Ints patch) const {
        return fetch<Floats>(colors_.data(), colors_[0], patch);
    }

private:
    RASTRUM_STAGE ShadingRequest request_at(const View& view, int first) const {
        const auto [column, row] = tile_.pixel_at(load(&addresses_[first]));
        const Ints owned = load(&owned_[first]);
        const Mask owns_all = owned == Ints((1 << samples_) - 1);
        Subpixel<Ints> at = shading_position(view, column, row, samples_ - 1, owns_all);
        for (int sample = samples_ - 2; sample >= 0; --sample) {
            const Mask is_lower = has_any(owned, 1 << sample);
            const Subpixel<Ints> own = shading_position(view, column, row, sample, owns_all);
            at = {select(is_lower, own.x, at.x), select(is_lower, own.y, at.y)};
        }
        return {load(&ids_[first]), at};
    }

    RASTRUM_STAGE void keep(const Vector4<Floats>& color, int first) {
        const Spilled<float> red(color.x), green(color.y), blue(color.z), alpha(color.w);
        for (int lane = 0; lane < kLanes; ++lane)
            colors_[first + lane] = {{red[lane], green[lane], blue[lane], alpha[lane]}};
    }

    const ZTile& tile_;
    int samples_ = 1;
    std::int32_t count_ = 0;
    Buffer<std::int32_t> ids_, addresses_, owned_;
    Buffer<Quad<float>> colors_;
    /// A chain through each pixel's patches, from the latest, by the address of its first sample.
    std::vector<std::int32_t> latest_;
    Buffer<std::int32_t> earlier_;
};

RASTRUM_LANES_END
