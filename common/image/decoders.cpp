#include "common/image/decoders.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <new>

#include <fmt/core.h>
#include <spng.h>
#include <stb_image.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <rastrum/error.hpp>
#include <rastrum/naming_errors.hpp>

namespace rastrum {
namespace {

/// What a header says, and the function that decodes the rest. Codecs throw the bare cause.
struct Header {
    Size size;
    Image (*decode)(const Bytes&, Size);
};

Image adopt(void* pixels, Size size, void (*release)(void*)) {
    return {size, {{static_cast<Rgba8*>(pixels), release}, size.pixel_count()}};
}

/// The pages are left untouched, so that a header that lies about its size costs no memory.
Image allocate(Size size) {
    void* const pixels = std::malloc(size.pixel_count() * sizeof(Rgba8));
    if (pixels == nullptr) throw std::bad_alloc();
    return adopt(pixels, size, std::free);
}

std::uint8_t* bytes_of(const Image& image) {
    return reinterpret_cast<std::uint8_t*>(image.pixels.data());
}

int stb_length(const Bytes& file) {
    return static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
}

Image decode_with_stb(const Bytes& file, Size size) {
    Size found;
    stbi_uc* const pixels = stbi_load_from_memory(file.data(), stb_length(file), &found.width,
                                                  &found.height, nullptr, 4);
    if (pixels == nullptr) throw InputError("the image is damaged");
    Image image = adopt(pixels, found, stbi_image_free);
    if (found != size) throw InputError("the image's size disagrees with its header");
    return image;
}

Header stb_header(const Bytes& file) {
    Size size;
    if (!stbi_info_from_memory(file.data(), stb_length(file), &size.width, &size.height, nullptr)) {
        throw InputError("not a PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM image");
    }
    size.height = std::abs(size.height);  // A BMP whose rows run top down has a negative height.
    return {size, decode_with_stb};
}

void check_png(int status) {
    if (status != 0) throw InputError(fmt::format("damaged PNG: {}", spng_strerror(status)));
}

auto png_context(const Bytes& file) {
    std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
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
    return {{static_cast<int>(header.width), static_cast<int>(header.height)}, decode_png};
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

Image decode_jpeg(const Bytes& file, Size size) {
    const JpegContext context(tjInitDecompress(), tjDestroy);
    Image image = allocate(size);
    check_jpeg(context, tjDecompress2(context.get(), file.data(), file.size(), bytes_of(image),
                                      size.width, 0, size.height, TJPF_RGBA, 0));
    return image;
}

Header jpeg_header(const Bytes& file) {
    const JpegContext context(tjInitDecompress(), tjDestroy);
    Size size;
    int subsampling = 0, color_space = 0;
    check_jpeg(context, tjDecompressHeader3(context.get(), file.data(), file.size(), &size.width,
                                            &size.height, &subsampling, &color_space));
    // libjpeg-turbo does not convert printers' inks to RGB.
    const bool inks = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
    return {size, inks ? decode_with_stb : decode_jpeg};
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
    return {size, decode_webp};
}

Header read_header(const Bytes& file) {
    const std::string_view start = file.text();
    if (start.empty()) throw InputError("the file is empty");
    if (start.starts_with("\x89PNG")) return png_header(file);
    if (start.starts_with("\xFF\xD8\xFF")) return jpeg_header(file);
    if (start.starts_with("RIFF")) return webp_header(file);
    return stb_header(file);
}

}  // namespace

Texture open_image(const Bytes& file, const std::string& name) {
    const Header header = naming_errors(name, [&] { return read_header(file); });
    const auto [width, height] = header.size;
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
        throw InputError(fmt::format("{}: the image is {}x{}; a side must be 1 to {}", name, width,
                                     height, kMaxImageSide));
    }
    return {name, header.size, [file, name, header] {
                return naming_errors(name, [&] { return header.decode(file, header.size); });
            }};
}

}  // namespace rastrum
