#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <cstring>

#include "cpu/simd/worker.hpp"

RASTRUM_LANES_BEGIN

/// The z-buffer of one tile, which stays in the core's cache. Keys are stored block by block, and
/// within a block sample by sample. Blocks that hang over the window are drawn whole, and cropped
/// on the way out.
class ZTile {
public:
    /// Forgets the last tile, and starts from the depths that the targets already know.
    void start(const View& view, const Window& window, const Targets& targets) {
        window_ = window;
        origin_ = {window.x0 & -kCellSide, window.y0 & -kCellSide};
        sample_bits_ = std::countr_zero(static_cast<unsigned>(view.samples));
        row_bits_ =
            std::bit_width(static_cast<unsigned>((window.x1 - origin_.x) | (kCellSide - 1))) - 2;
        block_rows_ = ((window.y1 - origin_.y) / kCellSide + 1) * (kCellSide / kBlockSide);
        const std::size_t count = static_cast<std::size_t>(pixel_count()) << sample_bits_;
        reserve_scratch(storage_, count);
        keys_ = storage_.data();
        std::memset(keys_, 0, count * sizeof(Key));
        cell_floors_ = {};
        stale_cells_ = unsettled_cells_ = {};
        if (targets.known_depth != nullptr) read_depths(targets, view.samples);
    }

    RASTRUM_STAGE const Window& window() const { return window_; }
    RASTRUM_STAGE Key* keys() const { return keys_; }

    RASTRUM_STAGE int pixel_count() const { return (block_rows_ << row_bits_) * kBlockPixels; }

    /// The keys of one sample of the block that holds a pixel. The next block's are
    /// `block_stride` further.
    RASTRUM_STAGE Key* block(int column, int row, int sample) const {
        return keys_ + block_address(column, row) + sample * kBlockPixels;
    }
    RASTRUM_STAGE int block_stride() const { return kBlockPixels << sample_bits_; }

    template <class I>
    RASTRUM_STAGE I block_address(I column, I row) const {
        return block_number(column, row) << (sample_bits_ + 4);
    }

    /// The index of a sample's key.
    template <class I>
    RASTRUM_STAGE I address_of(I column, I row, int sample) const {
        return block_address(column, row) + sample * kBlockPixels + place_in_block(column, row);
    }

    template <class I>
    RASTRUM_STAGE Subpixel<I> pixel_at(I address) const {
        const I block = address >> (sample_bits_ + 4);
        const Subpixel<I> within = pixel_in_block(address);
        return {((block & ((1 << row_bits_) - 1)) << 2) + within.x + origin_.x,
                ((block >> row_bits_) << 2) + within.y + origin_.y};
    }
    RASTRUM_STAGE int sample_at(std::int32_t address) const {
        return address >> 4 & ((1 << sample_bits_) - 1);
    }

    /// To be called after drawing into these pixels.
    RASTRUM_STAGE void touch(const Window& pixels) {
        const Window cells = cells_under(pixels);
        const Ints columns(static_cast<std::int32_t>(columns_of(cells)));
        for (int first = 0; first < kCellsAcross; first += kLanes) {
            const Ints row = lane_index() + first;
            const Ints added =
                select(row >= Ints(cells.y0) && row <= Ints(cells.y1), columns, Ints(0));
            store(load(&stale_cells_[first]) | added, &stale_cells_[first]);
            store(load(&unsettled_cells_[first]) | added, &unsettled_cells_[first]);
        }
    }

    /// To be called when samples that were held back have arrived in the pixels that were touched.
    RASTRUM_STAGE void settle() {
        for (int first = 0; first < kCellsAcross; first += kLanes) {
            store(load(&stale_cells_[first]) | load(&unsettled_cells_[first]),
                  &stale_cells_[first]);
            store(Ints(0), &unsettled_cells_[first]);
        }
    }

    /// Whether every sample of these pixels is nearer than `depth`. A cell's farthest depth is
    /// brought up to date only when it would decide the answer.
    RASTRUM_STAGE bool hides(const Window& pixels, float depth) {
        const Window cells = cells_under(pixels);
        for (int row = cells.y0; row <= cells.y1; ++row) {
            std::uint32_t open = 0;
            for (int column = 0; column < kCellsAcross; column += kLanes) {
                open |= lane_bits(load(&cell_floors_[row][column]) <= Floats(depth)) << column;
            }
            open &= columns_of(cells);
            if ((open & ~stale_cells_[row]) != 0) return false;
            for (; open != 0; open &= open - 1) {
                if (refresh(std::countr_zero(open), row) <= depth) return false;
            }
        }
        return true;
    }

private:
    static constexpr int kCellSide = 8;
    static constexpr int kCellsAcross = kMaxTileSize / kCellSide;

    template <class I>
    RASTRUM_STAGE I block_number(I column, I row) const {
        return (((row - origin_.y) >> 2) << row_bits_) + ((column - origin_.x) >> 2);
    }

    RASTRUM_STAGE Window cells_under(const Window& pixels) const {
        return {(pixels.x0 - origin_.x) >> 3, (pixels.y0 - origin_.y) >> 3,
                (pixels.x1 - origin_.x) >> 3, (pixels.y1 - origin_.y) >> 3};
    }
    RASTRUM_STAGE static std::uint32_t columns_of(const Window& cells) {
        return (2U << cells.x1) - (1U << cells.x0);
    }

    RASTRUM_STAGE float refresh(int cell_column, int cell_row) {
        const Key* top =
            block(origin_.x + cell_column * kCellSide, origin_.y + cell_row * kCellSide, 0);
        const Key* bottom = top + (block_stride() << row_bits_);
        Floats farthest(1.0F);
        for (int offset = 0; offset < 2 * block_stride(); offset += kBlockPixels) {
            for (int pixel = 0; pixel < kBlockPixels; pixel += kLanes) {
                farthest = min(farthest, min(load_keys(top + offset, pixel).depth,
                                             load_keys(bottom + offset, pixel).depth));
            }
        }
        stale_cells_[cell_row] &= ~(1 << cell_column);
        return cell_floors_[cell_row][cell_column] = least_lane(farthest);
    }

    void read_depths(const Targets& targets, int samples) {
        for (int row = window_.y0; row <= window_.y1; ++row) {
            const Key* known =
                targets.known_depth + index_in(targets.window, window_.x0, row) * samples;
            for (int column = window_.x0; column <= window_.x1; ++column) {
                for (int sample = 0; sample < samples; ++sample) {
                    keys_[address_of(column, row, sample)] = make_key(depth_of(*known++), 0);
                }
            }
        }
        touch(window_);
    }

    Buffer<Key> storage_;
    Key* keys_ = nullptr;
    Window window_{};
    Subpixel<std::int32_t> origin_{};  ///< The first block's corner, in pixels.
    int sample_bits_ = 0, row_bits_ = 0, block_rows_ = 0;

    /// No sample of a cell is farther than its floor.
    alignas(64) std::array<std::array<float, kCellsAcross>, kCellsAcross> cell_floors_{};
    alignas(64) std::array<std::int32_t, kCellsAcross> stale_cells_{},
        unsettled_cells_{};  ///< A bit for each column.
};

RASTRUM_LANES_END
