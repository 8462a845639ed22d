#include "common/support/whole_file.hpp"

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <rastrum/error.hpp>
#include <rastrum/save.hpp>

namespace rastrum {
namespace {

namespace fs = std::filesystem;

constexpr int kWriting = O_WRONLY | O_CLOEXEC;

/// An unnamed file is reached, and at last named, through here.
fs::path descriptor_folder() { return fmt::format("/proc/{}/fd", ::getpid()); }

}  // namespace

void throw_write_error(const fs::path& path) {
    const std::string cause = std::generic_category().message(errno);
    throw OutputError(fmt::format("{}: cannot write: {}", path.string(), cause));
}

WholeFile::WholeFile(const fs::path& path) : path_(path) {
    struct stat old{};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        descriptor_ = ::open(path.c_str(), kWriting);
    } else if (exists ? ::access(path.c_str(), W_OK) == 0 : errno == ENOENT) {
        open_draft();
        if (exists && descriptor_ >= 0) ::fchmod(descriptor_, old.st_mode & 07777);
    }
    if (descriptor_ < 0) throw_write_error(path_);
}

WholeFile::~WholeFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!draft_.empty()) ::unlink(draft_.c_str());
}

void WholeFile::open_draft() {
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path_, error), error);
    errno = error.value();
    if (error) return;
#ifdef O_TMPFILE
    if (fs::equivalent(descriptor_folder(), "/proc/self/fd", error)) {
        descriptor_ = ::open(target_.parent_path().c_str(), kWriting | O_TMPFILE, 0666);
        if (descriptor_ >= 0) return;
    }
#endif
    choose_draft_name();
    descriptor_ = ::open(draft_.c_str(), kWriting | O_CREAT | O_EXCL, 0666);
}

void WholeFile::choose_draft_name() {
    std::random_device random;
    draft_ = target_.parent_path() / fmt::format(".rastrum-{:08x}{:08x}", random(), random());
}

void WholeFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) throw_write_error(path_);
        if (written > 0) bytes.remove_prefix(written);
    }
}

fs::path WholeFile::draft_path() const {
    if (target_.empty()) return path_;
    return draft_.empty() ? descriptor_folder() / std::to_string(descriptor_) : draft_;
}

void WholeFile::commit() {
    if (!target_.empty() && draft_.empty()) {
        const auto link_as = [unnamed = draft_path()](const fs::path& name) {
            return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW);
        };
        if (link_as(target_) == 0) return;
        choose_draft_name();  // Only a rename replaces a file in one step.
        if (link_as(draft_) != 0) throw_write_error(path_);
    }
    if (::close(std::exchange(descriptor_, -1)) != 0) throw_write_error(path_);
    if (!draft_.empty() && ::rename(draft_.c_str(), target_.c_str()) != 0) throw_write_error(path_);
    draft_.clear();
}

void save_bytes(std::string_view contents, const fs::path& path) {
    WholeFile file(path);
    file.write(contents);
    file.commit();
}

}  // namespace rastrum
