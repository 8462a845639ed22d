#include "cli/jobs/plan.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include <rastrum/animation_writer.hpp>
#include <rastrum/error.hpp>

#include "cli/outputs.hpp"

namespace rastrum::cli {
namespace {

namespace fs = std::filesystem;

std::string expand(const std::string& pattern, const std::string& model, int frame) {
    try {
        return fmt::format(fmt::runtime(pattern), fmt::arg("model", model),
                           fmt::arg("frame", frame));
    } catch (const fmt::format_error&) {
        throw InputError(fmt::format(
            "{}: only {{model}}, {{frame}} and {{frame:04}} expand; write a brace twice to keep it",
            pattern));
    }
}

void check_image_name(const std::string& name) {
    if (name == kStandardOutput) {
        if (::isatty(STDOUT_FILENO) == 0) return;
        throw InputError("-o - writes a PNG to standard output, which is a terminal");
    }
    try {
        if (!is_animation_file(name)) check_image_suffix(name);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}, or for an animation in .gif or .mp4", error.what()));
    }
}

}  // namespace

Plan::Plan(const Request& request, const Input& input, std::size_t index)
    : request_(&request),
      input_(&input),
      patterns_(request.patterns),
      frame_count_(request.sequence.count()) {
    if (!frame_count_ && !request.sequence.frames_per_second) frame_count_ = 1;
    if (!patterns_.image.empty() || !input.is_script()) name_image(std::nullopt);
    check_patterns();
    // Where the inputs may differ in length, each starts one shard after the last.
    first_job_ = index * (is_movie_ ? 1 : frame_count_.value_or(1));
}

void Plan::name_image(const std::optional<std::string>& own) {
    const bool is_default = patterns_.image.empty();
    if (is_default) patterns_.image = own.value_or("{model}.png");
    is_movie_ = is_animation_file(name(patterns_.image, 0));
    if (is_movie_) frame_count_ = request_->sequence.count();
    if (is_default && frame_count_ != 1 && !is_stream() && !is_numbered(patterns_.image)) {
        const std::size_t suffix = fs::path(patterns_.image).extension().native().size();
        patterns_.image.insert(patterns_.image.size() - suffix, "-{frame:04}");
    }
}

void Plan::complete(int frame_count) {
    frame_count_ = frame_count;
    check_patterns();
}

void Plan::check_patterns() const {
    for (const Plane plane : kPlanes) {
        const std::string& pattern = patterns_.of(plane);
        if (pattern.empty()) continue;
        if (plane == Plane::color) {
            check_image_name(name(pattern, 0));
            if (is_stream()) continue;
        } else {
            check_writable({name(pattern, 0), plane, {1, 1}});
        }
        if (frame_count_ > 1 && !is_numbered(pattern)) {
            throw InputError(
                fmt::format("{}: all {} frames would have this name; put {{frame}} or "
                            "{{frame:04}} in it",
                            pattern, *frame_count_));
        }
    }
    for (const std::string& json : {patterns_.legend, patterns_.nerf, patterns_.opencv}) {
        if (json.empty() || fs::path(name(json, 0)).extension() == ".json") continue;
        throw InputError(fmt::format("{}: the name must end in .json", json));
    }
    for (const std::string& whole :
         {patterns_.nerf, patterns_.opencv, is_movie_ ? patterns_.image : ""}) {
        if (!is_numbered(whole)) continue;
        throw InputError(
            fmt::format("{}: one file holds all the frames; leave out {{frame}}", whole));
    }
}

std::string Plan::name(const std::string& pattern, int frame) const {
    return expand(pattern, input_->model, frame);
}

bool Plan::is_numbered(const std::string& pattern) const {
    return name(pattern, 0) != name(pattern, 1);
}

bool Plan::occurs_at(const std::string& pattern, int frame) const {
    return !pattern.empty() && (frame == 0 || is_numbered(pattern));
}

std::vector<const std::string*> Plan::given_patterns() const {
    const auto& [image, depth, normals, ids, legend, nerf, opencv] = patterns_;
    std::vector given{&image, &depth, &normals, &ids, &legend, &nerf, &opencv};
    std::erase_if(given, [](const std::string* pattern) { return pattern->empty(); });
    return given;
}

void Plan::for_each_name(int first, int end,
                         const std::function<void(const std::string&)>& visit) const {
    for (const std::string* pattern : given_patterns()) {
        for (int frame = first; frame < end && occurs_at(*pattern, frame); ++frame)
            visit(name(*pattern, frame));
    }
}

bool Plan::wants(const std::string& pattern, int frame) const {
    const auto [first, step] = request_->shard;
    if ((first_job_ + (is_movie_ ? 0 : frame)) % step != first) return false;
    if (pattern == kStandardOutput) return true;
    if (!occurs_at(pattern, is_movie_ && pattern == patterns_.image ? 0 : frame)) return false;
    std::error_code absent;
    return !request_->skips_existing || !fs::is_regular_file(name(pattern, frame), absent);
}

bool Plan::wants_anything() const {
    if (!is_complete())
        return !is_movie_ || wants(patterns_.image, 0) || given_patterns().size() > 1;
    return std::ranges::any_of(given_patterns(), [&](const std::string* pattern) {
        for (int frame = 0; frame < *frame_count_; ++frame) {
            if (wants(*pattern, frame)) return true;
        }
        return false;
    });
}

std::string Plan::prepared_name(const std::string& pattern, int frame) const {
    std::string output = name(pattern, frame);
    const fs::path folder = fs::path(output).parent_path();
    std::error_code error;
    const auto expands = [&](const std::string& given) { return name(given, 0) != given; };
    if (!folder.empty() && (expands(pattern) || expands(request_->patterns.image)))
        fs::create_directories(folder, error);
    if (error) throw OutputError(fmt::format("{}: cannot write: {}", output, error.message()));
    check_folder_of(output);
    return output;
}

}  // namespace rastrum::cli
