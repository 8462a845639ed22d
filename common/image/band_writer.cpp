#include <cmath>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include <rastrum/band_writer.hpp>
#include <rastrum/error.hpp>
#include <rastrum/naming_errors.hpp>

#include "common/image/encoders.hpp"
#include "common/image/planes.hpp"
#include "common/image/png_stream.hpp"
#include "common/support/refusals.hpp"
#include "common/support/whole_file.hpp"

namespace rastrum {
namespace {

/// The image and its encoder's copies, at their worst. Formats that are streamed need none.
std::size_t bytes_for_a_pixel(FileFormat format, Plane plane) {
    constexpr std::size_t kJpeg = 4 + 6, kWebp = 32, kExrCopies = 3;
    if (format == FileFormat::exr) return kExrCopies * channels_of(plane) * sizeof(float);
    return format == FileFormat::jpeg ? kJpeg : format == FileFormat::webp ? kWebp : 0;
}

}  // namespace

void check_writable(const PlaneFile& file) {
    const FileFormat format = format_of(file.path, file.plane);
    naming_errors(file.path.string(), [&] {
        check_pixel_count(file.size, file.size.pixel_count());
        if (!(file.depth_scale > 0) || std::isinf(file.depth_scale)) {
            throw InputError("the depth scale must be a number above 0");
        }
        if (format == FileFormat::webp) check_webp_size(file.size);
        require_memory(
            static_cast<double>(file.size.pixel_count() * bytes_for_a_pixel(format, file.plane)),
            "the image, which only .png and .npy write in bands,");
    });
}

class BandWriter::State {
public:
    explicit State(PlaneFile file)
        : file_(std::move(file)), format_(format_of(file_.path, file_.plane)) {
        if (file_.sink) return;
        output_.emplace(file_.path);
        file_.sink = [this](std::string_view bytes) { output_->write(bytes); };
    }

    std::string name() const { return file_.path.string(); }

    void add(const Frame& band) {
        const std::string_view values = values_of(band, file_.plane, format_);
        const Size size = band.size();
        if (size.width != file_.size.width || size.height > file_.size.height - rows_) {
            throw InputError(fmt::format("a band of {}x{} does not fit at row {} of {}x{}",
                                         size.width, size.height, rows_, file_.size.width,
                                         file_.size.height));
        }
        close();
        const bool is_whole = size == file_.size;
        const bool suits_fast_png =
            is_whole && file_.plane == Plane::color && size.pixel_count() <= kMostFastPngPixels;
        if (format_ == FileFormat::npy) {
            if (rows_ == 0) file_.sink(npy_header(file_.plane, file_.size, band.surfaces.samples));
            file_.sink(values);
        } else if (format_ == FileFormat::png && !suits_fast_png) {
            stream_png(values, size.height);
        } else if (is_whole) {
            file_.sink(encode_whole(values, file_.plane, size, format_));
        } else {
            gathered_.reserve(values.size() / size.height * file_.size.height);
            gathered_ += values;
        }
        rows_ += size.height;
        is_open_ = true;
    }

    void finish() {
        if (rows_ != file_.size.height) {
            throw InputError(
                fmt::format("only {} of {} rows were added", rows_, file_.size.height));
        }
        close();
        if (!gathered_.empty())
            file_.sink(encode_whole(gathered_, file_.plane, file_.size, format_));
        if (output_) output_->commit();
    }

private:
    /// Comes before each write. One that fails leaves bytes that nothing can follow.
    void close() {
        if (!std::exchange(is_open_, false))
            throw InputError("the file is finished, or has failed");
    }

    void stream_png(std::string_view values, int rows) {
        const bool is_color = file_.plane == Plane::color, is_rgb = is_color && file_.is_opaque;
        if (!png_) {
            png_.emplace(file_.size, is_rgb ? 3 : channels_of(file_.plane), is_color ? 8 : 16,
                         file_.sink);
        }
        const std::size_t row_bytes = values.size() / rows;
        for (std::size_t start = 0; start < values.size(); start += row_bytes) {
            const std::string_view row = values.substr(start, row_bytes);
            if (!is_color) {
                png_->add_row(to_png_samples(row, file_.plane, file_.depth_scale).data());
            } else if (!is_rgb) {
                png_->add_row(row.data());
            } else if (const auto rgb = without_alpha(
                           {reinterpret_cast<const Rgba8*>(row.data()), row_bytes / 4})) {
                png_->add_row(rgb.get());
            } else {
                throw InputError("the picture was promised to be opaque, and is not");
            }
        }
    }

    PlaneFile file_;
    FileFormat format_;
    std::optional<WholeFile> output_;
    std::optional<PngStream> png_;
    std::string gathered_;
    int rows_ = 0;
    bool is_open_ = true;
};

BandWriter::BandWriter(PlaneFile file) {
    check_writable(file);
    state_ = std::make_unique<State>(std::move(file));
}
BandWriter::BandWriter(BandWriter&&) noexcept = default;
BandWriter& BandWriter::operator=(BandWriter&&) noexcept = default;
BandWriter::~BandWriter() = default;

void BandWriter::add(const Frame& band) {
    naming_errors(state_->name(), [&] { state_->add(band); });
}

void BandWriter::finish() {
    naming_errors(state_->name(), [&] { state_->finish(); });
}

}  // namespace rastrum
