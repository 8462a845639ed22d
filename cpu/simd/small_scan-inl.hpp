#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include "common/stages/band-inl.hpp"
#include "cpu/simd/fragments-inl.hpp"

RASTRUM_LANES_BEGIN

/// Scan-converts with a triangle in each lane. It takes compact triangles whose samples of any one
/// index lie within a square of `Side` pixels, and holds them until its vectors are full.
template <int Side>
class SmallTriangles {
public:
    /// More than this many are worth drawing. A cluster's can still be added.
    static constexpr int kEnough = 160;

    SmallTriangles(const ZTile& tile, FragmentQueue& fragments)
        : tile_(tile), fragments_(fragments) {}

    RASTRUM_STAGE int size() const { return count_; }

    /// Adds the first `count` lanes.
    RASTRUM_STAGE void add(const ScreenTriangle<Floats>& triangle, Ints id, int count) {
        const int end = count_;
        const auto add_vertex = [&](Corner& corner, const ScreenVertex<Floats>& vertex) {
            store(vertex.at.x, &corner.x[end]);
            store(vertex.at.y, &corner.y[end]);
            store(vertex.z, &corner.z[end]);
        };
        add_vertex(corners_[0], triangle.v0);
        add_vertex(corners_[1], triangle.v1);
        add_vertex(corners_[2], triangle.v2);
        store(id, &ids_[end]);
        count_ = end + count;
    }

    RASTRUM_HOT_LOOP void draw(const View& view) {
        const int count = std::exchange(count_, 0);
        for (int first = 0; first < count; first += kLanes) {
            const auto vertex = [&](const Corner& corner) {
                return ScreenVertex<Floats>{{load(&corner.x[first]), load(&corner.y[first])},
                                            load(&corner.z[first])};
            };
            const ScreenTriangle<Floats> triangle{vertex(corners_[0]), vertex(corners_[1]),
                                                  vertex(corners_[2])};
            scan(view, set_up(triangle, to_float(doubled_area<Ints>(triangle))),
                 first_lanes(count - first), load(&ids_[first]));
        }
    }

    /// Draws at once the bands in the first `count` lanes. They are as small as the triangles.
    RASTRUM_HOT_LOOP void draw(const View& view, const Band<Floats>& band, const Ints& id,
                               int count) {
        for (std::int32_t sign = -1; sign <= 1; sign += 2) {
            const ScreenTriangle<Floats> half = half_of(band, sign);
            const Ints area = doubled_area<Ints>(half);
            scan(view, set_up(band, half, to_float(area)), first_lanes(count) && area != Ints(0),
                 id);
        }
    }

private:
    /// One coverage mask holds a square of up to 4x4.
    static constexpr int kSquare = std::min(Side, 4), kSquaresAcross = Side / kSquare;
    static constexpr int kCapacity = kEnough + kClusterPrimitives + kBlockPixels;
    struct Corner {
        std::array<std::int32_t, kCapacity> x, y;
        std::array<float, kCapacity> z;
    };

    RASTRUM_STAGE void scan(const View& view, const TriangleSetup<Floats>& setup, Mask lanes,
                            Ints id) {
        for (int sample = 0; sample < view.samples; ++sample) {
            const PixelRect<Ints> pixels =
                intersection(pixels_of_sample(view, setup.box, sample), tile_.window());
            for (int square = 0; square < kSquaresAcross * kSquaresAcross; ++square) {
                const PixelRect<Ints> rest{pixels.x0 + square % kSquaresAcross * kSquare,
                                           pixels.y0 + square / kSquaresAcross * kSquare, pixels.x1,
                                           pixels.y1};
                const Subpixel<Ints> corner =
                    position_in_pixel(rest.x0, rest.y0, view.sample_offsets[sample]);
                const Ints mask = select(lanes, coverage_mask(setup, rest, corner), Ints(0));
                push_samples(mask, setup.depth, corner, sample, id);
            }
        }
    }

    /// Bit 4 y + x stands for the sample that is x pixels right of `corner`, and y below.
    RASTRUM_STAGE static Ints coverage_mask(const TriangleSetup<Floats>& setup,
                                            const PixelRect<Ints>& pixels,
                                            const Subpixel<Ints>& corner) {
        const auto& [first, second, third] = setup.edges;
        Ints a = edge_value<Ints>(first, corner), b = edge_value<Ints>(second, corner),
             c = edge_value<Ints>(third, corner);
        const auto step = [](Ints coefficient) { return coefficient << kSubpixelBits; };
        Ints mask(0), in_rows(0), in_columns(0);
        RASTRUM_UNROLL
        for (int down = 0; down < kSquare; ++down) {
            Ints row_a = a, row_b = b, row_c = c;
            RASTRUM_UNROLL
            for (int across = 0; across < kSquare; ++across) {
                mask = mask | (((row_a | row_b | row_c) >> 31) & (1 << (4 * down + across)));
                row_a = row_a - step(first.dy);
                row_b = row_b - step(second.dy);
                row_c = row_c - step(third.dy);
            }
            a = a + step(first.dx);
            b = b + step(second.dx);
            c = c + step(third.dx);
            in_rows =
                select(pixels.y1 - pixels.y0 >= Ints(down), Ints((16 << 4 * down) - 1), in_rows);
            in_columns = select(pixels.x1 - pixels.x0 >= Ints(down),
                                Ints(0x1111 * ((2 << down) - 1)), in_columns);
        }
        return (Ints(-1) - mask) & in_rows & in_columns;
    }

    /// Each round takes the lowest bit that is left in every lane.
    RASTRUM_STAGE void push_samples(Ints mask, const DepthPlane<Floats>& plane,
                                    const Subpixel<Ints>& corner, int sample, Ints id) {
        fragments_.make_room();
        for (Mask left = mask != Ints(0); any(left); left = mask != Ints(0)) {
            const Ints lowest = mask & -mask;
            mask = mask - lowest;
            const Ints bit = (bits_of(to_float(lowest)) >> 23) - 127;
            const Subpixel<Ints> at{corner.x + ((bit & 3) << kSubpixelBits),
                                    corner.y + ((bit & 12) << (kSubpixelBits - 2))};
            fragments_.push(left,
                            tile_.address_of(at.x >> kSubpixelBits, at.y >> kSubpixelBits, sample),
                            depth_at(plane, at), id);
        }
    }

    const ZTile& tile_;
    FragmentQueue& fragments_;
    int count_ = 0;
    alignas(64) std::array<Corner, 3> corners_{};
    alignas(64) std::array<std::int32_t, kCapacity> ids_{};
};

RASTRUM_LANES_END
