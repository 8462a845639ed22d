#pragma once

#include <functional>

#include "cli/jobs/inputs.hpp"
#include "cli/jobs/request.hpp"

namespace rastrum::cli {

inline constexpr std::string_view kStandardOutput = "-";

/// The names of one input's outputs, and which of them this run writes.
class Plan {
public:
    /// `index` counts the request's inputs. Throws InputError for a pattern that cannot work.
    Plan(const Request& request, const Input& input, std::size_t index);

    /// Whether the names are known before the input is loaded. Otherwise, `complete` tells them.
    bool is_complete() const { return frame_count_ && !patterns_.image.empty(); }
    /// Takes the output that a script names, where the request names none.
    void name_image(const std::optional<std::string>& own);
    /// Whether its frames are those of the input's whole animation.
    bool plays_whole_animation() const { return !frame_count_; }
    void complete(int frame_count);

    const Input& input() const { return *input_; }
    const OutputPatterns& patterns() const { return patterns_; }
    int frame_count() const { return *frame_count_; }
    /// Whether all the pictures go, in their order, into a GIF, an MP4 or standard output.
    bool is_stream() const { return is_movie_ || patterns_.image == kStandardOutput; }
    bool is_movie() const { return is_movie_; }

    std::string name(const std::string& pattern, int frame) const;
    /// Visits each output of every shard once, for these frames.
    void for_each_name(int first, int end,
                       const std::function<void(const std::string&)>& visit) const;

    /// Whether this run writes the pattern's output at a frame. A file for the whole input is
    /// written at frame 0; a movie is wanted at every frame or at none.
    bool wants(const std::string& pattern, int frame) const;
    bool wants_anything() const;

    /// The name, once its folder is there. That is made if the pattern, or that of `-o`, expands.
    std::string prepared_name(const std::string& pattern, int frame) const;

private:
    bool is_numbered(const std::string& pattern) const;
    bool occurs_at(const std::string& pattern, int frame) const;
    std::vector<const std::string*> given_patterns() const;
    void check_patterns() const;

    const Request* request_;
    const Input* input_;
    OutputPatterns patterns_;
    std::optional<int> frame_count_;
    std::uint64_t first_job_ = 0;
    bool is_movie_ = false;
};

}  // namespace rastrum::cli
