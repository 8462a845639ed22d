#include <algorithm>
#include <chrono>
#include <exception>

#include <CLI/CLI.hpp>

#include <rastrum/rastrum.hpp>

#include "bench/report/page.hpp"
#include "bench/run/contender.hpp"
#include "bench/run/tables.hpp"
#include "bench/suite/suite.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/shot.hpp"

namespace rastrum::cli {
namespace {

struct Arguments {
    std::vector<std::string> scenes;
    std::string json, report, pictures;
    double scale = 1;
    Settings settings;
    bench::RaceSettings race;
};

std::vector<std::string> fast_backends() {
    std::vector<std::string> names{"cpu"};
    for (const BackendStatus& status : backend_statuses()) {
        if (status.backend == BackendKind::cuda && status.available) names.emplace_back("cuda");
    }
    return names;
}

std::vector<std::string> default_contenders(const RenderOptions& options) {
    std::vector<std::string> names = fast_backends();
    const bool peer_can_match = options.samples <= 4 && (options.shading == Shading::phong ||
                                                         options.shading == Shading::unlit);
    if (peer_can_match && bench::peers_are_built()) names.emplace_back("llvmpipe");
    return names;
}

/// The suite is drawn with its own shading and one sample, unless the command says otherwise.
Shot make_shot(const std::string& name, const Arguments& arguments, const CLI::App& command) {
    const bench::SuiteEntry* entry = bench::find_in_suite(name);
    if (entry == nullptr) return load_shot(name, arguments.settings);
    Shot shot{entry->build(arguments.scale), {}, arguments.settings.render};
    if (!shot.options.size) shot.options.size = shot.scene.presentation.size;
    if (command.count("--shading") == 0) shot.options.shading = entry->shading;
    if (command.count("--samples") == 0) shot.options.samples = 1;
    shot.camera = choose_camera(shot.scene, *shot.options.size, arguments.settings.camera);
    if (arguments.settings.edges) add_edges(shot.scene, shot.camera, *shot.options.size);
    return shot;
}

/// A file's stem, unless another scene has it too.
std::string label_of(const std::string& name, std::span<const std::string> all) {
    const auto stem = [](const std::string& path) { return std::filesystem::path(path).stem(); };
    return std::ranges::count(all, stem(name), stem) > 1 ? name : stem(name).string();
}

void save_picture(const bench::Result& result, const std::filesystem::path& folder) {
    std::string name = result.scene + "-" + result.backend + ".png";
    std::ranges::replace(name, '/', '-');
    save(result.picture, folder / name);
}

std::vector<bench::Sweep> sweep(const Arguments& arguments) {
    bench::RaceSettings race = arguments.race;
    // There are 28 points, and the reference would use up its budget on most.
    race.budget_seconds /= 8;
    race.views = 1;
    if (race.contenders.empty()) {
        race.contenders = fast_backends();
        race.contenders.insert(race.contenders.begin(), "reference");
    }
    return bench::run_sweeps(race, arguments.scale);
}

void race_scenes(const Arguments& arguments, const CLI::App& command,
                 std::vector<bench::Result>& results) {
    for (const std::string& name : arguments.scenes) {
        const auto start = std::chrono::steady_clock::now();
        const Shot shot = make_shot(name, arguments, command);
        const std::chrono::duration<double, std::milli> load_time =
            std::chrono::steady_clock::now() - start;
        bench::RaceSettings race = arguments.race;
        if (race.contenders.empty()) race.contenders = default_contenders(shot.options);
        std::vector<bench::Result> rows = bench::race(shot.scene, shot.camera, shot.options, race);
        for (bench::Result& row : rows) {
            row.scene = printable(label_of(name, arguments.scenes));
            row.load_ms = load_time.count();
            if (!arguments.pictures.empty()) save_picture(row, arguments.pictures);
            row.picture = {};
        }
        print((results.empty() ? bench::table_heading() : "") + bench::table_rows(rows));
        results.append_range(rows);
    }
}

/// The JSON keeps the results of the scenes before one that fails.
std::vector<bench::Result> race_and_save(const Arguments& arguments, const CLI::App& command) {
    std::vector<bench::Result> results;
    std::exception_ptr failure;
    try {
        race_scenes(arguments, command, results);
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    if (!arguments.json.empty() && !results.empty())
        save_bytes(bench::results_as_json(results), arguments.json);
    if (failure) std::rethrow_exception(failure);
    return results;
}

Status run_bench(Arguments arguments, const CLI::App& command) {
    for (const std::string& name : arguments.race.contenders) bench::check_contender_name(name);
    for (const std::string& output : {arguments.json, arguments.report}) {
        for (const std::string& scene : arguments.scenes) check_spares(output, scene);
        if (!output.empty()) check_folder_of(output);
    }
    if (!arguments.json.empty() && arguments.json == arguments.report)
        throw InputError("--json and --report name the same file");
    if (arguments.scenes.empty()) {
        for (const bench::SuiteEntry& entry : bench::suite()) {
            if (entry.by_default) arguments.scenes.emplace_back(entry.name);
        }
    }
    arguments.race.renderer = arguments.settings.renderer;

    const bench::MachineLimits limits =
        arguments.report.empty() ? bench::MachineLimits{}
                                 : bench::measure_machine(arguments.race.renderer.device);
    const std::vector<bench::Result> results = race_and_save(arguments, command);
    if (!arguments.report.empty())
        save_bytes(bench::report_page(limits, sweep(arguments), results), arguments.report);

    return Status::done;
}

}  // namespace

Action define_bench(CLI::App& command) {
    const auto arguments = std::make_shared<Arguments>();
    std::string names;
    for (const bench::SuiteEntry& entry : bench::suite()) names += " " + std::string(entry.name);
    command.add_option("SCENE", arguments->scenes, "Files, or scenes of the suite:" + names)
        ->take_all()
        ->type_name("");
    command.add_option("--frames", arguments->race.frames, "Timed frames for each backend [30]")
        ->check(CLI::Range(1, 1000000));
    command
        .add_option("--budget", arguments->race.budget_seconds,
                    "Seconds that each backend may take [3]")
        ->check(CLI::PositiveNumber);
    command
        .add_option("--scale", arguments->scale, "Multiplies the size of the suite's scenes [1]")
        ->check(CLI::Range(1e-4, 100.0));
    command.add_option("--json", arguments->json, "Also write the results here")->type_name("FILE");
    command
        .add_option("--report", arguments->report,
                    "Also run sweeps, and write a page of plots here")
        ->type_name("FILE.html");
    command.add_option("--views", arguments->race.views, "Views round the scene in each frame [1]")
        ->check(CLI::Range(1, 65536));
    command.add_option("--pictures", arguments->pictures, "Save each backend's first frame here")
        ->type_name("FOLDER")
        ->check(CLI::ExistingDirectory);
    add_shared_options(command, arguments->settings);
    add_backends_option(command, arguments->race.contenders);
    return [arguments, &command] { return run_bench(*arguments, command); };
}

}  // namespace rastrum::cli
