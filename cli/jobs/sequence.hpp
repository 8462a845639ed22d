#pragma once

#include "cli/jobs/inputs.hpp"
#include "cli/jobs/request.hpp"
#include "cli/shot.hpp"

namespace rastrum::cli {

/// An input's scene and cameras, frame by frame. A single picture is a sequence of one.
class Sequence {
public:
    /// Loads the input, posed for frame 0.
    Sequence(const Input& input, const Request& request, int threads);

    /// The frames of one whole play of its animation, from `--time` on.
    int frames_in_animation() const;
    /// Chooses the one framing for so many frames. `plays` says whether time runs.
    void start(int frame_count, bool plays);

    const Scene& scene() const { return shot_.scene; }
    const RenderOptions& options() const { return shot_.options; }
    bool moves() const { return animation_.has_value(); }
    /// A script's variables live on from frame to frame, so no frame of it may be left out.
    bool remembers() const { return moves() && input_.is_script(); }

    void pose(int frame);
    /// For a scene that is posed for this frame.
    CameraPose view(int frame) const;

private:
    double seconds_at(int frame) const;
    Camera fit(const Framing& framing, int frame_count);

    const Input& input_;
    const SequenceSettings& sequence_;
    Settings settings_;
    Shot shot_;  ///< Its camera is that of frame 0.
    std::optional<std::size_t> animation_;
    std::optional<Vec3> pivot_;
    bool follows_file_camera_ = false;
};

}  // namespace rastrum::cli
