#include "common/image/png_stream.hpp"

#include <spng.h>
#include <zlib.h>

#include <rastrum/error.hpp>

namespace rastrum {

PngStream::PngStream(Size size, int channels, int bits, ByteSink sink)
    : sink_(std::move(sink)),
      row_bytes_(static_cast<std::size_t>(size.width) * channels * bits / 8),
      context_(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free) {
    if (!context_) throw std::bad_alloc();
    const auto write = [](spng_ctx*, void* user, void* bytes, std::size_t length) -> int {
        auto& stream = *static_cast<PngStream*>(user);
        try {
            stream.sink_({static_cast<const char*>(bytes), length});
            return SPNG_OK;
        } catch (...) {
            stream.sink_error_ = std::current_exception();
            return SPNG_IO_ERROR;
        }
    };
    spng_ctx* const context = context_.get();
    check(spng_set_png_stream(context, write, this));
    spng_ihdr header{static_cast<std::uint32_t>(size.width),
                     static_cast<std::uint32_t>(size.height), static_cast<std::uint8_t>(bits)};
    header.color_type = channels == 1   ? SPNG_COLOR_TYPE_GRAYSCALE
                        : channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                        : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
    check(spng_set_ihdr(context, &header));
    if (bits == 8) check(spng_set_srgb(context, 0));
    // What the "Up" filter leaves of a render is runs and noise, so a search for matches gains
    // little.
    check(spng_set_option(context, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
    check(spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, Z_BEST_SPEED));
    check(spng_set_option(context, SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE));
    check(spng_encode_image(context, nullptr, 0, SPNG_FMT_PNG,
                            SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
}

void PngStream::add_row(const void* samples) {
    check(spng_encode_row(context_.get(), samples, row_bytes_));
}

void PngStream::check(int result) const {
    if (sink_error_) std::rethrow_exception(sink_error_);
    if (result != SPNG_OK && result != SPNG_EOI) throw InputError(spng_strerror(result));
}

}  // namespace rastrum
