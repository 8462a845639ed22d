#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/stages/thin_line-inl.hpp"
#include "cpu/simd/fragments-inl.hpp"

RASTRUM_LANES_BEGIN

/// Scan-converts one shape at a time, with a block's pixels in the lanes.
class BlockScanner {
public:
    BlockScanner(ZTile& tile, FragmentQueue& fragments) : tile_(tile), fragments_(fragments) {}

    RASTRUM_STAGE void start(const View& view) { view_ = &view; }
    RASTRUM_STAGE void set_id(PrimitiveId id) { id_ = static_cast<std::int32_t>(id); }

    RASTRUM_STAGE void draw(const TriangleSetup<float>& triangle) {
        const Window pixels =
            intersection(pixels_of_any_sample(*view_, triangle.box), tile_.window());
        if (is_empty(pixels)) return;
        constexpr std::size_t kWorthTesting = 256;
        if (area_of(pixels) >= kWorthTesting && tile_.hides(pixels, triangle.depth.greatest))
            return;
        scan(triangle, {pixels.x0 & -kBlockSide, pixels.y0 & -kBlockSide,
                        pixels.x1 | (kBlockSide - 1), pixels.y1 | (kBlockSide - 1)});
    }

    void draw(const ThinLine& line) {
        for_each_pixel(line, tile_.window(), [&](int column, int row) {
            fragments_.make_room();
            fragments_.push(first_lanes(1), Ints(tile_.address_of(column, row, 0)),
                            Floats(depth_at(line.depth, center_of(column, row))), Ints(id_));
        });
    }

private:
    /// An edge value divided by 256 and rounded down. That keeps its sign, and from pixel to pixel
    /// it steps by the edge's bare coefficients, which fit 32 bits.
    struct SteppedEdge {
        std::array<std::int32_t, kMaxSamples> start;  ///< At the first pixel, by sample.
        std::int32_t per_column, per_row;
        std::int32_t block_best;  ///< The greatest value in the first block.
    };
    using Edges = std::array<SteppedEdge, 3>;

    enum class Fit : std::uint8_t { fits, outside, too_steep };

    RASTRUM_STAGE Fit step_edge(const Edge<std::int32_t>& edge, const Window& blocks,
                                SteppedEdge& stepped) const {
        const std::int64_t across = std::int64_t{-edge.dy} * (blocks.x1 - blocks.x0);
        const std::int64_t down = std::int64_t{edge.dx} * (blocks.y1 - blocks.y0);
        const std::int64_t corner =
            edge_value<std::int64_t>(edge, position_in_pixel(blocks.x0, blocks.y0, {0, 0}));
        std::int64_t least = INT64_MAX, greatest = INT64_MIN;
        for (int sample = 0; sample < view_->samples; ++sample) {
            const Edge<std::int32_t> through_origin{{0, 0}, edge.dx, edge.dy};
            const std::int64_t start =
                (corner + side_of<std::int64_t>(through_origin, view_->sample_offsets[sample])) >>
                kSubpixelBits;
            stepped.start[sample] = static_cast<std::int32_t>(start);
            least = std::min(least, start);
            greatest = std::max(greatest, start);
        }
        constexpr std::int64_t kZero = 0;
        if (greatest + std::max(across, kZero) + std::max(down, kZero) < 0) return Fit::outside;
        if (least + std::min(across, kZero) + std::min(down, kZero) >= 0) {
            stepped = {};
            return Fit::fits;
        }
        // The edge crosses these blocks, so no value in them is much further from 0 than this.
        // Coefficients are at most 2^25, so a single block always fits.
        if (std::abs(across) + std::abs(down) > 1 << 29) return Fit::too_steep;
        stepped.per_column = -edge.dy;
        stepped.per_row = edge.dx;
        stepped.block_best = static_cast<std::int32_t>(greatest) +
                             (kBlockSide - 1) * (max(-edge.dy, 0) + max(edge.dx, 0));
        return Fit::fits;
    }

