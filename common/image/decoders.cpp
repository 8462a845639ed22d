#include "common/image/decoders.hpp"

#include <cstdlib>
#include <new>

#include <fmt/core.h>
#include <spng.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <rastrum/error.hpp>
#include <rastrum/naming_errors.hpp>

#include "common/image/stb_decoders.hpp"
#include "common/support/refusals.hpp"

namespace rastrum {
namespace {

/// What a header says, and the function that decodes the rest. Codecs throw the bare cause.
struct Header {
    Size size;
    Image (*decode)(const Bytes&, Size);
    /// Whether the decoder stops where the data does, and does not make up the rest.
    bool stops_early = false;
};

/// The pages are left untouched, so that a header that lies about its size costs no memory.
Image allocate(Size size) {
    void* const pixels = std::malloc(size.pixel_count() * sizeof(Rgba8));
    if (pixels == nullptr) throw std::bad_alloc();
    return {size, {{static_cast<Rgba8*>(pixels), std::free}, size.pixel_count()}};
}

std::uint8_t* bytes_of(const Image& image) {
    return reinterpret_cast<std::uint8_t*>(image.pixels.data());
}

Header stb_header(const Bytes& file) {
    const Size size = size_by_stb(file);
    if (size == Size{}) throw InputError("not a PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM image");
    return {size, decode_with_stb};
}

void check_png(int status) {
    if (status == SPNG_EMEM) throw std::bad_alloc();
    if (status != 0) throw InputError(fmt::format("damaged PNG: {}", spng_strerror(status)));
}

auto png_context(const Bytes& file) {
    std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
    if (!context) throw std::bad_alloc();
    check_png(spng_set_png_buffer(context.get(), file.data(), file.size()));
    return context;
}

Image decode_png(const Bytes& file, Size size) {
    Image image = allocate(size);
    check_png(spng_decode_image(png_context(file).get(), image.pixels.data(),
                                size.pixel_count() * sizeof(Rgba8), SPNG_FMT_RGBA8,
                                SPNG_DECODE_TRNS));
    return image;
}

Header png_header(const Bytes& file) {
    spng_ihdr header{};
    check_png(spng_get_ihdr(png_context(file).get(), &header));
    return {{static_cast<int>(header.width), static_cast<int>(header.height)}, decode_png, true};
}

using JpegContext = std::unique_ptr<void, int (*)(tjhandle)>;

/// Cameras and editors leave stray bytes that cause harmless warnings. A cut file is not harmless.
void check_jpeg(const JpegContext& context, int status) {
    if (status == 0) return;
    const bool fatal = tjGetErrorCode(context.get()) == TJERR_FATAL;
    const std::string_view cause = tjGetErrorStr2(context.get());
    if (fatal || cause.starts_with("Premature end")) {
        throw InputError(fmt::format("damaged JPEG: {}", cause));
    }
}

Image decode_jpeg_as(TJPF format, const Bytes& file, Size size) {
    const JpegContext context(tjInitDecompress(), tjDestroy);
    Image image = allocate(size);
    check_jpeg(context, tjDecompress2(context.get(), file.data(), file.size(), bytes_of(image),
                                      size.width, 0, size.height, format, TJFLAG_LIMITSCANS));
    return image;
}

Image decode_jpeg(const Bytes& file, Size size) { return decode_jpeg_as(TJPF_RGBA, file, size); }

/// libjpeg-turbo does not convert printers' inks. Each is stored as the light that it lets through.
Image decode_ink_jpeg(const Bytes& file, Size size) {
    Image image = decode_jpeg_as(TJPF_CMYK, file, size);
    for (Rgba8& pixel : image.pixels) {
        const auto under_black = [&](int ink) {
            return static_cast<std::uint8_t>((ink * pixel.a + 127) / 255);
        };
        pixel = {under_black(pixel.r), under_black(pixel.g), under_black(pixel.b)};
    }
    return image;
}

Header jpeg_header(const Bytes& file) {
    const JpegContext context(tjInitDecompress(), tjDestroy);
    Size size;
    int subsampling = 0, color_space = 0;
    check_jpeg(context, tjDecompressHeader3(context.get(), file.data(), file.size(), &size.width,
                                            &size.height, &subsampling, &color_space));
    const bool inks = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
    return {size, inks ? decode_ink_jpeg : decode_jpeg};
}

Image decode_webp(const Bytes& file, Size size) {
    Image image = allocate(size);
    if (WebPDecodeRGBAInto(file.data(), file.size(), bytes_of(image),
                           size.pixel_count() * sizeof(Rgba8), size.width * 4) == nullptr) {
        throw InputError("damaged or animated WebP");
    }
    return image;
}

Header webp_header(const Bytes& file) {
    Size size;
    if (!WebPGetInfo(file.data(), file.size(), &size.width, &size.height)) {
        throw InputError("damaged WebP header");
    }
    return {size, decode_webp, true};
}

Header read_header(const Bytes& file) {
    const std::string_view start = file.text();
    if (start.empty()) throw InputError("the file is empty");
    if (start.starts_with("\x89PNG")) return png_header(file);
    // All that stb_image would take for a JPEG, where its assertions fail on damaged data.
    if (start.starts_with("\xFF\xD8") || start.starts_with("\xFF\xFF")) return jpeg_header(file);
    if (start.starts_with("RIFF")) return webp_header(file);
    return stb_header(file);
}

Header checked_header(const Bytes& file) {
    const Header header = read_header(file);
    require_image_size(header.size);
    return header;
}

Image decode(const Bytes& file, const Header& header) {
    // GIF's longest code, 12 bits for 4096 pixels, is the densest of those that do not stop. A
    // small image is left to its decoder, because a GIF's frame need not fill it.
    constexpr std::size_t kMostPixelsInAByte = 4096, kQuickPixels = 1 << 24;
    const std::size_t pixels = header.size.pixel_count();
    if (!header.stops_early && pixels > kQuickPixels + kMostPixelsInAByte * file.size()) {
        throw InputError(fmt::format("the file is truncated: {} bytes cannot hold {}x{} pixels",
                                     file.size(), header.size.width, header.size.height));
    }
    require_memory(static_cast<double>(pixels * sizeof(Rgba8)), "the image");
    return header.decode(file, header.size);
}

}  // namespace

Texture open_image(const Bytes& file, const std::string& name) {
    const Header header = naming_errors(name, [&] { return checked_header(file); });
    return {name, header.size, [file, name, header] {
                return naming_errors(name, [&] { return decode(file, header); });
            }};
}

}  // namespace rastrum
