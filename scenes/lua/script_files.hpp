#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scenes/readers/file_finder.hpp"

namespace rastrum::lua {

/// The files that a script may name: those under its folder's parent or the working directory.
class ScriptFiles {
public:
    explicit ScriptFiles(const std::filesystem::path& script);

    /// Follows links.
    bool may_open(const std::filesystem::path& path) const;

    /// Looks in the script's folder, its parent and the working directory. Throws InputError.
    std::filesystem::path find(const std::string& name) const;
    bool exists(const std::string& name) const;
    /// The same for a model or a texture, whose name may be spelt as exporters spell them.
    std::filesystem::path find_asset(const std::string& name) const;

    /// Returns `name`, or throws InputError unless it leads to a place in the working directory.
    std::string checked_output(const std::string& name) const;

private:
    FileFinder finder() const;

    std::vector<std::filesystem::path> folders_;
    std::filesystem::path parent_, working_directory_;
};

/// As UTF-8 with no byte-order mark, and with "\n" for every kind of line end.
std::string read_text(const std::filesystem::path& path);

/// The same, with a first line such as "#!/usr/bin/env rastrum" turned into a comment.
std::string read_source(const std::filesystem::path& path);

}  // namespace rastrum::lua
