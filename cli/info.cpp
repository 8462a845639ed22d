#include <CLI/CLI.hpp>

#include "cli/console.hpp"
#include "cli/reports.hpp"
#include "cli/shot.hpp"

namespace rastrum::cli {
namespace {

struct Arguments {
    std::string input;
    bool json = false;
    SceneSettings settings;
};

Status info(Arguments& arguments) {
    if (arguments.input.empty()) {
        print(arguments.json ? machine_as_json() : machine_as_text());
        return Status::done;
    }
    std::vector<std::string> warnings;
    arguments.settings.load.on_warning = [&](const std::string& message) {
        print_warning(message);
        warnings.push_back(message);
    };
    const Scene scene = load_posed(arguments.input, arguments.settings);
    print(arguments.json ? scene_as_json(scene, warnings) : scene_as_text(scene));
    return Status::done;
}

}  // namespace

Action define_info(CLI::App& command) {
    const auto arguments = std::make_shared<Arguments>();
    command
        .add_option("SCENE", arguments->input, "Without one, the backends and devices are shown")
        ->type_name("");
    command.add_flag("--json", arguments->json, "Write JSON, with the whole tree");
    add_scene_options(command, arguments->settings);
    return [arguments] { return info(*arguments); };
}

}  // namespace rastrum::cli
