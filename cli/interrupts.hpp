#pragma once

/// SIGINT, SIGTERM and SIGHUP end the program by their own signal, as a shell expects: at once, or
/// as soon as no output is open. A second one does not wait.
namespace rastrum::cli {

void handle_interrupts();

bool is_interrupted();
/// Throws, so that unfinished outputs are thrown away.
void stop_if_interrupted();

/// Puts off the end while it lives. It must outlive the output that it stands for.
class OpenOutput {
public:
    OpenOutput();
    OpenOutput(const OpenOutput&) = delete;
    OpenOutput& operator=(const OpenOutput&) = delete;
    ~OpenOutput();
};

}  // namespace rastrum::cli
