#include "cli/jobs/work_queue.hpp"

#include <utility>

namespace rastrum::cli {

WorkQueue::~WorkQueue() {
    std::unique_lock lock(mutex_);
    is_closing_ = true;
    lock.unlock();
    added_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void WorkQueue::add(std::function<void()> task) {
    if (most_threads_ == 0) return task();
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(std::move(task));
    if (std::min(++unfinished_, most_threads_) > threads_.size()) {
        threads_.emplace_back([this] { work(); });
    }
    added_.notify_one();
}

void WorkQueue::wait(std::size_t unfinished) {
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [&] { return unfinished_ <= unfinished || failure_; });
    if (failure_) std::rethrow_exception(failure_);
}

void WorkQueue::work() {
    std::unique_lock lock(mutex_);
    for (;;) {
        added_.wait(lock, [&] { return !waiting_.empty() || is_closing_; });
        if (waiting_.empty() || failure_) return;
        std::function<void()> task = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        std::exception_ptr failure;
        try {
            std::exchange(task, nullptr)();
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (!failure_) failure_ = failure;
        --unfinished_;
        finished_.notify_one();
    }
}

}  // namespace rastrum::cli
