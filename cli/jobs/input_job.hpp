#pragma once

#include <functional>

#include "cli/jobs/output_guard.hpp"
#include "cli/jobs/progress.hpp"

namespace rastrum::cli {

/// What an input is drawn with.
struct Workshop {
    const Request& request;
    OutputGuard& guard;
    Progress& progress;
    int threads;
    std::function<Renderer&()> renderer;  ///< May have to wait for it.
};

/// Loads one input, and writes all of its outputs that the plan wants.
void render_input(Plan plan, const Workshop& workshop);

}  // namespace rastrum::cli
