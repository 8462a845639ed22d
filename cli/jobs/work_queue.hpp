#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace rastrum::cli {

/// Runs tasks behind the thread that adds them, starting them in their order. They wait on disks
/// and pipes, so they have threads of their own, apart from those that draw.
class WorkQueue {
public:
    /// With no thread, `add` runs the task.
    explicit WorkQueue(int threads) : most_threads_(threads) {}
    WorkQueue(const WorkQueue&) = delete;
    WorkQueue& operator=(const WorkQueue&) = delete;
    /// Ends the tasks that were added, unless one has failed.
    ~WorkQueue();

    void add(std::function<void()> task);
    /// Waits until no more than so many are unfinished. Throws what the first to fail threw.
    void wait(std::size_t unfinished = 0);

private:
    void work();

    std::size_t most_threads_;
    std::mutex mutex_;
    std::condition_variable added_, finished_;
    std::deque<std::function<void()>> waiting_;
    std::size_t unfinished_ = 0;
    std::exception_ptr failure_;
    bool is_closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace rastrum::cli
