#pragma once

#include <memory>

#include <rastrum/frame.hpp>
#include <rastrum/render_options.hpp>

#include "common/render/backend.hpp"

namespace rastrum {

/// Orders the work of a frame, in the same way for every backend.
class FrameRoutine {
public:
    FrameRoutine(std::unique_ptr<Backend> backend, const Tuning& tuning);

    void upload(const PreparedScene& scene) { backend_->upload(scene); }

    /// The scene must have been uploaded.
    Frame draw(const PreparedScene& scene, const Presentation& presentation, const Camera& camera,
               const RenderOptions& options);

private:
    class Pass;

    std::unique_ptr<Backend> backend_;
    MemoryPool memory_;
    std::uint32_t batch_instances_;
};

}  // namespace rastrum
