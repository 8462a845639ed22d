#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <rastrum/band_writer.hpp>
#include <rastrum/camera_files.hpp>

#include "cli/settings.hpp"

namespace rastrum::cli {

inline constexpr int kMostFrames = 1'000'000;
inline constexpr double kDefaultFramesPerSecond = 30;

inline constexpr std::array kPlanes{Plane::color, Plane::depth, Plane::normals, Plane::ids};

/// Names in which `{model}` and `{frame}` expand. An empty one was not asked for.
struct OutputPatterns {
    std::string image, depth, normals, ids, legend, nerf, opencv;

    const std::string& of(Plane plane) const {
        return *std::array{&image, &depth, &normals, &ids}[static_cast<int>(plane)];
    }
};

struct SequenceSettings {
    std::optional<int> frames, turntable;
    std::optional<double> frames_per_second;
    std::string cameras_file;
    std::vector<CameraPose> cameras;  ///< Read from that file.

    /// Unset for a single picture, or where each input's animation decides.
    std::optional<int> count() const {
        if (frames || cameras.empty()) return frames ? frames : turntable;
        return static_cast<int>(cameras.size());
    }
    double rate() const { return frames_per_second.value_or(kDefaultFramesPerSecond); }
};

struct Shard {
    std::uint64_t first = 0, step = 1;
};

/// All that `rastrum render` was asked to do.
struct Request {
    std::vector<std::string> inputs;
    OutputPatterns patterns;
    SequenceSettings sequence;
    Settings settings;
    double depth_scale = kDefaultDepthScale;
    Shard shard;
    bool skips_existing = false;
};

}  // namespace rastrum::cli
