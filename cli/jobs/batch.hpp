#pragma once

#include "cli/jobs/request.hpp"

namespace rastrum::cli {

/// Wrong usage throws before any work. After that, a bad input stops only itself, and the status
/// is the worst of them.
Status render_all(const Request& request);

}  // namespace rastrum::cli
