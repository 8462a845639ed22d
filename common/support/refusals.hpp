#pragma once

#include <cstdint>
#include <string_view>

#include <rastrum/image.hpp>

/// The checks behind <rastrum/limits.hpp>. Each throws InputError with the bare cause. Amounts are
/// doubles, because sums and products of what a file claims may pass any integer.
namespace rastrum {

void require_at_most(double count, std::uint64_t limit, std::string_view things);

/// Refuses at once what could only end, much later, in a failed allocation or a killed process.
/// `bytes` must be no more than `purpose` is sure to take.
void require_memory(double bytes, std::string_view purpose);

void require_image_size(Size size);
void require_stroke_size(float pixels);

}  // namespace rastrum
