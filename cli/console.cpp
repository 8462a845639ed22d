#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "cli/interrupts.hpp"

namespace rastrum::cli {
namespace {

/// Standard error, where messages from any thread scroll past a line of status.
class ErrorStream {
public:
    void write(const std::string& text) {
        const std::scoped_lock lock(mutex_);
        std::fputs(((status_.empty() ? "" : kEraseLine) + text + status_).c_str(), stderr);
    }
    void set_status(const std::string& status) {
        const std::scoped_lock lock(mutex_);
        if (status != status_) std::fputs((kEraseLine + status).c_str(), stderr);
        status_ = status;
    }

private:
    static constexpr const char* kEraseLine = "\r\x1b[K";
    std::mutex mutex_;
    std::string status_;
};

ErrorStream& error_stream() {
    static ErrorStream stream;
    return stream;
}

void print_line(std::string_view label, std::string_view message) {
    error_stream().write(fmt::format("rastrum: {}: {}\n", label, printable(message)));
}

}  // namespace

std::string printable(std::string_view text) {
    std::string shown;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        shown += code < ' ' || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string{letter};
    }
    return shown;
}

void print(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
        std::fflush(stdout) != 0) {
        throw OutputError("standard output: cannot write: " +
                          std::generic_category().message(errno));
    }
}

void print_warning(const std::string& message) { print_line("warning", message); }

void print_for_script(const std::string& text) {
    std::string shown;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t stop = std::min(text.find_first_of("\t\n", start), text.size());
        shown += printable(text.substr(start, stop - start)) + text.substr(stop, 1);
        start = stop + 1;
    }
    error_stream().write(shown);
}

void show_status(const std::string& line) { error_stream().set_status(line); }

Status reporting_errors(const Action& action) {
    try {
        return action();
    } catch (const InputError& error) {
        print_line("error", error.what());
        return Status::bad_input;
    } catch (const std::bad_alloc&) {
        print_line("error", "out of memory");
        return Status::bad_input;
    } catch (const std::exception& error) {
        if (!is_interrupted()) print_line("error", error.what());
        return Status::failed;
    }
}

}  // namespace rastrum::cli
