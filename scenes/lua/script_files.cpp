#include "scenes/lua/script_files.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "scenes/readers/text_encoding.hpp"

namespace rastrum::lua {
namespace {

namespace fs = std::filesystem;

/// Absolute, with no links or dots. Empty where that cannot be known.
fs::path resolved(const fs::path& path) {
    std::error_code error;
    // Dots after a missing folder are dropped unseen, and may uncover a link for the second pass.
    const fs::path once =
        fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
    return once.empty() ? once : fs::weakly_canonical(once, error);
}

bool is_under(const fs::path& path, const fs::path& folder) {
    return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

ScriptFiles::ScriptFiles(const fs::path& script)
    : parent_(resolved(script.parent_path()).parent_path()), working_directory_(resolved(".")) {
    folders_ = {script.parent_path(), parent_, {}};
}

bool ScriptFiles::may_open(const fs::path& path) const {
    const fs::path real = resolved(path);
    return is_under(real, parent_) || is_under(real, working_directory_);
}

FileFinder ScriptFiles::finder() const {
    return FileFinder([this](const fs::path& path) { return may_open(path); });
}

fs::path ScriptFiles::find(const std::string& name) const {
    return finder().find_exact(name, folders_);
}

fs::path ScriptFiles::find_asset(const std::string& name) const {
    return finder().find(name, folders_);
}

bool ScriptFiles::exists(const std::string& name) const {
    try {
        find(name);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

std::string ScriptFiles::checked_output(const std::string& name) const {
    const fs::path path(name);
    // The command line would expand a field such as {model}, after this check.
    if (name.find_first_of("{}") != std::string::npos)
        throw InputError("a script's output cannot have braces in its name");
    const bool plain = !name.contains('\0');
    if (plain && path.has_filename() && is_under(resolved(path), working_directory_)) return name;
    throw InputError(
        fmt::format("the output '{}' is not a file in the working directory", name.c_str()));
}

std::string read_text(const fs::path& path) {
    const Bytes file = as_utf8(Bytes::map_file(path));
    std::string text;
    text.reserve(file.size());
    char previous = 0;
    for (const char character : file.text()) {
        if (character != '\n' || previous != '\r') text += character == '\r' ? '\n' : character;
        previous = character;
    }
    return text;
}

std::string read_source(const fs::path& path) {
    const std::string text = read_text(path);
    return text.starts_with('#') ? "--" + text : text;
}

}  // namespace rastrum::lua
