/// The emulator must catch the faults that a GPU would hide or show only now and then.

#include <numeric>
#include <set>

#include <rastrum/error.hpp>

#include "cuda/emulator/intrinsics.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::emulated_gpu {
namespace {

constexpr unsigned kThreads = 64;
using Values = std::array<unsigned, kThreads>;

Values run(void (*kernel)(Values*), std::uint32_t seed) {
    Values values{};
    Device device(0, {.schedule_seed = seed});
    launch(device, kernel, 1, kThreads, &values);
    return values;
}

template <bool Barrier>
void reverse(Values* result) {
    auto& shared = shared_memory<Values>();
    shared[thread_in_block()] = thread_in_block();
    if (Barrier) sync_block();
    (*result)[thread_in_block()] = shared[kThreads - 1 - thread_in_block()];
}

TEST_CASE("a missing barrier reads poison", "[emulator]") {
    const std::uint32_t seed = GENERATE(range(0U, 5U));
    Values reversed{};
    std::iota(reversed.rbegin(), reversed.rend(), 0U);
    CHECK(run(reverse<true>, seed) == reversed);
    CHECK(std::ranges::count(run(reverse<false>, seed), 0xA5A5A5A5U) == kThreads / 2);
}

TEST_CASE("a ballot gathers one warp's votes", "[emulator]") {
    const Values votes = run(
        [](Values* result) { (*result)[thread_in_block()] = ballot(thread_in_block() % 33 == 0); },
        1);
    CHECK(std::array{votes[0], votes[31], votes[32], votes[63]} == std::array{1U, 1U, 2U, 2U});
}

TEST_CASE("a barrier that not all threads reach is an error", "[emulator]") {
    CHECK_THROWS_AS(run(
                        [](Values*) {
                            if (thread_in_block() != 5) ballot(true);
                        },
                        1),
                    BackendError);
    CHECK_THROWS_AS(run(
                        [](Values*) {
                            if (thread_in_block() < 32) sync_block();
                        },
                        1),
                    BackendError);
}

TEST_CASE("the seed shuffles the order of threads", "[emulator]") {
    std::set<unsigned> last_threads;
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        last_threads.insert(run([](Values* result) { (*result)[0] = thread_in_block(); }, seed)[0]);
    }
    CHECK(last_threads.size() > 8);
}

}  // namespace
}  // namespace rastrum::emulated_gpu