    /// `blocks` is in pixels, and holds whole blocks.
    __attribute__((noinline)) void scan(const TriangleSetup<float>& triangle,
                                        const Window& blocks) {
        Edges edges;
        bool too_steep = false;
        RASTRUM_UNROLL
        for (int index = 0; index < 3; ++index) {
            const Fit fit = step_edge(triangle.edges[index], blocks, edges[index]);
            if (fit == Fit::outside) return;
            too_steep |= fit == Fit::too_steep;
        }
        if (too_steep) {
            for (const Window& half :
                 halves_of({blocks.x0 / 4, blocks.y0 / 4, blocks.x1 / 4, blocks.y1 / 4})) {
                scan(triangle, {half.x0 * 4, half.y0 * 4, half.x1 * 4 + 3, half.y1 * 4 + 3});
            }
        } else if (fragments_.is_plain()) {
            scan_rows<true>(edges, broadcast(triangle.depth), blocks);
        } else {
            scan_rows<false>(edges, broadcast(triangle.depth), blocks);
        }
    }

    /// One bit for each block of the row, `down` pixels below the first, that no edge rejects.
    RASTRUM_STAGE static std::uint32_t touched_blocks(const Edges& edges, int down, int count) {
        std::uint32_t bits = 0;
        for (int first = 0; first < count; first += kLanes) {
            const Ints across = (lane_index() + first) << 2;
            const auto best = [&](const SteppedEdge& edge) {
                return across * edge.per_column + (edge.block_best + down * edge.per_row);
            };
            bits |= lane_bits((best(edges[0]) | best(edges[1]) | best(edges[2])) >= Ints(0))
                    << first;
        }
        return bits & (~0U >> (32 - count));
    }

    template <bool Plain>
    RASTRUM_STAGE void scan_rows(const Edges& edges, const DepthPlane<Floats>& plane,
                                 const Window& blocks) {
        const int samples = view_->samples;
        for (int row = blocks.y0; row < blocks.y1; row += kBlockSide) {
            const std::uint32_t touched =
                touched_blocks(edges, row - blocks.y0, width_of(blocks) / kBlockSide);
            if (touched == 0) continue;
            const int first = std::countr_zero(touched), count = std::bit_width(touched) - first;
            const int column = blocks.x0 + first * kBlockSide;
            for (int sample = 0; sample < samples; ++sample) {
                RASTRUM_UNROLL
                for (int pixel = 0; pixel < kBlockPixels; pixel += kLanes) {
                    scan_run<Plain>(edges, plane, {column - blocks.x0, row - blocks.y0},
                                    {column, row}, count, sample, pixel);
                }
            }
        }
    }

    /// One sample, in one vector of each of `count` blocks. The first is at `corner` in the image,
    /// and at `offset` from where the edges start.
    template <bool Plain>
    RASTRUM_STAGE void scan_run(const Edges& edges, const DepthPlane<Floats>& plane,
                                Subpixel<std::int32_t> offset, Subpixel<std::int32_t> corner,
                                int count, int sample, int first_pixel) {
        const Subpixel<Ints> lanes = block_pixels(first_pixel);
        const auto start = [&](const SteppedEdge& edge) {
            return lanes.x * edge.per_column + lanes.y * edge.per_row +
                   (edge.start[sample] + offset.x * edge.per_column + offset.y * edge.per_row);
        };
        Ints a = start(edges[0]), b = start(edges[1]), c = start(edges[2]);
        Subpixel<Ints> at = position_in_pixel(lanes.x + corner.x, lanes.y + corner.y,
                                              view_->sample_offsets[sample]);
        Key* block = tile_.block(corner.x, corner.y, sample);
        const int stride = tile_.block_stride();
        const Ints id(id_);
        if constexpr (!Plain) fragments_.make_room();
        for (; count > 0; --count, block += stride) {
            const Mask covered = (a | b | c) >= Ints(0);
            const Floats depth = depth_at(plane, at);
            if constexpr (Plain) {
                merge_keys(block, first_pixel, covered, depth, id);
            } else {
                const Ints address = place_in_block(lanes.x, lanes.y) +
                                     static_cast<std::int32_t>(block - tile_.keys());
                fragments_.push(covered && depth >= load_keys(block, first_pixel).depth, address,
                                depth, id);
            }
            a = a + edges[0].per_column * kBlockSide;
            b = b + edges[1].per_column * kBlockSide;
            c = c + edges[2].per_column * kBlockSide;
            at.x = at.x + kBlockSide * kSubpixelsPerPixel;
        }
    }

    ZTile& tile_;
    FragmentQueue& fragments_;
    const View* view_ = nullptr;
    std::int32_t id_ = 0;
};

RASTRUM_LANES_END
