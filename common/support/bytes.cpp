#include "common/support/bytes.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <rastrum/error.hpp>
#include <rastrum/limits.hpp>

namespace rastrum {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& path, const std::string& cause) {
    throw InputError(fmt::format("{}: cannot read: {}", path.string(), cause));
}

std::size_t regular_file_size(const std::filesystem::path& path) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (error) refuse(path, error.message());
    if (is_directory(status)) refuse(path, "it is a folder");
    if (!is_regular_file(status)) refuse(path, "it is not a regular file");
    const std::size_t size = std::filesystem::file_size(path, error);
    if (error) refuse(path, error.message());
    if (size > kMaxFileBytes)
        refuse(path,
               fmt::format("its {} bytes are more than the limit of {}", size, kMaxFileBytes));
    return size;
}

}  // namespace

Bytes Bytes::map_file(const std::filesystem::path& path) {
    Bytes bytes;
    const std::size_t size = regular_file_size(path);
    if (size == 0) return bytes;
    const int file = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) refuse(path, std::generic_category().message(errno));
    void* const pages = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    const int failure = errno;
    ::close(file);
    if (pages == MAP_FAILED) refuse(path, std::generic_category().message(failure));
    bytes.data_.reset(static_cast<std::uint8_t*>(pages),
                      [size](std::uint8_t* start) { ::munmap(start, size); });
    bytes.size_ = size;
    bytes.mapped_ = true;
    return bytes;
}

Bytes Bytes::slice(std::size_t offset, std::size_t length) const {
    Bytes part = *this;
    part.data_ = {data_, data() + offset};
    part.size_ = length;
    return part;
}

void Bytes::evict(std::string_view part) const {
    if (!mapped_) return;
    const auto page_size = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(part.data()) % page_size;
    ::madvise(const_cast<char*>(part.data() - lead), lead + part.size(), MADV_DONTNEED);
}

}  // namespace rastrum
