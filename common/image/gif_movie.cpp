#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/core.h>
#include <gif_lib.h>

#include <rastrum/error.hpp>
#include <rastrum/save.hpp>

#include "common/image/decoders.hpp"
#include "common/image/movie.hpp"
#include "common/image/palette.hpp"
#include "common/support/parallel.hpp"
#include "common/support/temporary_file.hpp"
#include "common/support/whole_file.hpp"

namespace rastrum {
namespace {

/// Delays are 16 bits of hundredths of a second, and viewers slow down any below two.
constexpr double kFastestRate = 50, kSlowestRate = 0.002;
constexpr int kColorBits = 8;
constexpr std::uint8_t kTransparentIndex = 255;

using Indices = std::vector<std::uint8_t>;

/// The rectangle in which two frames differ, or else their first pixel.
Region changed_part(const Indices& before, const Indices& after, Size size) {
    int left = size.width, right = 0, top = size.height, bottom = 0;
    for (int row = 0; row < size.height; ++row) {
        const std::size_t start = static_cast<std::size_t>(row) * size.width;
        int first = 0, end = size.width;
        while (first < end && before[start + first] == after[start + first]) ++first;
        if (first == end) continue;
        while (before[start + end - 1] == after[start + end - 1]) --end;
        left = std::min(left, first);
        right = std::max(right, end);
        top = std::min(top, row);
        bottom = row + 1;
    }
    return bottom == 0 ? Region{0, 0, {1, 1}} : Region{left, top, {right - left, bottom - top}};
}

/// giflib's encoder, writing into a string.
class GifEncoder {
public:
    GifEncoder(Size size, std::span<const Rgba8> colors) : size_(size), gif_(open(), close) {
        std::array<GifColorType, 1 << kColorBits> entries{};
        std::ranges::transform(colors, entries.begin(),
                               [](Rgba8 color) { return GifColorType{color.r, color.g, color.b}; });
        const ColorMapObject map{entries.size(), kColorBits, false, entries.data()};
        EGifSetGifVersion(gif_.get(), true);
        check(EGifPutScreenDesc(gif_.get(), size.width, size.height, kColorBits, 0, &map));
        check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
        for (const std::string_view loop_for_ever :
             {std::string_view("NETSCAPE2.0"), {"\1\0\0", 3}})
            check(EGifPutExtensionBlock(gif_.get(), loop_for_ever.size(), loop_for_ever.data()));
        check(EGifPutExtensionTrailer(gif_.get()));
    }

    void add(const Indices& frame, const Region& part, const GraphicsControlBlock& control) {
        std::array<GifByteType, 4> block{};
        EGifGCBToExtension(&control, block.data());
        check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
        const auto [width, height] = part.size;
        check(EGifPutImageDesc(gif_.get(), part.x, part.y, width, height, false, nullptr));
        Indices line(width);  // giflib writes to it.
        for (int row = part.y; row < part.y + height; ++row) {
            std::copy_n(&frame[static_cast<std::size_t>(row) * size_.width + part.x], width,
                        line.begin());
            check(EGifPutLine(gif_.get(), line.data(), width));
        }
    }

    void end() { gif_.reset(); }
    std::string take_bytes() { return std::exchange(bytes_, {}); }

private:
    GifFileType* open() {
        const auto append = [](GifFileType* gif, const GifByteType* bytes, int count) {
            static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
            return count;
        };
        GifFileType* const gif = EGifOpen(&bytes_, append, nullptr);
        if (gif == nullptr) throw std::bad_alloc();
        return gif;
    }
    static void close(GifFileType* gif) { EGifCloseFile(gif, nullptr); }
    void check(int result) const {
        if (result != GIF_OK) throw InputError(GifErrorString(gif_->Error));
    }

    Size size_;
    std::string bytes_;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_;
};

/// The palette needs every picture before the first is written, so they wait on disk as PNGs.
class GifMovie : public Movie {
public:
    explicit GifMovie(const MovieFile& file) : file_(file), output_(file.path) {}

