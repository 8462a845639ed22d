/// The automatic backend, with the emulator in the place of a GPU.

#include "api/gpu_handover.hpp"

#include <atomic>
#include <thread>

#include "cpu/reference/reference_backend.hpp"
#include "cuda/cuda_backend.hpp"
#include "tests/backends/random_scene.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

class Job {
public:
    Job(const Tuning& card, GpuCosts costs)
        : handover_(
              [this, card] {
                  ++starts;
                  return emulated_gpu::make_backend(0, card);
              },
              {}, costs) {
        shot_.options = {.size = Size{32, 24}, .shading = Shading::phong};
        prepared_.update(shot_.scene, shot_.options);
    }

    Frame draw() {
        Frame frame;
        handover_.run(cpu_, [&](FrameRoutine& routine) {
            gpu_tries += &routine == &cpu_ ? 0 : 1;
            routine.upload(prepared_);
            frame = routine.draw(shot_.scene.presentation, {&shot_.camera, 1}, shot_.options)[0];
        });
        return frame;
    }

    Frame draw_until_gpu_is_tried() {
        for (;; std::this_thread::yield()) {
            Frame frame = draw();
            if (gpu_tries > 0) return frame;
        }
    }

    bool on_gpu() const { return handover_.on_gpu(); }

    std::atomic<int> starts = 0;
    int gpu_tries = 0;

private:
    RandomShot shot_ = random_shot(2);
    PreparedScene prepared_;
    FrameRoutine cpu_{make_reference_backend(), {}};
    GpuHandover handover_;
};

TEST_CASE("work that would not repay a GPU never starts one", "[handover]") {
    Job job({}, GENERATE(GpuCosts{1e9, 0}, GpuCosts{0, 1e9}));
    for (int frame = 0; frame < 5; ++frame) job.draw();
    CHECK(job.starts == 0);
    CHECK(job.gpu_tries == 0);
}

TEST_CASE("a long job moves to the GPU, and no bit shows it", "[handover]") {
    Job job({}, {0, 0});
    const Frame first = job.draw();
    CHECK(job.starts == 0);
    CHECK_FALSE(job.on_gpu());
    CHECK(job.draw_until_gpu_is_tried().color == first.color);
    CHECK(job.on_gpu());
}

TEST_CASE("a job stays on the CPU after its GPU has failed", "[handover]") {
    Job job({.emulated_kilobytes = 1}, {0, 0});
    const Frame first = job.draw();
    CHECK(job.draw_until_gpu_is_tried().color == first.color);
    CHECK(job.draw().color == first.color);
    CHECK_FALSE(job.on_gpu());
    CHECK(job.starts == 1);
    CHECK(job.gpu_tries == 1);
}

}  // namespace
}  // namespace rastrum::testing
