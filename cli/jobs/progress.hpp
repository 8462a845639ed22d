#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>

namespace rastrum::cli {

/// A bar with the time left, on a terminal only. Any thread may advance it.
class Progress {
public:
    explicit Progress(std::size_t inputs);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// One input's part of the bar. Whatever is left of it counts as done at its end.
    class Share {
    public:
        explicit Share(Progress& progress) : progress_(progress) {}
        Share(const Share&) = delete;
        Share& operator=(const Share&) = delete;
        ~Share() { advance(left_); }

        void advance(double fraction) {
            left_ -= fraction;
            progress_.advance(fraction);
        }

    private:
        Progress& progress_;
        double left_ = 1;
    };

private:
    using Clock = std::chrono::steady_clock;

    void advance(double inputs);

    bool is_shown_;
    double total_, done_ = 0;
    Clock::time_point start_ = Clock::now(), last_shown_;
    std::mutex mutex_;
};

}  // namespace rastrum::cli
