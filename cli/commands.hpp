#pragma once

#include <cstdint>
#include <functional>

namespace CLI {
class App;
}

namespace rastrum::cli {

enum class Status : std::uint8_t {
    done = 0,
    different = 1,
    bad_input = 2,  ///< Wrong usage, unreadable input or a limit passed.
    failed = 3,     ///< The backend or the output.
};

/// Does a subcommand's work, once the options that it declared are parsed.
using Action = std::function<Status()>;

/// Each declares its options on its own parser.
Action define_render(CLI::App& command);
Action define_diff(CLI::App& command);
Action define_bench(CLI::App& command);
Action define_info(CLI::App& command);

}  // namespace rastrum::cli
