#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <rastrum/frame.hpp>
#include <rastrum/scene.hpp>

namespace rastrum::cli {

inline constexpr std::string_view kStandardOutput = "-";

/// Replaces `{model}` with the input's name less its suffix, and `{frame}` or `{frame:04}` with the
/// frame's number. `{{` and `}}` are braces.
std::string expand_pattern(const std::string& pattern, const std::filesystem::path& input,
                           int frame = 0);

/// Refuses, with InputError, a name that `write_image` would refuse.
void check_image_output(const std::string& output);
void write_image(const Frame& frame, const std::string& output);

/// Throws OutputError for a name in a folder that does not exist, before any work is spent.
void check_folder_of(const std::string& output);

/// Refuses an output that is the same file as an input, or as a texture of the scene.
void check_spares(const std::string& output, const std::filesystem::path& input);
void check_spares_textures(const std::string& output, const Scene& scene);

/// Keeps two results from being written to one file.
class OutputClaims {
public:
    void claim(const std::string& output, const std::filesystem::path& input);

private:
    std::map<std::filesystem::path, std::filesystem::path> inputs_by_output_;
};

}  // namespace rastrum::cli
