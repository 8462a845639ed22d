#include "cli/outputs.hpp"

#include <fmt/core.h>

#include <rastrum/error.hpp>

namespace rastrum::cli {

void check_folder_of(const std::string& output) {
    const std::filesystem::path folder = std::filesystem::path(output).parent_path();
    std::error_code absent;
    if (!folder.empty() && !is_directory(folder, absent)) {
        throw OutputError(
            fmt::format("{}: cannot write: there is no folder {}", output, folder.string()));
    }
}

void refuse_overwriting(const std::string& output) {
    throw InputError(fmt::format(
        "{}: the output would overwrite a file that is being read; choose another with -o",
        output));
}

void check_spares(const std::string& output, const std::filesystem::path& input) {
    std::error_code absent;
    if (std::filesystem::equivalent(output, input, absent)) refuse_overwriting(output);
}

void check_spares_textures(const std::string& output, const Scene& scene) {
    for (const std::string& file : scene.source_files) check_spares(output, file);
}

}  // namespace rastrum::cli
