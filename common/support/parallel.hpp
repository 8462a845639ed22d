#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "common/support/rounding.hpp"

namespace rastrum {

/// Calls `body(begin, end)` on pieces of 0 to `count`, none much smaller than `grain`. Less than
/// one grain runs on the calling thread and wakes no other.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, const Body& body) {
    if (count <= grain) {
        if (count > 0) body(std::size_t{0}, count);
        return;
    }
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain),
                      [&](const auto& range) { body(range.begin(), range.end()); });
}

/// Calls `body(index)` for each index below `count`.
template <class Body>
void parallel_each(std::size_t count, std::size_t grain, const Body& body) {
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) body(index);
    });
}

/// The same, but the indices start in order: for a list with its longest jobs first.
template <class Body>
void parallel_in_order(std::size_t count, const Body& body) {
    std::atomic<std::size_t> next{0};
    const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    parallel_each(std::min(count, threads), 1, [&](std::size_t) {
        for (std::size_t index = next++; index < count; index = next++) body(index);
    });
}

}  // namespace rastrum