    void add(const Image& picture) override {
        palette_.count(picture.pixels);
        is_opaque_ = is_opaque_ && std::ranges::all_of(picture.pixels, Palette::is_visible);
        const std::string png = encode_png(picture);
        if (std::fwrite(png.data(), png.size(), 1, spool_.get()) != 1)
            throw_write_error(temporary_folder());
        lengths_.push_back(png.size());
    }

    void finish() override {
        if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) throw_write_error(temporary_folder());
        colors_ = palette_.choose((1 << kColorBits) - (is_opaque_ ? 0 : 1));
        GifEncoder ends(file_.size, colors_);
        output_.write(ends.take_bytes());
        constexpr std::size_t kMostAtOnce = 8;
        const auto at_once =
            std::min<std::size_t>(tbb::this_task_arena::max_concurrency(), kMostAtOnce);
        Indices before;
        for (std::size_t first = 0; first < lengths_.size(); first += at_once) {
            const std::size_t count = std::min(at_once, lengths_.size() - first);
            std::vector<std::string> files(count);
            for (std::size_t index = 0; index < count; ++index)
                files[index] = read_back(lengths_[first + index]);
            std::vector<Indices> frames(count);
            parallel_each(count, 1, [&](std::size_t index) {
                frames[index] = indices_of(std::move(files[index]));
            });
            parallel_each(count, 1, [&](std::size_t index) {
                files[index] =
                    encode(first + index, index == 0 ? before : frames[index - 1], frames[index]);
            });
            for (const std::string& bytes : files) output_.write(bytes);
            before = std::move(frames.back());
        }
        ends.end();
        output_.write(ends.take_bytes());
        output_.commit();
    }

private:
    /// In hundredths of a second. Rounding the times, not the delays, keeps the rate.
    long start_of(std::size_t frame) const {
        return std::lround(100.0 * frame / file_.frames_per_second);
    }

    std::string encode(std::size_t number, const Indices& before, const Indices& frame) const {
        GifEncoder encoder(file_.size, colors_);
        encoder.take_bytes();  // The file has its header already.
        // A frame can uncover nothing, so with transparency each one replaces the last.
        const bool is_patch = is_opaque_ && number > 0;
        encoder.add(frame,
                    is_patch ? changed_part(before, frame, file_.size) : Region{0, 0, file_.size},
                    {is_opaque_ ? DISPOSE_DO_NOT : DISPOSE_BACKGROUND, false,
                     static_cast<int>(start_of(number + 1) - start_of(number)),
                     is_opaque_ ? NO_TRANSPARENT_COLOR : kTransparentIndex});
        return encoder.take_bytes();
    }

    std::string read_back(std::size_t length) {
        std::string png(length, '\0');
        if (std::fread(png.data(), length, 1, spool_.get()) != 1)
            throw_write_error(temporary_folder());
        return png;
    }

    Indices indices_of(std::string png) const {
        const Image picture = open_image(Bytes::own(std::move(png)), "a frame").decode();
        Indices frame(picture.pixels.size());
        std::ranges::transform(picture.pixels, frame.begin(), [&](Rgba8 pixel) {
            return Palette::is_visible(pixel) ? palette_.index_of(pixel) : kTransparentIndex;
        });
        return frame;
    }

    MovieFile file_;
    WholeFile output_;
    TemporaryFile spool_ = make_temporary_file();
    std::vector<std::size_t> lengths_;
    Palette palette_;
    std::vector<Rgba8> colors_;
    bool is_opaque_ = true;
};

}  // namespace

std::unique_ptr<Movie> start_gif(const MovieFile& file) {
    constexpr int kLongestSide = 8192;
    if (std::max(file.size.width, file.size.height) > kLongestSide) {
        throw InputError(fmt::format("a side of a GIF is at most {} pixels", kLongestSide));
    }
    if (file.frames_per_second > kFastestRate || file.frames_per_second < kSlowestRate) {
        throw InputError(fmt::format("a GIF plays {} to {} frames a second, not {}", kSlowestRate,
                                     kFastestRate, file.frames_per_second));
    }
    return std::make_unique<GifMovie>(file);
}

}  // namespace rastrum
