#include "cli/jobs/output_guard.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <rastrum/error.hpp>
#include <rastrum/load.hpp>

#include "cli/outputs.hpp"

namespace rastrum::cli {
namespace {

namespace fs = std::filesystem;

/// Empty where it cannot be reached. Saving will then say why.
fs::path real_path_of(const std::string& name) {
    std::error_code unreachable;
    return fs::weakly_canonical(fs::absolute(name, unreachable), unreachable);
}

}  // namespace

OutputGuard::OutputGuard(const Request& request, std::span<const Input> inputs)
    : request_(request), inputs_(inputs) {
    for (const std::string& file :
         {request.settings.environment_file, request.sequence.cameras_file}) {
        if (const auto id = id_of(file)) read_files_.insert(*id);
    }
    for (const Input& input : inputs) {
        if (const auto id = id_of(input.path)) read_files_.insert(*id);
        if (const auto id = id_of(fs::path(input.path).parent_path() / "."))
            input_folders_.insert(*id);
    }
}

std::optional<OutputGuard::FileId> OutputGuard::id_of(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    return FileId{status.st_dev, status.st_ino};
}

void OutputGuard::claim(const Plan& plan, int first, int end) {
    plan.for_each_name(first, end, [&](const std::string& output) { claim(output, plan.input()); });
}

void OutputGuard::claim(const std::string& output, const Input& input) {
    if (const auto id = id_of(output); id && read_files_.contains(*id)) refuse_overwriting(output);
    const fs::path place = real_path_of(output);
    if (place.empty()) return;
    const std::scoped_lock lock(mutex_);
    const auto [owner, is_new] = owners_.try_emplace(std::hash<std::string>{}(place), &input);
    if (is_new) return;
    if (owner->second == &input) {
        throw InputError(fmt::format("{}: two outputs of {} have this name", output, input.path));
    }
    throw InputError(
        fmt::format("{}: both {} and {} would be written here; put {{model}} in the "
                    "name, or render them apart",
                    output, owner->second->path, input.path));
}

void OutputGuard::check_textures(const Plan& plan, const Scene& scene) {
    if (request_.skips_existing) return;
    std::set<FileId> own;
    add_textures(scene, own);
    plan.for_each_name(0, plan.frame_count(), [&](const std::string& output) {
        const auto id = id_of(output);
        if (!id) return;
        if (own.contains(*id) ||
            (inputs_.size() > 1 && lies_among_inputs(output) && textures_of_all().contains(*id))) {
            refuse_overwriting(output);
        }
    });
}

void OutputGuard::add_textures(const Scene& scene, std::set<FileId>& files) {
    for (const std::string& file : scene.source_files) {
        if (const auto id = id_of(file)) files.insert(*id);
    }
}

bool OutputGuard::lies_among_inputs(const std::string& output) const {
    for (fs::path place = real_path_of(output); place.has_relative_path();) {
        place = place.parent_path();
        if (const auto id = id_of(place); id && input_folders_.contains(*id)) return true;
    }
    return false;
}

/// This loads every input, so it waits until a file among them is about to be replaced.
const std::set<OutputGuard::FileId>& OutputGuard::textures_of_all() {
    const std::scoped_lock lock(mutex_);
    if (textures_of_all_) return *textures_of_all_;
    LoadOptions quiet{.threads = request_.settings.renderer.threads,
                      .script = request_.settings.scene.load.script};
    quiet.script.on_print = nullptr;
    textures_of_all_.emplace();
    for (const Input& input : inputs_) {
        try {
            if (!input.path.ends_with(".stl"))
                add_textures(load(input.path, quiet), *textures_of_all_);
        } catch (const InputError&) {
            continue;  // It is reported in its turn.
        }
    }
    return *textures_of_all_;
}

}  // namespace rastrum::cli
