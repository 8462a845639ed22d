#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include "cpu/simd/worker.hpp"

RASTRUM_LANES_BEGIN

/// Triangles of one cluster, each as its corners with its index above `kIndexShift`.
struct TriangleList {
    int count = 0;
    alignas(64) std::array<std::int32_t, kClusterPrimitives + kLanes> entries{};

    RASTRUM_STAGE static Ints entries_from(const Cluster& cluster, int first) {
        return load(&cluster.corners[first]) | (lane_index() + first) << kIndexShift;
    }

    /// Stores at `end` and returns the new one, which so stays in a register.
    RASTRUM_STAGE int put(int end, Mask mask, Ints entry) {
        store_packed(mask, entry, &entries[end]);
        return end + count_of(mask);
    }
};

/// The first look at a cluster that is small on the screen, where most triangles face away or
/// hold no sample. Both coordinates of a vertex then fit one word, which takes a third of the
/// instructions. Its integers are exact, so it agrees with `doubled_area` and `sample_span`.
class TriangleSieve {
public:
    /// The square that it handles is centred on these pixels.
    RASTRUM_STAGE void start(const Window& pixels) {
        origin_ = {(pixels.x0 + pixels.x1 - kSide) / 2, (pixels.y0 + pixels.y1 - kSide) / 2};
    }

    /// Returns a value for `holds`. Those of several calls may be joined with `|`.
    RASTRUM_STAGE Ints set(int first, const Subpixel<Ints>& at) {
        const Ints x = at.x - origin_.x * kSubpixelsPerPixel;
        const Ints y = at.y - origin_.y * kSubpixelsPerPixel;
        store((x & 0xFFFF) | y << 16, &positions_[first]);
        return x | y;
    }

    /// Whether all those vertices lie in the square.
    RASTRUM_STAGE static bool holds(Ints joined) {
        return all((joined & -(kSide * kSubpixelsPerPixel)) == Ints(0));
    }

    /// Lists the triangles that may be drawn: those whose `sample_span` is at most 2, and the rest.
    RASTRUM_STAGE void sift(const Cluster& cluster, int count, std::int32_t instance_style,
                            std::span<const Subpixel<std::int32_t>> offsets, const Window& window,
                            TriangleList& tiny, TriangleList& rest) const {
        const Ints window_first(pair(window.x0 - origin_.x, window.y0 - origin_.y));
        const Ints window_last(pair(window.x1 - origin_.x, window.y1 - origin_.y));
        int tiny_count = 0, rest_count = 0;
        for (int first = 0; first < count; first += kLanes) {
            // The corners past the last triangle are all 0, which has no area.
            const Ints entry = TriangleList::entries_from(cluster, first);
            const Ints a = position(entry, 0), b = position(entry, 1), c = position(entry, 2);
            const Ints low = min_halves(min_halves(a, b), c),
                       high = max_halves(max_halves(a, b), c);
            Mask has_samples = first_lanes(0);
            Ints widest(0);
            for (const auto [x, y] : offsets) {
                constexpr std::int32_t kRoundUp = kSubpixelsPerPixel - 1;
                const Ints first_pixel =
                    shift_halves(low + pair(kRoundUp - x, kRoundUp - y), kSubpixelBits);
                const Ints last_pixel =
                    shift_halves(subtract_halves(high, Ints(pair(x, y))), kSubpixelBits);
                const Ints steps = subtract_halves(min_halves(last_pixel, window_last),
                                                   max_halves(first_pixel, window_first));
                const Mask inside = (steps & pair(INT16_MIN, INT16_MIN)) == Ints(0);
                has_samples = has_samples || inside;
                widest = widest | (offsets.size() == 1 ? steps : select(inside, steps, Ints(0)));
            }
            const Ints area = cross_halves(subtract_halves(b, a), subtract_halves(c, a));
            const Mask drawn = has_samples && !is_culled(area, instance_style);
            const Mask is_tiny = (widest & ~pair(1, 1)) == Ints(0);
            tiny_count = tiny.put(tiny_count, drawn && is_tiny, entry);
            rest_count = rest.put(rest_count, drawn && !is_tiny, entry);
        }
        tiny.count = tiny_count;
        rest.count = rest_count;
    }

private:
    /// In pixels. Coordinates take 14 bits, so neither a sum nor a difference leaves its half.
    static constexpr int kSide = 64;

    static constexpr std::int32_t pair(std::int32_t x, std::int32_t y) {
        return (x & 0xFFFF) | y << 16;
    }

    RASTRUM_STAGE Ints position(Ints entry, int corner) const {
        return lookup_64(positions_.data(), entry >> (8 * corner));
    }

    Subpixel<std::int32_t> origin_{};  ///< In pixels.
    alignas(64) std::array<std::int32_t, kClusterVertices> positions_{};
};

RASTRUM_LANES_END
