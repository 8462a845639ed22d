#include <algorithm>
#include <array>
#include <csignal>

#include <CLI/CLI.hpp>

#include <rastrum/error.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/interrupts.hpp"

namespace rastrum::cli {
namespace {

struct Subcommand {
    const char* name;
    const char* summary;
    Action (*define)(CLI::App&);
};

constexpr std::array kSubcommands{
    Subcommand{"render", "Draw models or scenes to images; the word may be left out",
               define_render},
    Subcommand{"diff", "Compare two images, or one scene on several backends", define_diff},
    Subcommand{"bench", "Time backends side by side", define_bench},
    Subcommand{"info", "Show a scene's tree and counts, or the backends", define_info},
};

bool implies_render(const std::string& first) {
    if (first == "-h" || first == "--help" || first == "--version") return false;
    return std::ranges::none_of(kSubcommands, [&](const auto& one) { return first == one.name; });
}

Status run(std::vector<std::string> arguments) {
    if (arguments.empty()) throw InputError("no input; try 'rastrum MODEL' or 'rastrum --help'");
    if (implies_render(arguments.front())) arguments.insert(arguments.begin(), "render");

    CLI::App app("Rastrum draws 3D scenes with no OpenGL, display or driver.", "rastrum");
    app.set_version_flag("--version", "rastrum " RASTRUM_VERSION);
    app.require_subcommand(1);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    std::map<const CLI::App*, Action> actions;
    for (const Subcommand& subcommand : kSubcommands) {
        CLI::App* const parser = app.add_subcommand(subcommand.name, subcommand.summary);
        actions[parser] = subcommand.define(*parser);
    }
    try {
        std::ranges::reverse(arguments);  // CLI11 takes them from the back.
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Status::done;
    } catch (const CLI::ParseError& error) {
        throw InputError(error.what());
    }
    return actions.at(app.get_subcommands().front())();
}

}  // namespace
}  // namespace rastrum::cli

int main(int argc, char** argv) {
    // A closed pipe or a file size limit is then an error to report, not a silent death.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    rastrum::cli::handle_interrupts();
    return static_cast<int>(rastrum::cli::reporting_errors(
        [&] { return rastrum::cli::run({argv + std::min(argc, 1), argv + argc}); }));
}
