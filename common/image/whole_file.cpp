#include <cerrno>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <rastrum/error.hpp>
#include <rastrum/save.hpp>

namespace rastrum {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_system_error(int code) {
    throw std::system_error(code, std::generic_category());
}

void write_file(const fs::path& path, int flags, std::string_view contents) {
    const int file = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
    if (file < 0) throw_system_error(errno);
    int failure = 0;
    while (!contents.empty() && failure == 0) {
        const ssize_t written = ::write(file, contents.data(), contents.size());
        if (written >= 0) {
            contents.remove_prefix(written);
        } else if (errno != EINTR) {
            failure = errno;
        }
    }
    if (::close(file) != 0 && failure == 0) failure = errno;
    if (failure != 0) throw_system_error(failure);
}

/// Renaming within a folder is atomic, so a reader sees the old file or all of the new one.
void replace_file(const fs::path& target, const fs::file_status& old, std::string_view contents) {
    if (exists(old) && ::access(target.c_str(), W_OK) != 0) throw_system_error(errno);
    std::random_device random;
    const fs::path draft =
        target.parent_path() / fmt::format(".rastrum-{:08x}{:08x}", random(), random());
    try {
        write_file(draft, O_CREAT | O_EXCL, contents);
        std::error_code unsupported;
        if (exists(old)) fs::permissions(draft, old.permissions(), unsupported);
        fs::rename(draft, target);
    } catch (const std::system_error&) {
        ::unlink(draft.c_str());
        throw;
    }
}

}  // namespace

void save_bytes(std::string_view contents, const fs::path& path) {
    try {
        const fs::file_status old = fs::status(path);
        if (exists(old) && !is_regular_file(old)) {
            write_file(path, 0, contents);  // A pipe or a device must not be replaced.
        } else {
            replace_file(fs::weakly_canonical(path), old, contents);
        }
    } catch (const std::system_error& error) {
        throw OutputError(
            fmt::format("{}: cannot write: {}", path.string(), error.code().message()));
    }
}

}  // namespace rastrum
