#include "cli/jobs/inputs.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>
#include <strings.h>

#include <rastrum/error.hpp>
#include <rastrum/load.hpp>

namespace rastrum::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> scenes_under(const fs::path& folder) {
    std::vector<std::string> paths;
    try {
        for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
            std::error_code broken_link;
            if (entry->path().filename().native().starts_with('.')) {
                entry.disable_recursion_pending();
            } else if (has_scene_suffix(*entry) && !entry->is_directory(broken_link)) {
                paths.push_back(entry->path());
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError(fmt::format("{}: cannot read the folder, or one under it: {}",
                                     folder.string(), error.code().message()));
    }
    if (paths.empty()) {
        throw InputError(fmt::format("{}: the folder holds no model or script", folder.string()));
    }
    std::ranges::sort(paths);
    return paths;
}

/// `part.stl` and `part.obj` keep their suffixes, to stay apart.
void add_folder(const fs::path& folder, std::vector<Input>& inputs) {
    const auto model_of = [&](const fs::path& path) {
        return path.lexically_relative(folder).replace_extension().string();
    };
    const std::vector<std::string> paths = scenes_under(folder);
    std::unordered_map<std::string, int> uses;
    for (const std::string& path : paths) ++uses[model_of(path)];
    for (const std::string& path : paths) {
        std::string model = model_of(path);
        if (uses[model] > 1) model += fs::path(path).extension();
        inputs.push_back({path, model});
    }
}

}  // namespace

bool Input::is_script() const { return has_script_suffix(path); }

std::vector<Input> find_inputs(std::span<const std::string> arguments) {
    std::vector<Input> inputs;
    for (const std::string& argument : arguments) {
        if (std::error_code absent; fs::is_directory(argument, absent)) {
            add_folder(argument, inputs);
        } else {
            inputs.push_back({argument, fs::path(argument).stem()});
        }
    }
    return inputs;
}

}  // namespace rastrum::cli
