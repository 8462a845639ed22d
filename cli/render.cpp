#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <rastrum/rastrum.hpp>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/shot.hpp"

namespace rastrum::cli {
namespace {

/// Names, or patterns for them. An empty one was not asked for.
struct Outputs {
    std::string image, depth, ids;
};

struct Arguments {
    std::vector<std::string> inputs;
    Outputs patterns;
    std::string backend = "auto";
    Settings settings;
};

Outputs claim_outputs(const Outputs& patterns, const std::string& input, OutputClaims& claims) {
    Outputs outputs{expand_pattern(patterns.image, input), expand_pattern(patterns.depth, input),
                    expand_pattern(patterns.ids, input)};
    if (!outputs.image.empty()) {
        check_image_output(outputs.image);
        claims.claim(outputs.image, input);
    }
    for (const std::string& array : {outputs.depth, outputs.ids}) {
        if (array.empty()) continue;
        if (!CLI::detail::to_lower(array).ends_with(".npy")) {
            throw InputError(fmt::format("{}: unknown format; the name must end in .npy", array));
        }
        claims.claim(array, input);
    }
    return outputs;
}

void render_one(const std::string& input, Outputs outputs, const Settings& settings,
                Renderer& renderer, OutputClaims& claims) {
    Shot shot = load_shot(input, settings);
    if (outputs.image.empty()) {
        const Outputs own{shot.scene.presentation.output.value_or("{model}.png")};
        outputs.image = claim_outputs(own, input, claims).image;
    }
    for (const std::string& output : {outputs.image, outputs.depth, outputs.ids})
        check_folder_of(output);
    check_spares_textures(outputs.image, shot.scene);
    check_spares(outputs.image, settings.environment_file);
    if (outputs.image != kStandardOutput) shot.options.color = color_output_for(outputs.image);
    if (!outputs.depth.empty() || !outputs.ids.empty()) {
        shot.options.surfaces = SurfaceOutput::pixel_centers;
    }
    const Frame frame = renderer.render(shot.scene, shot.camera, shot.options);
    write_image(frame, outputs.image);
    if (!outputs.depth.empty()) save_depth(frame, outputs.depth);
    if (!outputs.ids.empty()) save_ids(frame, outputs.ids);
}

/// Wrong usage stops everything before any work. After that, a bad input stops only itself.
Status render_all(Arguments& arguments) {
    OutputClaims claims;
    std::vector<Outputs> outputs;
    outputs.reserve(arguments.inputs.size());
    for (const std::string& input : arguments.inputs) {
        outputs.push_back(claim_outputs(arguments.patterns, input, claims));
    }
    arguments.settings.renderer.backend = parse_backend(arguments.backend);
    Renderer renderer(arguments.settings.renderer);

    Status worst = Status::done;
    for (std::size_t job = 0; job < outputs.size(); ++job) {
        worst = std::max(worst, reporting_errors([&] {
                             render_one(arguments.inputs[job], outputs[job], arguments.settings,
                                        renderer, claims);
                             return Status::done;
                         }));
    }
    return worst;
}

}  // namespace

Action define_render(CLI::App& command) {
    const auto arguments = std::make_shared<Arguments>();
    command.add_option("INPUT", arguments->inputs, "Models or scene scripts")
        ->required()
        ->take_all()
        ->type_name("");
    command
        .add_option("-o,--output", arguments->patterns.image,
                    "A .png, .jpg, .webp or .exr, or - for a PNG on standard output "
                    "[the script's, else {model}.png]")
        ->type_name("FILE");
    command
        .add_option("--depth", arguments->patterns.depth, "A .npy of distances along the view axis")
        ->type_name("FILE");
    command.add_option("--ids", arguments->patterns.ids, "A .npy of instance numbers")
        ->type_name("FILE");
    add_shared_options(command, arguments->settings);
    command
        .add_option("--backend", arguments->backend,
                    "auto, reference, cpu, cuda or cuda-emulated [auto]")
        ->type_name("NAME")
        ->group("Machine");
    return [arguments] { return render_all(*arguments); };
}

}  // namespace rastrum::cli
