#include "bench/run/process_memory.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include <malloc.h>

namespace rastrum::bench {
namespace {

std::size_t status_bytes(const std::string& field) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (std::size_t kibibytes = 0; word == field && status >> kibibytes) return kibibytes << 10;
    }
    return 0;
}

}  // namespace

PeakMemory::PeakMemory() {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak; see proc(5).
    start_ = status_bytes("VmRSS:");
}

std::size_t PeakMemory::bytes() const { return std::max(status_bytes("VmHWM:"), start_) - start_; }

}  // namespace rastrum::bench
