#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

#include <tbb/parallel_for.h>

#include "common/support/rounding.hpp"
#include "scenes/readers/large_arrays.hpp"

namespace rastrum {

/// Runs `job(0)` to `job(count - 1)` in parallel. Of their errors it throws the first in that
/// order, so that a message does not depend on the threads' timing.
void run_jobs(std::size_t count, const auto& job) {
    std::vector<std::exception_ptr> errors(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
        try {
            job(index);
        } catch (...) {
            errors[index] = std::current_exception();
        }
    });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

/// Items in one job: enough to hide its overhead, and few enough to stay in cache.
inline constexpr std::size_t kBlockSize = 1 << 14;

constexpr std::size_t block_count(std::size_t items) { return divide_up(items, kBlockSize); }

/// Runs `job(block, first, last)` over all items, `kBlockSize` at a time.
void run_blocks(std::size_t items, const auto& job) {
    run_jobs(block_count(items), [&](std::size_t block) {
        job(block, block * kBlockSize, std::min(items, (block + 1) * kBlockSize));
    });
}

/// Joins the vectors that `part_of` picks from each piece, freeing each as it goes.
auto concatenate(auto& pieces, const auto& part_of) {
    std::remove_reference_t<decltype(std::invoke(part_of, *pieces.begin()))> whole;
    std::size_t size = 0;
    for (auto& piece : pieces) size += std::invoke(part_of, piece).size();
    for (auto& piece : pieces) {
        auto part = std::move(std::invoke(part_of, piece));
        if (part.size() == size) return part;
        if (whole.empty()) reserve_large(whole, size);
        whole.append_range(part);
    }
    return_freed_memory(size * sizeof(whole[0]));
    return whole;
}

}  // namespace rastrum
