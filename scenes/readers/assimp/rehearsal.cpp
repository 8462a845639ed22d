#include "scenes/readers/assimp/rehearsal.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <rastrum/error.hpp>

namespace rastrum::assimp {
namespace {

/// The parent may ignore or reap its children, so the result's last byte tells of success.
constexpr char kFinished = '.';

void confine(std::size_t memory) {
    for (const int fault : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE}) std::signal(fault, SIG_DFL);
    ::close(STDERR_FILENO);
    const rlimit no_core{};
    ::setrlimit(RLIMIT_CORE, &no_core);
    if (rlim_t pages = 0; std::ifstream("/proc/self/statm") >> pages) {
        const rlim_t most = pages * ::sysconf(_SC_PAGESIZE) + memory;
        const rlimit limit{most, most};
        ::setrlimit(RLIMIT_AS, &limit);
    }
}

[[noreturn]] void run_copy(std::size_t memory, const std::function<std::string()>& work,
                           int pipe_end) noexcept {
    confine(memory);
    const std::string result = work() + kFinished;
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

std::optional<std::string> rehearse(std::size_t memory, const std::function<std::string()>& work) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
    const pid_t copy = ::fork();
    if (copy == 0) run_copy(memory, work, ends[1]);
    const int failure = errno;
    ::close(ends[1]);
    std::string result = read_to_end(ends[0]);
    ::close(ends[0]);
    if (copy < 0) fail_to_start(failure);
    ::waitpid(copy, nullptr, 0);
    if (!result.ends_with(kFinished)) return std::nullopt;
    result.pop_back();
    return result;
}

}  // namespace rastrum::assimp
