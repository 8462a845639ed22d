#include "cli/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <rastrum/error.hpp>
#include <rastrum/save.hpp>

#include "cli/console.hpp"

namespace rastrum::cli {

std::string expand_pattern(const std::string& pattern, const std::filesystem::path& input,
                           int frame) {
    try {
        const std::string model = input.stem().string();
        return fmt::format(fmt::runtime(pattern), fmt::arg("model", model),
                           fmt::arg("frame", frame));
    } catch (const fmt::format_error&) {
        throw InputError(fmt::format(
            "{}: only {{model}}, {{frame}} and {{frame:04}} expand; write a brace twice to keep it",
            pattern));
    }
}

void check_image_output(const std::string& output) {
    if (output != kStandardOutput) {
        check_image_suffix(output);
    } else if (::isatty(STDOUT_FILENO) != 0) {
        throw InputError("-o - writes a PNG to standard output, which is a terminal");
    }
}

void write_image(const Frame& frame, const std::string& output) {
    if (output == kStandardOutput) {
        print(encode_png(frame.color));
    } else {
        save(frame, output);
    }
}

void check_folder_of(const std::string& output) {
    const std::filesystem::path folder = std::filesystem::path(output).parent_path();
    std::error_code absent;
    if (!folder.empty() && !is_directory(folder, absent)) {
        throw OutputError(
            fmt::format("{}: cannot write: there is no folder {}", output, folder.string()));
    }
}

void check_spares(const std::string& output, const std::filesystem::path& input) {
    std::error_code absent;
    if (std::filesystem::equivalent(output, input, absent)) {
        throw InputError(fmt::format(
            "{}: the output would overwrite a file that is being read; choose another with -o",
            output));
    }
}

void check_spares_textures(const std::string& output, const Scene& scene) {
    for (const Texture& texture : scene.textures()) check_spares(output, texture.name);
}

void OutputClaims::claim(const std::string& output, const std::filesystem::path& input) {
    std::error_code unreachable;
    const auto place =
        std::filesystem::weakly_canonical(std::filesystem::absolute(output), unreachable);
    if (unreachable) return;  // Saving will say why.
    const auto [owner, is_new] = inputs_by_output_.try_emplace(place, input);
    if (is_new) return;
    if (owner->second == input) {
        throw InputError(
            fmt::format("{}: two outputs of {} have this name", output, input.string()));
    }
    throw InputError(
        fmt::format("{}: both {} and {} would be written here; put {{model}} in the "
                    "name, or render them apart",
                    output, owner->second.string(), input.string()));
}

}  // namespace rastrum::cli
