// What a frame of many instances costs on one thread before its backend starts to draw. That is
// the part that no GPU can shorten, and timing it needs none.

#include <benchmark/benchmark.h>
#include <tbb/global_control.h>

#include <rastrum/auto_camera.hpp>

#include "bench/suite/suite.hpp"
#include "common/render/frame_routine.hpp"

namespace rastrum {
namespace {

enum class Composer : std::uint8_t { host, backend };
enum class Motion : std::uint8_t { camera, one_node, all_nodes };

class IdleBackend final : public Backend {
public:
    explicit IdleBackend(Composer composer) : composer_(composer) {}

    bool composes(const PreparedHierarchy& /*hierarchy*/) const override {
        return composer_ == Composer::backend;
    }
    void draw(const DrawCall& /*call*/) override {}

private:
    Composer composer_;
};

void move_nodes(Scene& scene, Motion motion) {
    const std::size_t end = motion == Motion::all_nodes  ? scene.nodes().size()
                            : motion == Motion::one_node ? 2
                                                         : 0;
    for (std::uint32_t node = 1; node < end; ++node)
        scene.set_transform(NodeId{node}, scene.node(NodeId{node}).parent_from_node);
}

void time_frames(benchmark::State& state, const char* name, Composer composer, Motion motion) {
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    Scene scene = bench::find_in_suite(name)->build(1);
    const RenderOptions options{.size = Size{1920, 1080}, .samples = 1, .shading = Shading::phong};
    const Camera camera = default_camera(scene, *options.size);
    PreparedScene prepared;
    FrameRoutine routine(std::make_unique<IdleBackend>(composer), {});
    const auto draw = [&] {
        prepared.update(scene, options);
        routine.upload(prepared);
        routine.draw(scene.presentation, {&camera, 1}, options);
    };
    draw();
    while (state.KeepRunning()) {
        state.PauseTiming();
        move_nodes(scene, motion);
        state.ResumeTiming();
        draw();
    }
}

void forest(benchmark::State& state, Composer composer, Motion motion) {
    time_frames(state, "forest", composer, motion);
}
void confetti(benchmark::State& state, Composer composer, Motion motion) {
    time_frames(state, "confetti", composer, motion);
}

BENCHMARK_CAPTURE(forest, host_composes, Composer::host, Motion::camera);
BENCHMARK_CAPTURE(forest, camera_moves, Composer::backend, Motion::camera);
BENCHMARK_CAPTURE(forest, one_node_moves, Composer::backend, Motion::one_node);
BENCHMARK_CAPTURE(forest, all_nodes_move, Composer::backend, Motion::all_nodes);
BENCHMARK_CAPTURE(confetti, host_composes, Composer::host, Motion::camera);
BENCHMARK_CAPTURE(confetti, camera_moves, Composer::backend, Motion::camera);
BENCHMARK_CAPTURE(confetti, one_node_moves, Composer::backend, Motion::one_node);
BENCHMARK_CAPTURE(confetti, all_nodes_move, Composer::backend, Motion::all_nodes);

}  // namespace
}  // namespace rastrum
