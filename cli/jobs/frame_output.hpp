#pragma once

#include <span>

#include <rastrum/animation_writer.hpp>
#include <rastrum/renderer.hpp>

#include "cli/interrupts.hpp"
#include "cli/jobs/plan.hpp"
#include "cli/jobs/progress.hpp"
#include "cli/jobs/work_queue.hpp"

namespace rastrum::cli {

/// A frame that is to be drawn, and what to keep of it.
struct FrameOrder {
    int number = 0;
    std::vector<Plane> planes;
};

/// Draws an input's frames, and encodes and writes each while the next is drawn.
class FrameOutput {
public:
    /// `frame_total` is how many will be drawn.
    FrameOutput(const Plan& plan, const Request& request, int threads, Progress::Share& progress,
                std::size_t frame_total);

    /// Refuses, before any work, a size that a file cannot hold or a folder that is not there.
    void check(const FrameOrder& order, Size size);

    /// How many views of this size `draw` should get at once.
    std::size_t views_at_once(const Renderer& renderer, Size size) const;
    void draw(Renderer& renderer, const Scene& scene, std::span<const Camera> cameras,
              RenderOptions options, std::span<const FrameOrder> orders);
    /// Waits for every file.
    void finish();

private:
    PlaneFile file_for(Plane plane, int frame, Size size) const;
    void write(const Frame& frame, int number, Plane plane);
    void draw_poster(Renderer& renderer, const Scene& scene, const Camera& camera,
                     const RenderOptions& options, const FrameOrder& order);

    const Plan& plan_;
    const Request& request_;
    int threads_;
    Progress::Share& progress_;
    double share_of_frame_;

    std::optional<OpenOutput> open_movie_;
    std::optional<AnimationWriter> movie_;
    WorkQueue stream_;  ///< For pictures that must keep their order.
    WorkQueue files_;
};

}  // namespace rastrum::cli
