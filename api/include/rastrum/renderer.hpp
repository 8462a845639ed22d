#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rastrum/camera.hpp>
#include <rastrum/frame.hpp>
#include <rastrum/render_options.hpp>
#include <rastrum/scene.hpp>
#include <rastrum/tuning.hpp>

namespace rastrum {

/// `automatic` starts on the CPU, and moves a long job to a GPU where there is one.
enum class BackendKind : std::uint8_t { automatic, reference, cpu, cuda, cuda_emulated };

/// The names that the command line uses. The parsers throw InputError with the valid names.
std::string_view name_of(BackendKind backend);
std::string_view name_of(Simd simd);
BackendKind parse_backend(std::string_view name);
Simd parse_simd(std::string_view name);

struct RendererOptions {
    BackendKind backend = BackendKind::automatic;
    int threads = 0;  ///< 0 is all cores.
    Simd simd = Simd::automatic;
    int device = 0;  ///< Which CUDA card.
    Tuning tuning;
};

struct BackendStatus {
    BackendKind backend{};
    bool available = false;
    std::string detail;  ///< What it would run on, or why it cannot run.
};

std::vector<BackendStatus> backend_statuses();
/// The instruction sets that this build can use on this processor, widest first.
std::vector<Simd> supported_simd();

/// Draws scenes. It keeps what it prepared from the last one (clusters, mip chains, device
/// memory) and redoes only what changed. One thread at a time may use a renderer.
class Renderer {
public:
    /// Throws BackendError when a backend or an instruction set that was named cannot run.
    explicit Renderer(const RendererOptions& options = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    /// Does ahead of time the work that `render` would otherwise do on its first call.
    void prepare(const Scene& scene, const RenderOptions& options = {});

    /// The frame may outlive the renderer.
    Frame render(const Scene& scene, const Camera& camera, const RenderOptions& options = {});

    /// The frames that `render` would give for each camera, sooner: the CPU draws them side by
    /// side, and a GPU in shared launches. Each array of a frame follows that of the frame before
    /// it in one allocation.
    std::vector<Frame> render_views(const Scene& scene, std::span<const Camera> cameras,
                                    const RenderOptions& options = {});

    /// Gives `take` the frame of `render` in bands of so many rows, from the top down, so that a
    /// poster is never whole in memory. Shadows and other maps are drawn once. See `BandWriter`.
    /// `take` must not use this renderer.
    void render_bands(const Scene& scene, const Camera& camera, const RenderOptions& options,
                      int rows, const std::function<void(const Frame& band)>& take);

    /// The backend that drew the last frame.
    BackendKind backend() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace rastrum
