#include "cli/interrupts.hpp"

#include <atomic>
#include <csignal>
#include <stdexcept>

namespace rastrum::cli {
namespace {

// A signal handler reaches nothing but globals.
std::atomic<int> pending_signal{0}, open_outputs{0};

void end_by(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void on_interrupt(int signal) {
    if (pending_signal.exchange(signal) != 0 || open_outputs == 0) end_by(signal);
}

void close_output() {
    if (--open_outputs == 0 && is_interrupted()) end_by(pending_signal);
}

}  // namespace

void handle_interrupts() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // One that nohup or a shell ignores stays ignored.
        if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

bool is_interrupted() { return pending_signal != 0; }

void stop_if_interrupted() {
    if (is_interrupted()) throw std::runtime_error("interrupted");
}

OpenOutput::OpenOutput() {
    ++open_outputs;
    if (!is_interrupted()) return;
    close_output();
    stop_if_interrupted();
}

OpenOutput::~OpenOutput() { close_output(); }

}  // namespace rastrum::cli
