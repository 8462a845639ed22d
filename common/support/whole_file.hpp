#pragma once

#include <filesystem>
#include <string_view>

namespace rastrum {

/// Throws OutputError with the file's name and the cause of `errno`.
[[noreturn]] void throw_write_error(const std::filesystem::path& path);

/// A file that takes its name only in `commit`, so that a reader sees the old file or all of the
/// new one. Where the file system allows, it has no name at all until then, and not even a kill
/// leaves anything behind. A pipe or a device is written directly. Throws OutputError.
class WholeFile {
public:
    explicit WholeFile(const std::filesystem::path& path);
    WholeFile(const WholeFile&) = delete;
    WholeFile& operator=(const WholeFile&) = delete;
    ~WholeFile();

    void write(std::string_view bytes);
    /// Where another program can open the unfinished file.
    std::filesystem::path draft_path() const;
    void commit();

private:
    void open_draft();
    void choose_draft_name();

    std::filesystem::path path_;
    std::filesystem::path target_;  ///< With links followed. Empty for a pipe or a device.
    std::filesystem::path draft_;   ///< Empty while it has no name.
    int descriptor_ = -1;
};

}  // namespace rastrum
