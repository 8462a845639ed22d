#include "cli/jobs/sequence.hpp"

#include <cmath>

#include <fmt/core.h>

#include <rastrum/choice.hpp>

namespace rastrum::cli {
namespace {

/// Longer animations are framed from poses this many in number, evenly spread.
constexpr int kMostFramedPoses = 1000;

Settings settings_for(const Request& request, int threads) {
    Settings settings = request.settings;
    settings.renderer.threads = threads;
    const std::vector<CameraPose>& cameras = request.sequence.cameras;
    if (!settings.render.size && !cameras.empty()) settings.render.size = cameras.front().size;
    return settings;
}

}  // namespace

Sequence::Sequence(const Input& input, const Request& request, int threads)
    : input_(input),
      sequence_(request.sequence),
      settings_(settings_for(request, threads)),
      shot_(load_without_camera(input.path, settings_)) {}

int Sequence::frames_in_animation() const {
    const auto index = choose_animation(scene(), settings_.scene.animation);
    if (!index) return 1;
    const double duration = scene().animations()[*index].duration_seconds;
    if (duration == 0) {
        throw InputError(
            fmt::format("{}: the animation has no length; give --frames", input_.path));
    }
    // The last moment is left out, since in a loop it is the first. Key times are rounded floats.
    const double frames = std::ceil((duration - settings_.scene.seconds) * sequence_.rate() - 1e-3);
    if (frames > kMostFrames) {
        throw InputError(fmt::format("{}: the animation has over {} frames; give --frames",
                                     input_.path, kMostFrames));
    }
    return static_cast<int>(std::max(frames, 1.0));
}

void Sequence::start(int frame_count, bool plays) {
    if (plays && frame_count > 1) animation_ = choose_animation(scene(), settings_.scene.animation);
    if (!sequence_.cameras.empty()) return;
    CameraSettings& camera = settings_.camera;
    if (sequence_.turntable)
        pivot_ = camera.target ? *camera.target : fitted_bounds(scene()).center();
    naming_errors(input_.path, [&] {
        shot_.camera = choose_camera(scene(), *options().size, camera, [&](const Framing& framing) {
            return fit(framing, frame_count);
        });
        follows_file_camera_ = moves() && !camera.eye && file_camera(scene(), camera);
    });
    if (const auto* lens = std::get_if<Orthographic>(&shot_.camera.lens)) {
        camera.ortho_height = lens->height;
    }
}

Camera Sequence::fit(const Framing& framing, int frame_count) {
    if (!moves() && !pivot_) return auto_camera(scene(), *options().size, framing);
    SequenceFraming all(scene(), *options().size, framing, pivot_);
    all.include(scene());
    if (!moves()) return all.camera();

    Settings quiet = settings_;
    quiet.scene.load.on_warning = nullptr;
    quiet.scene.load.script.on_print = nullptr;
    Scene rehearsal = remembers() ? load_without_camera(input_.path, quiet).scene : scene();
    const std::int64_t steps = std::min(frame_count, kMostFramedPoses) - 1;
    for (std::int64_t step = 1; step <= steps; ++step) {
        rehearsal.pose(*animation_, seconds_at(static_cast<int>(step * (frame_count - 1) / steps)));
        all.include(rehearsal);
    }
    return all.camera();
}

double Sequence::seconds_at(int frame) const {
    return settings_.scene.seconds + frame / sequence_.rate();
}

void Sequence::pose(int frame) {
    if (moves() && frame > 0) shot_.scene.pose(*animation_, seconds_at(frame));
}

CameraPose Sequence::view(int frame) const {
    if (!sequence_.cameras.empty()) return sequence_.cameras[frame];
    Camera camera = shot_.camera;
    if (follows_file_camera_) {
        camera = naming_errors(
            input_.path, [&] { return choose_camera(scene(), *options().size, settings_.camera); });
    }
    if (pivot_) {
        const int views = *sequence_.turntable;
        camera = orbited(camera, *pivot_, settings_.camera.up.value_or(scene().presentation.up),
                         degrees(360.0 * (frame % views) / views));
    }
    return {camera, *options().size};
}

}  // namespace rastrum::cli
