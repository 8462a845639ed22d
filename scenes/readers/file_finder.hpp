#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace rastrum {

/// The same for every spelling of a file's path, so that it is read only once.
std::filesystem::path identity_of(const std::filesystem::path& file);

/// Finds the files that a model names, as exporters spell them: in quotes, with backslashes, in
/// another letter case, with URL escapes, or by a path on the author's disk.
class FileFinder {
public:
    using Guard = std::function<bool(const std::filesystem::path&)>;
    explicit FileFinder(Guard may_open) : may_open_(std::move(may_open)) {}

    /// Returns a regular file, or throws InputError with the spelling and the cause.
    std::filesystem::path find(const std::string& spelling,
                               std::span<const std::filesystem::path> folders);

    /// The same for a name that is right as it stands.
    std::filesystem::path find_exact(const std::string& name,
                                     std::span<const std::filesystem::path> folders);

private:
    using Path = std::filesystem::path;

    std::optional<Path> search(const std::string& name, std::span<const Path> folders);
    std::optional<Path> follow(Path folder, const Path& relative);
    std::optional<Path> entry_in_any_case(const Path& folder, const Path& name);
    bool allowed(const Path& path);
    [[noreturn]] void fail_to_find(const std::string& spelling) const;

    Guard may_open_;
    bool refused_ = false;
    /// For each folder, its entries by their lower-case names.
    std::map<Path, std::map<std::string, Path>> listings_;
};

/// Replaces each `%XX` with its byte.
std::string percent_decoded(std::string_view text);

}  // namespace rastrum
