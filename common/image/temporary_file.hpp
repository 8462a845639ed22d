#pragma once

#include <cstdio>
#include <memory>

#include "common/image/whole_file.hpp"

namespace rastrum {

/// It has no name, and goes when it is closed.
using TemporaryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

inline TemporaryFile make_temporary_file() {
    TemporaryFile file(std::tmpfile(), std::fclose);
    if (!file) throw_write_error(P_tmpdir);
    return file;
}

}  // namespace rastrum
