#pragma once

#include "common/image/bytes.hpp"

namespace rastrum {

/// A text file without its byte-order mark, and converted if the mark says UTF-16.
Bytes as_utf8(const Bytes& file);

}  // namespace rastrum
