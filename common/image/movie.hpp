#pragma once

#include <filesystem>
#include <memory>

#include <rastrum/image.hpp>

namespace rastrum {

struct MovieFile {
    std::filesystem::path path;
    Size size;
    double frames_per_second;
};

/// What `AnimationWriter` does for one format. An InputError has the bare cause.
class Movie {
public:
    Movie() = default;
    Movie(const Movie&) = delete;
    Movie& operator=(const Movie&) = delete;
    virtual ~Movie() = default;

    virtual void add(const Image& picture) = 0;
    virtual void finish() = 0;
};

std::unique_ptr<Movie> start_gif(const MovieFile& file);
std::unique_ptr<Movie> start_mp4(const MovieFile& file);

}  // namespace rastrum
