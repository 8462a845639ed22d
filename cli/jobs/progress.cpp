#include "cli/jobs/progress.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <unistd.h>

#include "cli/console.hpp"

namespace rastrum::cli {
namespace {

constexpr int kBarWidth = 30;
constexpr std::chrono::milliseconds kInterval{100};

std::string clock_time(double seconds) {
    const long whole = std::lround(std::ceil(seconds));
    if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::Progress(std::size_t inputs)
    : is_shown_(::isatty(STDERR_FILENO) != 0), total_(static_cast<double>(inputs)) {}

Progress::~Progress() { show_status(""); }

void Progress::advance(double inputs) {
    if (!is_shown_) return;
    const std::scoped_lock lock(mutex_);
    done_ += inputs;
    const double share = done_ / total_;
    const Clock::time_point now = Clock::now();
    if (share <= 0 || share >= 1 || now < last_shown_ + kInterval) return;
    last_shown_ = now;
    const double seconds = std::chrono::duration<double>(now - start_).count();
    show_status(fmt::format(
        "[{:<{}}] {:3}%  {} left", std::string(static_cast<std::size_t>(share * kBarWidth), '#'),
        kBarWidth, static_cast<int>(share * 100), clock_time(seconds * (1 / share - 1))));
}

}  // namespace rastrum::cli
