#pragma once

#include <filesystem>
#include <memory>

#include <rastrum/image.hpp>

namespace rastrum {

/// Whether the name ends in `.gif` or `.mp4`.
bool is_animation_file(const std::filesystem::path& path);

/// Saves pictures of one size as a looping GIF, or as an MP4 through the `ffmpeg` on the path. Its
/// memory does not grow with their number. The file appears, whole, in `finish`. The methods throw
/// InputError for what the format cannot hold, and OutputError.
class AnimationWriter {
public:
    AnimationWriter(const std::filesystem::path& path, Size size, double frames_per_second);
    AnimationWriter(AnimationWriter&&) noexcept;
    AnimationWriter& operator=(AnimationWriter&&) noexcept;
    ~AnimationWriter();

    void add(const Image& picture);
    void finish();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace rastrum
