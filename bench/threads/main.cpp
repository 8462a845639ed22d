/// Two threads against one, beside what the machine gives two renderers that share nothing. Each
/// ratio is the median over rounds of a few frames, so a change of the machine's pace cancels.

#include <algorithm>
#include <cstdio>
#include <future>
#include <span>
#include <vector>

#include <fmt/core.h>

#include <rastrum/rastrum.hpp>

#include "bench/run/race.hpp"
#include "bench/suite/suite.hpp"
#include "common/support/stage_clock.hpp"

namespace {

using namespace rastrum;

constexpr double kSceneMilliseconds = 8000;
constexpr int kTurnFrames = 3;

void compare_threads(std::string_view name, const Scene& scene) {
    const RenderOptions options{
        .size = scene.presentation.size, .samples = 1, .shading = Shading::phong};
    const Camera camera = default_camera(scene, *options.size);
    const auto turn = [&](Renderer& renderer) {
        std::vector<double> times;
        for (Stopwatch clock; times.size() < kTurnFrames; times.push_back(clock.lap()))
            renderer.render(scene, camera, options);
        return bench::spread_of(times).median;
    };
    Renderer one({BackendKind::cpu, 1}), another({BackendKind::cpu, 1}), two({BackendKind::cpu, 2});
    std::vector<double> shared, apart;
    Stopwatch clock;
    double spent = 0;
    while (spent < kSceneMilliseconds) {
        const double alone = turn(one);
        shared.push_back(alone / turn(two));
        std::future<double> beside = std::async(std::launch::async, turn, std::ref(another));
        const double own = turn(one);
        apart.push_back(alone / own + alone / beside.get());
        spent += clock.lap();
    }
    fmt::print("| `{}` | {:.2f} | {:.2f} |\n", name, bench::spread_of(shared).median,
               bench::spread_of(apart).median);
}

}  // namespace

int main(int count, char** names) try {
    fmt::print("| Scene | Two threads over one | Two renderers over one |\n|---|---|---|\n");
    for (const char* name : std::span(names, count).subspan(1)) {
        const bench::SuiteEntry* entry = bench::find_in_suite(name);
        if (entry == nullptr) throw InputError(fmt::format("the suite has no scene '{}'", name));
        compare_threads(name, entry->build(1));
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
