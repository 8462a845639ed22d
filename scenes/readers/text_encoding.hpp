#pragma once

#include "common/support/bytes.hpp"

namespace rastrum {

/// Whether the file starts with a byte-order mark of UTF-16.
bool is_utf16(const Bytes& file);

/// A text file without its byte-order mark, and converted if the mark says UTF-16.
Bytes as_utf8(const Bytes& file);

}  // namespace rastrum
