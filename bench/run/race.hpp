#pragma once

#include <optional>
#include <string>
#include <vector>

#include <rastrum/renderer.hpp>

namespace rastrum::bench {

struct RaceSettings {
    std::vector<std::string> contenders;
    RendererOptions renderer;
    int frames = 30;
    int views = 1;  ///< In a frame. They stand round the scene's up axis.
    /// A contender draws fewer frames where they would take longer than this.
    double budget_seconds = 3;
};

struct Spread {
    double median = 0, min = 0, max = 0;
};

Spread spread_of(std::vector<double> values);

/// One contender on one scene. Times are in milliseconds.
struct Result {
    std::string scene, backend, description;
    Size size;
    int samples = 0, views = 1, threads = 0;
    std::uint64_t triangles = 0, instances = 0;  ///< Of one view.
    double load_ms = 0, prepare_ms = 0, first_frame_ms = 0;
    int frames = 0;
    Spread frame_ms;
    std::vector<StageTime> stage_ms;  ///< Medians.
    double peak_megabytes = 0;        ///< Of host memory, over preparing and the first frame.
    Image picture;                    ///< The first frame's first view.
    /// The mean difference from the first contender's picture, in codes of 255.
    double picture_difference = 0;
};

/// Times the contenders in turns on one scene, while the camera moves a little each frame. Throws
/// BackendError when two of our backends give different pictures. `options.size` is set.
std::vector<Result> race(const Scene& scene, const Camera& camera, const RenderOptions& options,
                         const RaceSettings& settings);

}  // namespace rastrum::bench
