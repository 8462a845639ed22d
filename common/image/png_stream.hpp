#pragma once

#include <exception>
#include <memory>

#include <rastrum/band_writer.hpp>

struct spng_ctx;

namespace rastrum {

/// Encodes a PNG a row at a time. Samples of 8 bits are marked as sRGB; those of 16 are data, and
/// arrive in this machine's byte order.
class PngStream {
public:
    PngStream(Size size, int channels, int bits, ByteSink sink);
    PngStream(const PngStream&) = delete;
    PngStream& operator=(const PngStream&) = delete;

    /// The last row ends the file.
    void add_row(const void* samples);

private:
    void check(int result) const;

    ByteSink sink_;
    std::size_t row_bytes_;
    std::exception_ptr sink_error_;  ///< It must not unwind through the C library.
    std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context_;
};

}  // namespace rastrum
