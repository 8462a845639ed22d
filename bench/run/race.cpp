#include "bench/run/race.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include <rastrum/auto_camera.hpp>
#include <rastrum/error.hpp>
#include <rastrum/scene_queries.hpp>

#include "bench/run/contender.hpp"
#include "bench/run/process_memory.hpp"
#include "common/support/stage_clock.hpp"

namespace rastrum::bench {
namespace {

/// Frames in a turn. Turns spread a noisy neighbour's effect over all contenders alike.
constexpr int kTurn = 5;

struct Runner {
    std::unique_ptr<Contender> contender;
    Result result;
    std::vector<Image> pictures;  ///< Of the first frame's views.
    std::vector<double> frame_ms;
    std::vector<std::vector<StageTime>> stage_times;
};

std::vector<StageTime> median_stages(const std::vector<std::vector<StageTime>>& frames) {
    std::vector<StageTime> medians = frames.front();
    for (StageTime& stage : medians) {
        std::vector<double> values;
        for (const auto& frame : frames) {
            const auto found = std::ranges::find(frame, stage.name, &StageTime::name);
            values.push_back(found == frame.end() ? 0 : found->milliseconds);
        }
        stage.milliseconds = spread_of(values).median;
    }
    return medians;
}

double mean_difference(const Image& a, const Image& b) {
    double sum = 0;
    for (std::size_t index = 0; index < a.pixels.size(); ++index) {
        const Rgba8 p = a.pixels[index], q = b.pixels[index];
        sum += std::abs(p.r - q.r) + std::abs(p.g - q.g) + std::abs(p.b - q.b);
    }
    return sum / 3 / static_cast<double>(a.pixels.size());
}

std::vector<Camera> cameras_round(const Scene& scene, const Camera& first, int count) {
    const Vec3 center = count > 1 ? world_bounds(scene).center() : Vec3{};
    std::vector<Camera> cameras{first};
    for (int index = 1; index < count; ++index) {
        cameras.push_back(
            orbited(first, center, scene.presentation.up, degrees(360.0 * index / count)));
    }
    return cameras;
}

/// A frame's stage times are its share of those of all views.
std::vector<StageTime> stages_of(const std::vector<Frame>& views) {
    std::vector<StageTime> stages = views.front().stage_times;
    for (StageTime& stage : stages) stage.milliseconds *= static_cast<double>(views.size());
    return stages;
}

/// The frame's own memory must go back to its renderer.
Image copy_of(const Image& image) {
    Image copy{image.size, Buffer<Rgba8>(image.pixels.size())};
    std::ranges::copy(image.pixels, copy.pixels.begin());
    return copy;
}

Runner start_cold(const std::string& name, const Scene& scene, std::span<const Camera> cameras,
                  const RenderOptions& options, const RaceSettings& settings) {
    Runner runner{.result = {.backend = name,
                             .size = *options.size,
                             .samples = options.samples,
                             .views = settings.views}};
    const PeakMemory memory;
    Stopwatch clock;
    runner.contender = make_contender(name, settings.renderer, scene, options);
    runner.result.prepare_ms = clock.lap();
    const std::vector<Frame> views = runner.contender->draw_views(cameras);
    runner.result.first_frame_ms = clock.lap();
    runner.result.peak_megabytes = static_cast<double>(memory.bytes()) / 1e6;
    runner.result.threads = runner.contender->threads();
    runner.result.description = runner.contender->description();
    for (const Frame& view : views) runner.pictures.push_back(copy_of(view.color));
    runner.result.picture = runner.pictures.front();
    // Warming up makes no difference to a frame that takes twice the whole budget.
    if (runner.result.first_frame_ms > 2000 * settings.budget_seconds) {
        runner.frame_ms.push_back(runner.result.first_frame_ms);
        runner.stage_times.push_back(stages_of(views));
    }
    return runner;
}

double seconds_spent(const Runner& runner) {
    return std::reduce(runner.frame_ms.begin(), runner.frame_ms.end()) / 1000;
}

void take_turn(Runner& runner, const std::vector<Camera>& cameras, const RaceSettings& settings) {
    for (int step = 0; step < kTurn && std::ssize(runner.frame_ms) < settings.frames; ++step) {
        if (seconds_spent(runner) > settings.budget_seconds) return;
        const Angle pan = degrees(0.05 * std::sin(static_cast<double>(runner.frame_ms.size() + 1)));
        std::vector<Camera> moved = cameras;
        for (Camera& camera : moved)
            camera.view_from_world = rotation(pan, {0.6, 0.8, 0}) * camera.view_from_world;
        Stopwatch clock;
        const std::vector<Frame> views = runner.contender->draw_views(moved);
        runner.frame_ms.push_back(clock.lap());
        runner.stage_times.push_back(stages_of(views));
    }
}

void check_agreement(const std::vector<Runner>& runners) {
    const Runner* first = nullptr;
    for (const Runner& runner : runners) {
        if (is_peer(runner.result.backend)) continue;
        if (first == nullptr) first = &runner;
        if (runner.pictures != first->pictures) {
            throw BackendError(fmt::format("{} and {} give different pictures",
                                           first->result.backend, runner.result.backend));
        }
    }
}

}  // namespace

Spread spread_of(std::vector<double> values) {
    std::ranges::sort(values);
    return {std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]),
            values.front(), values.back()};
}

std::vector<Result> race(const Scene& scene, const Camera& camera, const RenderOptions& options,
                         const RaceSettings& settings) {
    const std::vector<Camera> cameras = cameras_round(scene, camera, settings.views);
    std::vector<Runner> runners;
    runners.reserve(settings.contenders.size());
    for (const std::string& name : settings.contenders) {
        runners.push_back(start_cold(name, scene, cameras, options, settings));
    }
    check_agreement(runners);
    for (int frame = 0; frame < settings.frames; frame += kTurn) {
        // A slow contender skips turns rather than stopping early, so all see the same stretch of
        // time.
        const double allowed = settings.budget_seconds * frame / settings.frames;
        for (Runner& runner : runners) {
            if (seconds_spent(runner) <= allowed) take_turn(runner, cameras, settings);
        }
    }

    const DrawnCounts counts = count_drawn(scene);
    std::vector<Result> results;
    for (const Runner& runner : runners) {
        Result& result = results.emplace_back(runner.result);
        result.triangles = counts.triangles;
        result.instances = counts.instances;
        result.frames = static_cast<int>(runner.frame_ms.size());
        result.frame_ms = spread_of(runner.frame_ms);
        result.stage_ms = median_stages(runner.stage_times);
        result.picture_difference =
            mean_difference(runner.result.picture, runners.front().result.picture);
    }
    return results;
}

}  // namespace rastrum::bench
