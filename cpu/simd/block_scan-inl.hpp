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
        if (area_of(pixels) >= kWorthTesting &&
            tile_.hides(pixels, nearest_in(pixels, triangle.depth)))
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

    /// Rounding keeps the order of values, so the plane is nearest at a corner even as computed.
    RASTRUM_STAGE static float nearest_in(const Window& pixels, const DepthPlane<float>& plane) {
        return depth_at(plane,
                        position_in_pixel(plane.per_x > 0 ? pixels.x1 + 1 : pixels.x0,
                                          plane.per_y > 0 ? pixels.y1 + 1 : pixels.y0, {0, 0}));
    }

    enum class Fit : std::uint8_t { fits, outside, too_steep };

    RASTRUM_STAGE Fit step_edge(const Edge<std::int32_t>& edge, const Window& blocks, int samples,
                                SteppedEdge& stepped) const {
        const std::int64_t across = std::int64_t{-edge.dy} * (blocks.x1 - blocks.x0);
        const std::int64_t down = std::int64_t{edge.dx} * (blocks.y1 - blocks.y0);
        const std::int64_t corner =
            edge_value<std::int64_t>(edge, position_in_pixel(blocks.x0, blocks.y0, {0, 0}));
        std::int64_t least = INT64_MAX, greatest = INT64_MIN;
        for (int sample = 0; sample < samples; ++sample) {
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
            std::fill_n(stepped.start.begin(), samples, 0);
            stepped.per_column = stepped.per_row = stepped.block_best = 0;
            return Fit::fits;
        }
        stepped.per_column = -edge.dy;
        stepped.per_row = edge.dx;
        stepped.block_best = static_cast<std::int32_t>(
            greatest + (kBlockSide - 1) * (max(-edge.dy, 0) + max(edge.dx, 0)));
        // The edge crosses these blocks, so no value in them is much further from 0 than this sum.
        // A single block always passes, and a group that hangs over adds less than 2^30.
        return std::abs(across) + std::abs(down) > 1 << 28 ? Fit::too_steep : Fit::fits;
    }

    /// `blocks` is in pixels, and holds whole blocks.
    RASTRUM_STAGE void scan(const TriangleSetup<float>& triangle, const Window& blocks) {
        if (view_->samples == 1) {
            scan_samples<1>(triangle, blocks);
        } else {
            scan_samples<kMaxSamples>(triangle, blocks);
        }
    }

    template <int MostSamples>
    RASTRUM_HOT_LOOP void scan_samples(const TriangleSetup<float>& triangle, const Window& blocks) {
        const int samples = MostSamples == 1 ? 1 : view_->samples;
        Edges edges;
        bool too_steep = false;
        RASTRUM_UNROLL
        for (int index = 0; index < 3; ++index) {
            const Fit fit = step_edge(triangle.edges[index], blocks, samples, edges[index]);
            if (fit == Fit::outside) return;
            too_steep |= fit == Fit::too_steep;
        }
        if (too_steep) {
            for (const Window& half :
                 halves_of({blocks.x0 / 4, blocks.y0 / 4, blocks.x1 / 4, blocks.y1 / 4})) {
                scan(triangle, {half.x0 * 4, half.y0 * 4, half.x1 * 4 + 3, half.y1 * 4 + 3});
            }
        } else if (fragments_.is_plain()) {
            scan_groups<true>(edges, broadcast(triangle.depth), blocks, samples);
        } else {
            scan_groups<false>(edges, broadcast(triangle.depth), blocks, samples);
        }
    }

    /// The blocks that one vector tests at once.
    static constexpr int kGroupWidth = std::min(kLanes, 4), kGroupHeight = kLanes / kGroupWidth;

    /// The three edge values and the position, at some pixels or as a change from one to others.
    template <class T>
    struct Values {
        T a, b, c, x, y;
    };

    RASTRUM_STAGE static Values<Ints> change_over(const Edges& edges, Ints columns, Ints rows) {
        const auto change = [&](const SteppedEdge& edge) {
            return columns * edge.per_column + rows * edge.per_row;
        };
        return {change(edges[0]), change(edges[1]), change(edges[2]), columns << kSubpixelBits,
                rows << kSubpixelBits};
    }

    template <bool Plain>
    RASTRUM_STAGE void scan_groups(const Edges& edges, const DepthPlane<Floats>& plane,
                                   const Window& blocks, int samples) {
        // The values in each vector of the first block.
        std::array<Values<Ints>, std::size_t{kMaxSamples} * kVectorsPerBlock> first_block;
        for (int part = 0; part < kVectorsPerBlock; ++part) {
            const Subpixel<Ints> pixel = block_pixels(part * kLanes);
            const Values<Ints> change = change_over(edges, pixel.x, pixel.y);
            for (int sample = 0; sample < samples; ++sample) {
                const auto at =
                    position_in_pixel(blocks.x0, blocks.y0, view_->sample_offsets[sample]);
                first_block[sample * kVectorsPerBlock + part] = {
                    change.a + edges[0].start[sample], change.b + edges[1].start[sample],
                    change.c + edges[2].start[sample], change.x + at.x, change.y + at.y};
            }
        }

        const Ints lane_columns = (lane_index() & (kGroupWidth - 1)) << 2,
                   lane_rows = lane_index() & -kGroupWidth;
        const Values<Ints> lanes = change_over(edges, lane_columns, lane_rows);
        for (int down = 0; down < height_of(blocks); down += kGroupHeight * kBlockSide) {
            const Mask in_rows = lane_rows < Ints(height_of(blocks) - down);
            for (int across = 0; across < width_of(blocks); across += kGroupWidth * kBlockSide) {
                const auto moved = [&](Ints change, const SteppedEdge& edge) {
                    return change + (across * edge.per_column + down * edge.per_row);
                };
                const Ints a = moved(lanes.a, edges[0]), b = moved(lanes.b, edges[1]),
                           c = moved(lanes.c, edges[2]);
                const Mask touched = in_rows && lane_columns < Ints(width_of(blocks) - across) &&
                                     ((a + edges[0].block_best) | (b + edges[1].block_best) |
                                      (c + edges[2].block_best)) >= Ints(0);
                if (!any(touched)) continue;
                using Lanes = Spilled<std::int32_t>;
                const Values<Lanes> changes{Lanes(a), Lanes(b), Lanes(c),
                                            Lanes(lanes.x + across * kSubpixelsPerPixel),
                                            Lanes(lanes.y + down * kSubpixelsPerPixel)};
                const Lanes addresses(tile_.block_address(lane_columns + (blocks.x0 + across),
                                                          lane_rows + (blocks.y0 + down)));
                scan_blocks<Plain>(touched, changes, addresses,
                                   std::span(first_block).first(samples * kVectorsPerBlock), plane);
            }
        }
    }

    template <bool Plain>
    RASTRUM_STAGE void scan_blocks(Mask touched, const Values<Spilled<std::int32_t>>& changes,
                                   const Spilled<std::int32_t>& addresses,
                                   std::span<const Values<Ints>> first_block,
                                   const DepthPlane<Floats>& plane) {
        Key* const keys = tile_.keys();
        const Ints id(id_);
        for_each_lane(touched, [&](int lane) {
            for (int index = 0; index < std::ssize(first_block); ++index) {
                const Values<Ints>& first = first_block[index];
                const Mask covered = ((first.a + changes.a[lane]) | (first.b + changes.b[lane]) |
                                      (first.c + changes.c[lane])) >= Ints(0);
                const Floats depth =
                    depth_at(plane, {first.x + changes.x[lane], first.y + changes.y[lane]});
                const int address = addresses[lane] + index / kVectorsPerBlock * kBlockPixels;
                const int first_pixel = index % kVectorsPerBlock * kLanes;
                if constexpr (Plain) {
                    merge_keys(keys + address, first_pixel, covered, depth, id);
                } else {
                    const Subpixel<Ints> pixel = block_pixels(first_pixel);
                    fragments_.make_room();
                    fragments_.push(
                        covered && depth >= load_keys(keys + address, first_pixel).depth,
                        place_in_block(pixel.x, pixel.y) + address, depth, id);
                }
            }
        });
    }

    ZTile& tile_;
    FragmentQueue& fragments_;
    const View* view_ = nullptr;
    std::int32_t id_ = 0;
};

RASTRUM_LANES_END
