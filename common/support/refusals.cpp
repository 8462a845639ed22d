#include "common/support/refusals.hpp"

#include <fmt/core.h>

#include <rastrum/error.hpp>
#include <rastrum/material.hpp>

#include "common/support/memory_limit.hpp"

namespace rastrum {

void require_at_most(double count, std::uint64_t limit, std::string_view things) {
    if (count <= static_cast<double>(limit)) return;
    throw InputError(fmt::format("{:.0f} {} are more than the limit of {}", count, things, limit));
}

void require_memory(double bytes, std::string_view purpose) {
    // Asking the system costs more than a small model does.
    constexpr double kMebibyte = 1 << 20, kAlwaysThere = 64 * kMebibyte;
    if (bytes <= kAlwaysThere) return;
    const auto limit = static_cast<double>(memory_limit());
    if (bytes <= limit) return;
    throw InputError(
        fmt::format("out of memory: {} would take {:.0f} MiB of the {:.0f} that there are", purpose,
                    bytes / kMebibyte, limit / kMebibyte));
}

void require_image_size(Size size) {
    if (size.is_supported()) return;
    throw InputError(fmt::format("the image is {}x{}; a side must be 1 to {}", size.width,
                                 size.height, kMaxImageSide));
}

void require_stroke_size(float pixels) {
    if (pixels > 0 && pixels <= kMaxStrokeSize) return;
    throw InputError(
        fmt::format("a line width or point size must be above 0 and at most {}, not {}",
                    kMaxStrokeSize, pixels));
}

}  // namespace rastrum
