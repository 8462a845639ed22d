#pragma once

#include <cstddef>

namespace rastrum {

/// The bytes that this process may use: the least of the machine's memory, its container's limit
/// and its own.
std::size_t memory_limit();

}  // namespace rastrum
