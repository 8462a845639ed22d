#pragma once

#include <string>
#include <string_view>

#include "cli/commands.hpp"

namespace rastrum::cli {

/// Spells out control characters, so that a name from a file can neither break a line nor steer
/// the terminal.
std::string printable(std::string_view text);

/// Writes to standard output. Throws OutputError.
void print(std::string_view bytes);

void print_warning(const std::string& message);

/// Writes to standard error, since standard output may hold an image. Keeps tabs and line ends.
void print_for_script(const std::string& text);

/// Keeps a line under the messages on a terminal, until an empty one replaces it.
void show_status(const std::string& line);

/// Runs `action`. Its exception becomes one line on standard error, and the status for it.
Status reporting_errors(const Action& action);

}  // namespace rastrum::cli
