#include "cli/jobs/input_job.hpp"

#include <rastrum/edges.hpp>
#include <rastrum/legend.hpp>

#include "cli/jobs/frame_output.hpp"
#include "cli/jobs/sequence.hpp"

namespace rastrum::cli {
namespace {

namespace fs = std::filesystem;

FrameOrder order_for(const Plan& plan, int frame) {
    FrameOrder order{frame};
    for (const Plane plane : kPlanes) {
        if (plan.wants(plan.patterns().of(plane), frame)) order.planes.push_back(plane);
    }
    return order;
}

std::size_t count_wanted(const Plan& plan) {
    std::size_t count = 0;
    for (int frame = 0; frame < plan.frame_count(); ++frame)
        count += order_for(plan, frame).planes.empty() ? 0 : 1;
    return count;
}

/// Fills in what only the loaded input can tell, and claims the names that were not yet known.
void complete_plan(Plan& plan, Sequence& sequence, const Workshop& workshop) {
    const bool was_complete = plan.is_complete(), was_named = !plan.patterns().image.empty();
    if (!was_named) plan.name_image(sequence.scene().presentation.output);
    const bool plays_whole = plan.plays_whole_animation();
    plan.complete(plays_whole ? sequence.frames_in_animation() : plan.frame_count());
    if (!was_named) workshop.guard.claim(plan.name(plan.patterns().image, 0), plan.input());
    if (!was_complete) workshop.guard.claim(plan, 1, plan.frame_count());
    workshop.guard.check_textures(plan, sequence.scene());
    sequence.start(plan.frame_count(), plays_whole || workshop.request.sequence.frames);
}

/// Walks through an input's frames, and gathers views of one pose so that they are drawn together.
class InputJob {
public:
    InputJob(const Plan& plan, Sequence& sequence, const Workshop& workshop, Progress::Share& share)
        : plan_(plan),
          sequence_(sequence),
          workshop_(workshop),
          options_(sequence.options()),
          frames_left_(count_wanted(plan)),
          output_(plan, workshop.request, workshop.threads, share, frames_left_),
          keeps_poses_(plan.wants(plan.patterns().nerf, 0) ||
                       plan.wants(plan.patterns().opencv, 0)) {}

    void run() {
        for (int frame = 0; frame < plan_.frame_count(); ++frame) visit(frame);
        draw_gathered();
        output_.finish();
        save_poses(plan_.patterns().nerf, CameraFormat::nerf);
        save_poses(plan_.patterns().opencv, CameraFormat::opencv);
    }

private:
    void visit(int frame) {
        FrameOrder order = order_for(plan_, frame);
        const bool has_legend = plan_.wants(plan_.patterns().legend, frame);
        // Triangles are sorted in the pose in which their mesh is first prepared, and their order
        // settles ties in depth. So a shard prepares the poses that matter to a whole run.
        const bool shapes_later = sequence_.remembers() || (sequence_.moves() && frame == 0);
        if (order.planes.empty() && !has_legend && !keeps_poses_ && !shapes_later) return;

        stop_if_interrupted();
        sequence_.pose(frame);
        const CameraPose view = sequence_.view(frame);
        if (keeps_poses_) poses_.push_back(view);
        if (has_legend) save_legend_of(frame);
        if (!order.planes.empty()) {
            gather(std::move(order), view);
        } else if (shapes_later && frames_left_ > 0) {
            prepare(sequence_.scene());
        }
    }

    void gather(FrameOrder order, const CameraPose& view) {
        if (view.size != options_.size) draw_gathered();
        options_.size = view.size;
        if (orders_.empty()) output_.check(order, view.size);
        orders_.push_back(std::move(order));
        cameras_.push_back(view.camera);
        if (sequence_.moves() || workshop_.request.settings.edges ||
            orders_.size() >= output_.views_at_once(workshop_.renderer(), view.size)) {
            draw_gathered();
        }
    }

    void draw_gathered() {
        if (orders_.empty()) return;
        std::optional<Scene> with_edges;
        if (workshop_.request.settings.edges) {
            naming_errors(plan_.input().path, [&] {
                add_edges(with_edges.emplace(sequence_.scene()), cameras_.front(), *options_.size);
            });
        }
        const Scene& scene = with_edges ? *with_edges : sequence_.scene();
        prepare(scene);
        output_.draw(workshop_.renderer(), scene, cameras_, options_, orders_);
        frames_left_ -= std::min(frames_left_, orders_.size());
        orders_.clear();
        cameras_.clear();
    }

    /// A renderer does not know which file a scene came from, but an embedded texture does.
    void prepare(const Scene& scene) const {
        Renderer& renderer = workshop_.renderer();
        const std::string input = plan_.input().path + ": ";
        try {
            renderer.prepare(scene, options_);
        } catch (const InputError& error) {
            if (std::string_view(error.what()).starts_with(input)) throw;
            throw InputError(input + error.what());
        }
    }

    void save_legend_of(int frame) const {
        const auto legend =
            naming_errors(plan_.input().path, [&] { return id_legend(sequence_.scene()); });
        const OpenOutput open;
        save_legend(legend, plan_.prepared_name(plan_.patterns().legend, frame));
    }

    void save_poses(const std::string& pattern, CameraFormat format) {
        if (!plan_.wants(pattern, 0)) return;
        const fs::path path = plan_.prepared_name(pattern, 0);
        const fs::path folder = fs::absolute(path).parent_path().lexically_normal();
        const auto from_folder = [&](const std::string& file, int frame) -> std::string {
            if (file.empty()) return {};
            return fs::absolute(plan_.name(file, frame))
                .lexically_normal()
                .lexically_relative(folder);
        };
        for (int frame = 0; frame < std::ssize(poses_); ++frame) {
            poses_[frame].file_path =
                from_folder(plan_.is_stream() ? "" : plan_.patterns().image, frame);
            poses_[frame].depth_file_path = from_folder(plan_.patterns().depth, frame);
        }
        const OpenOutput open;
        save_cameras(poses_, path, format);
    }

    const Plan& plan_;
    Sequence& sequence_;
    const Workshop& workshop_;
    RenderOptions options_;
    std::size_t frames_left_;
    FrameOutput output_;
    bool keeps_poses_;
    std::vector<CameraPose> poses_;
    std::vector<FrameOrder> orders_;
    std::vector<Camera> cameras_;
};

}  // namespace

void render_input(Plan plan, const Workshop& workshop) {
    Progress::Share share(workshop.progress);
    Sequence sequence(plan.input(), workshop.request, workshop.threads);
    complete_plan(plan, sequence, workshop);
    InputJob(plan, sequence, workshop, share).run();
}

}  // namespace rastrum::cli
