#include "common/support/isolation.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <rastrum/error.hpp>

namespace rastrum {
namespace {

/// The parent may ignore or reap its children, so the result's last byte tells how it ended.
constexpr char kFinished = '.', kRefused = '!', kOutOfMemory = '#';

void lower_limit(int resource, rlim_t most) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_max = limit.rlim_cur = std::min(limit.rlim_cur, most);
    ::setrlimit(resource, &limit);
}

void confine(Allowance allowance) {
    for (const int fault : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE}) std::signal(fault, SIG_DFL);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, allowance.seconds);
    if (rlim_t pages = 0; std::ifstream("/proc/self/statm") >> pages)
        lower_limit(RLIMIT_AS, pages * ::sysconf(_SC_PAGESIZE) + allowance.bytes);
}

std::string outcome_of(const std::function<std::string()>& work) {
    try {
        return work() + kFinished;
    } catch (const InputError& error) {
        return error.what() + std::string{kRefused};
    } catch (const std::bad_alloc&) {
        return {kOutOfMemory};
    }
}

[[noreturn]] void run_copy(Allowance allowance, const std::function<std::string()>& work,
                           int pipe_end) noexcept {
    confine(allowance);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (stream != pipe_end) ::close(stream);
    }
    const std::string result = outcome_of(work);
    ::_exit(::write(pipe_end, result.data(), result.size()) < 0 ? 1 : 0);
}

std::string read_to_end(int pipe_end) {
    std::string text;
    std::array<char, 4096> part{};
    for (ssize_t size = 0; (size = ::read(pipe_end, part.data(), part.size())) != 0;) {
        if (size > 0) text.append(part.data(), size);
        if (size < 0 && errno != EINTR) break;
    }
    return text;
}

[[noreturn]] void fail_to_start(int code) {
    throw InputError("cannot start a process to read it: " + std::generic_category().message(code));
}

}  // namespace

std::optional<std::string> run_isolated(Allowance allowance,
                                        const std::function<std::string()>& work) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
    const pid_t copy = ::fork();
    if (copy == 0) run_copy(allowance, work, ends[1]);
    const int failure = errno;
    ::close(ends[1]);
    std::string result = read_to_end(ends[0]);
    ::close(ends[0]);
    if (copy < 0) fail_to_start(failure);
    ::waitpid(copy, nullptr, 0);
    if (result.empty()) return std::nullopt;
    const char ending = result.back();
    result.pop_back();
    if (ending == kOutOfMemory) throw std::bad_alloc();
    if (ending == kRefused) throw InputError(result);
    return ending == kFinished ? std::optional(result) : std::nullopt;
}

Memory shared_memory(std::size_t bytes) {
    void* const pages =
        ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return {static_cast<std::byte*>(pages), [bytes](std::byte* start) { ::munmap(start, bytes); }};
}

}  // namespace rastrum
