#include <cmath>

#include <fmt/core.h>

#include <rastrum/animation_writer.hpp>
#include <rastrum/error.hpp>
#include <rastrum/naming_errors.hpp>

#include "common/image/encoders.hpp"
#include "common/image/movie.hpp"
#include "common/support/suffix.hpp"

namespace rastrum {

class AnimationWriter::State {
public:
    MovieFile file;
    std::unique_ptr<Movie> movie;
    bool has_pictures = false;

    void use(const auto& action) {
        naming_errors(file.path.string(), [&] {
            if (!movie) throw InputError("the animation is already finished");
            action();
        });
    }
};

bool is_animation_file(const std::filesystem::path& path) {
    return suffix_of(path) == ".gif" || suffix_of(path) == ".mp4";
}

AnimationWriter::AnimationWriter(const std::filesystem::path& path, Size size,
                                 double frames_per_second)
    : state_(std::make_unique<State>(State{{path, size, frames_per_second}})) {
    naming_errors(path.string(), [&] {
        if (!is_animation_file(path)) throw InputError("the name must end in .gif or .mp4");
        check_pixel_count(size, size.pixel_count());
        if (!(frames_per_second > 0) || std::isinf(frames_per_second)) {
            throw InputError("the frames a second must be a number above 0");
        }
        state_->movie = (suffix_of(path) == ".gif" ? start_gif : start_mp4)(state_->file);
    });
}
AnimationWriter::AnimationWriter(AnimationWriter&&) noexcept = default;
AnimationWriter& AnimationWriter::operator=(AnimationWriter&&) noexcept = default;
AnimationWriter::~AnimationWriter() = default;

void AnimationWriter::add(const Image& picture) {
    state_->use([&] {
        check_pixel_count(picture.size, picture.pixels.size());
        if (const Size size = state_->file.size; picture.size != size) {
            throw InputError(fmt::format("a picture is {}x{}, and the animation {}x{}",
                                         picture.size.width, picture.size.height, size.width,
                                         size.height));
        }
        state_->movie->add(picture);
        state_->has_pictures = true;
    });
}

void AnimationWriter::finish() {
    state_->use([&] {
        if (!state_->has_pictures) throw InputError("the animation has no pictures");
        std::exchange(state_->movie, nullptr)->finish();
    });
}

}  // namespace rastrum
