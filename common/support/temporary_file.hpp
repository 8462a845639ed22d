#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace rastrum {

/// It has no name, and goes when it is closed.
using TemporaryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// `TMPDIR`, or else `/tmp`.
std::string temporary_folder();
/// Throws OutputError.
TemporaryFile make_temporary_file();

}  // namespace rastrum
