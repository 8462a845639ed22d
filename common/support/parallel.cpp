#include <algorithm>

#include <fmt/core.h>
#include <tbb/info.h>

#include <rastrum/error.hpp>
#include <rastrum/tuning.hpp>

namespace rastrum {

int thread_count(int asked) {
    if (asked < 0) throw InputError(fmt::format("threads must not be negative, not {}", asked));
    const int cores = tbb::info::default_concurrency();
    return asked == 0 ? cores : std::min(asked, cores);
}

}  // namespace rastrum
