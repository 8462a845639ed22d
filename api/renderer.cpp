#include <optional>

#include <tbb/task_arena.h>

#include <rastrum/error.hpp>
#include <rastrum/renderer.hpp>

#include "api/backends.hpp"
#include "api/gpu_handover.hpp"
#include "common/render/frame_routine.hpp"

namespace rastrum {
class Renderer::State {
public:
    explicit State(const RendererOptions& options)
        : backend(options.backend == BackendKind::automatic ? BackendKind::cpu : options.backend),
          arena(thread_count(options.threads)),
          routine(make_backend(backend, options), options.tuning) {
        if (options.backend == BackendKind::automatic && options.simd == Simd::automatic)
            handover.emplace([options] { return make_backend(BackendKind::cuda, options); },
                             options.tuning);
    }

    void prepare(const Scene& scene, const RenderOptions& options) {
        if (scene.has_unfinished_drawing()) {
            throw InputError("the scene's drawing is not finished; call Drawing::finish first");
        }
        prepared.update(scene, options);
    }

    /// Runs `work` on the routine that should draw next.
    void draw(const GpuHandover::Work& work) {
        if (!handover) return work(routine);
        handover->run(routine, work);
        backend = handover->on_gpu() ? BackendKind::cuda : BackendKind::cpu;
    }

    BackendKind backend;

    tbb::task_arena arena;
    PreparedScene prepared;
    FrameRoutine routine;
    std::optional<GpuHandover> handover;
};

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<State>(options)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::prepare(const Scene& scene, const RenderOptions& options) {
    state_->arena.execute([&] {
        state_->prepare(scene, options);
        state_->routine.upload(state_->prepared);
    });
}

Frame Renderer::render(const Scene& scene, const Camera& camera, const RenderOptions& options) {
    return std::move(render_views(scene, {&camera, 1}, options).front());
}

std::vector<Frame> Renderer::render_views(const Scene& scene, std::span<const Camera> cameras,
                                          const RenderOptions& options) {
    if (cameras.empty()) return {};
    std::vector<Frame> frames;
    state_->arena.execute([&] {
        state_->prepare(scene, options);
        state_->draw([&](FrameRoutine& routine) {
            routine.upload(state_->prepared);
            frames = routine.draw(scene.presentation, cameras, options);
        });
    });
    return frames;
}

void Renderer::render_bands(const Scene& scene, const Camera& camera, const RenderOptions& options,
                            int rows, const std::function<void(const Frame& band)>& take) {
    state_->arena.execute([&] {
        state_->prepare(scene, options);
        state_->routine.upload(state_->prepared);
        // Bands that were taken could not be drawn again after a GPU's failure.
        if (state_->handover) state_->backend = BackendKind::cpu;
        state_->routine.draw_bands(scene.presentation, camera, options, rows, take);
    });
}

BackendKind Renderer::backend() const { return state_->backend; }

}  // namespace rastrum
