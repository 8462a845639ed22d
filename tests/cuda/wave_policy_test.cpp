#include "cuda/wave_policy.hpp"

#include "tests/support/catch.hpp"

namespace rastrum::emulated_gpu {
namespace {

constexpr std::uint64_t kMany = 1'000'000;

TEST_CASE("only a large batch takes waves, and only with occlusion culling", "[waves]") {
    CHECK(WavePolicy(true, 132).next_draw(kMany));
    CHECK_FALSE(WavePolicy(true, 132).next_draw(5000));
    CHECK_FALSE(WavePolicy(false, 132).next_draw(kMany));
}

TEST_CASE("waves that hide little rest, and are then tried again", "[waves]") {
    WavePolicy policy(true, 132);
    policy.learn(kMany, kMany / 2);
    CHECK(policy.next_draw(kMany));
    policy.learn(kMany, kMany / 100);
    for (int draw = 0; draw < WavePolicy::kRestingDraws; ++draw)
        CHECK_FALSE(policy.next_draw(kMany));
    CHECK(policy.next_draw(kMany));
}

}  // namespace
}  // namespace rastrum::emulated_gpu
