#include "cuda/emulator/threads.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include <boost/context/fiber.hpp>
#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/support/parallel.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define RASTRUM_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define RASTRUM_ADDRESS_SANITIZER
#endif
#endif
#ifdef RASTRUM_ADDRESS_SANITIZER
#include <sanitizer/common_interface_defs.h>
#endif

namespace rastrum::emulator {
namespace {

namespace context = boost::context;

/// Unoptimised shading under a sanitizer is the deepest that a kernel goes.
constexpr std::size_t kStackBytes = std::size_t{256} << 10;

struct Stack {
    const void* bottom = nullptr;
    std::size_t size = 0;
};

// AddressSanitizer must be told of each change of stack.
#ifdef RASTRUM_ADDRESS_SANITIZER
void leave_for(Stack next, void** saved) {
    __sanitizer_start_switch_fiber(saved, next.bottom, next.size);
}
Stack arrive(void* saved) {
    Stack previous;
    __sanitizer_finish_switch_fiber(saved, &previous.bottom, &previous.size);
    return previous;
}
#else
void leave_for(Stack /*next*/, void** /*saved*/) {}
Stack arrive(void* /*saved*/) { return {}; }
#endif

/// Lends a fiber a stack that outlives it.
struct BorrowedStack {
    context::stack_context allocate() const { return {size, bottom + size}; }
    static void deallocate(context::stack_context& /*stack*/) noexcept {}

    std::byte* bottom;
    std::size_t size;
};

enum class Waits : std::uint8_t { no, for_warp, for_block, forever };

struct Thread {
    context::fiber fiber;
    Waits waits = Waits::no;
    int site = 0;
    bool predicate = false;
    std::uint32_t votes = 0;
};

class Block {
public:
    /// Returns the source line of a barrier that was not reached by all, or 0.
    int run(const ThreadPlace& place, std::uint32_t seed, const std::function<void()>& kernel) {
        place_ = place;
        random_.seed(seed * 0x9E3779B1U + place.block);
        faulty_site_ = 0;
        std::memset(shared_.data(), kPoison, shared_.size());
        start_threads(kernel);

        std::vector<unsigned> warps(place.grid.threads / kWarpSize);
        std::ranges::iota(warps, 0);
        do {
            std::ranges::shuffle(warps, random_);
            for (const unsigned warp : warps) run_warp(warp);
        } while (release(threads_, Waits::for_block));
        return faulty_site_;
    }

    /// Goes back to the scheduler until the barrier opens.
    Thread& wait(Waits waits, int site, bool predicate) {
        Thread& thread = threads_[place_.thread];
        thread.waits = waits;
        thread.site = site;
        thread.predicate = predicate;
        void* saved = nullptr;
        leave_for(scheduler_stack_, &saved);
        context::fiber scheduler = std::move(scheduler_).resume();
        scheduler_stack_ = arrive(saved);
        scheduler_ = std::move(scheduler);
        return thread;
    }

    const ThreadPlace& place() const { return place_; }
    std::byte* shared() { return shared_.data(); }

private:
    /// Staggered, since stacks a power of two apart would share their cache sets.
    BorrowedStack stack_of(unsigned thread) const {
        return {stacks_[thread].get(), kStackBytes - thread % 64 * 192};
    }

    void start_threads(const std::function<void()>& kernel) {
        threads_.resize(place_.grid.threads);
        while (stacks_.size() < threads_.size()) {
            stacks_.push_back(std::make_unique_for_overwrite<std::byte[]>(kStackBytes));
        }
        for (unsigned index = 0; index < threads_.size(); ++index) {
            const auto body = [this, index, &kernel](context::fiber&& scheduler) {
                scheduler_stack_ = arrive(nullptr);
                scheduler_ = std::move(scheduler);
                kernel();
                threads_[index].waits = Waits::forever;
                leave_for(scheduler_stack_, nullptr);
                return std::move(scheduler_);
            };
            threads_[index] = {context::fiber(std::allocator_arg, stack_of(index), body)};
        }
    }

    /// Runs a warp as far ahead of the others as the block's barriers let it.
    void run_warp(unsigned warp) {
        const std::span lanes = std::span(threads_).subspan(warp * kWarpSize, kWarpSize);
        do {
            const auto start = static_cast<unsigned>(random_()), odd_step = start / kWarpSize | 1;
            for (unsigned turn = 0; turn < kWarpSize; ++turn) {
                resume(warp * kWarpSize + (start + turn * odd_step) % kWarpSize);
            }
            std::uint32_t votes = 0;
            for (unsigned lane = 0; lane < kWarpSize; ++lane)
                votes |= unsigned{lanes[lane].predicate} << lane;
            for (Thread& lane : lanes) lane.votes = votes;
        } while (release(lanes, Waits::for_warp));
    }

    void resume(unsigned index) {
        Thread& thread = threads_[index];
        if (thread.waits != Waits::no) return;
        place_.thread = index;
        void* saved = nullptr;
        leave_for({stacks_[index].get(), kStackBytes}, &saved);
        thread.fiber = std::move(thread.fiber).resume();
        arrive(saved);
    }

    /// Opens a barrier, and says whether anyone was waiting. One that is not reached by all is
    /// noted and opened as well, so that every fiber runs to its end.
    bool release(std::span<Thread> group, Waits barrier) {
        const auto first = std::ranges::find(group, barrier, &Thread::waits);
        if (first == group.end()) return false;
        for (Thread& thread : group) {
            if (thread.waits != barrier || thread.site != first->site) faulty_site_ = first->site;
            if (thread.waits == barrier) thread.waits = Waits::no;
        }
        return true;
    }

    ThreadPlace place_{};
    std::vector<Thread> threads_;
    std::vector<std::unique_ptr<std::byte[]>> stacks_;
    context::fiber scheduler_;
    Stack scheduler_stack_;
    std::minstd_rand random_;
    int faulty_site_ = 0;
    alignas(64) std::array<std::byte, kSharedBytes> shared_{};
};

/// Kernels find their block as they would on a GPU: without an argument.
Block& current_block() {
    thread_local const auto block = std::make_unique<Block>();
    return *block;
}

}  // namespace

void run_grid(Grid grid, std::uint32_t seed, const std::function<void()>& kernel) {
    if (grid.blocks == 0 || grid.threads == 0 || grid.threads % kWarpSize != 0) {
        throw BackendError("a grid needs at least one block, of whole warps");
    }
    std::vector<unsigned> blocks(grid.blocks);
    std::ranges::iota(blocks, 0);
    std::ranges::shuffle(blocks, std::minstd_rand(seed));
    parallel_each(blocks.size(), 1, [&](std::size_t index) {
        if (const int site = current_block().run({grid, blocks[index], 0}, seed, kernel);
            site != 0) {
            throw BackendError(fmt::format("not all threads reach the barrier at line {}", site));
        }
    });
}

const ThreadPlace& current_thread() { return current_block().place(); }
std::byte* shared_bytes() { return current_block().shared(); }

std::uint32_t vote(bool predicate, int site) {
    return current_block().wait(Waits::for_warp, site, predicate).votes;
}

void wait_for_block(int site) { current_block().wait(Waits::for_block, site, false); }

}  // namespace rastrum::emulator
