#include "common/support/memory_limit.hpp"

#include <algorithm>
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

namespace rastrum {

std::size_t memory_limit() {
    auto limit = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    for (const char* file :
         {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::size_t bytes = 0; std::ifstream(file) >> bytes) limit = std::min(limit, bytes);
    }
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit own{}; ::getrlimit(resource, &own) == 0)
            limit = std::min<std::size_t>(limit, own.rlim_cur);
    }
    return limit;
}

}  // namespace rastrum
