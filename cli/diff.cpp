#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <rastrum/rastrum.hpp>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/shot.hpp"

namespace rastrum::cli {
namespace {

struct Arguments {
    std::vector<std::string> inputs, backends;
    std::string heat_map;
    Settings settings;
};

std::string position_of(std::size_t pixel, Size size) {
    return fmt::format("column {}, row {}", pixel % size.width, pixel / size.width);
}

std::string describe_color(Rgba8 color) {
    return fmt::format("#{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a);
}

std::string describe(const ImageDifference& difference, Size size) {
    const double percent = 100.0 * difference.differing_pixels / size.pixel_count();
    return fmt::format(
        "  differing pixels: {} of {} ({:.3g}%)\n"
        "  largest difference: {} of 255\n"
        "  Delta E: largest {:.3g}, mean {:.3g}\n",
        difference.differing_pixels, size.pixel_count(), percent, difference.largest,
        difference.largest_delta_e, difference.mean_delta_e);
}

std::string describe_sample(const Frame& frame, std::size_t sample) {
    const Surfaces& surfaces = frame.surfaces;
    const std::string color = describe_color(frame.color.pixels[sample / surfaces.samples]);
    if (surfaces.instance[sample] == 0) return color + ", no surface";
    return fmt::format("{}, instance {}, primitive {}, depth {}", color, surfaces.instance[sample],
                       surfaces.primitive[sample], surfaces.depth[sample]);
}

/// The first sample whose surface differs, or the first of a pixel whose colour does.
std::size_t first_difference(const FrameDifference& difference, std::size_t samples) {
    constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();
    const std::size_t sample = difference.first_sample.value_or(kNone);
    const std::size_t pixel = difference.color.first_pixel.value_or(kNone);
    return pixel < sample / samples ? pixel * samples : sample;
}

Status diff_images(const Arguments& arguments) {
    const std::string &first_name = arguments.inputs[0], &second_name = arguments.inputs[1];
    const Image a = load_image(first_name), b = load_image(second_name);
    const std::string pair = printable(fmt::format("{} and {}", first_name, second_name));
    if (a.size != b.size) {
        print(fmt::format("{} differ in size: {}x{} and {}x{}\n", pair, a.size.width, a.size.height,
                          b.size.width, b.size.height));
        return Status::different;
    }
    const ImageDifference difference = compare(a, b);
    if (!arguments.heat_map.empty()) save(heat_map(a, b), arguments.heat_map);
    const std::optional<std::size_t> pixel = difference.first_pixel;
    print(fmt::format("{} {}\n{}", pair, pixel ? "differ" : "are identical",
                      describe(difference, a.size)));
    if (!pixel) return Status::done;
    print(fmt::format("  first at {}: {} and {}\n", position_of(*pixel, a.size),
                      describe_color(a.pixels[*pixel]), describe_color(b.pixels[*pixel])));
    return Status::different;
}

struct Result {
    std::string backend;
    Frame frame;
};

Status report(const Result& a, const Result& b) {
    const FrameDifference difference = compare(a.frame, b.frame);
    const Size size = a.frame.color.size;
    if (difference.equal()) {
        print(fmt::format("{} and {} are identical in colour, depth and ids\n", a.backend,
                          b.backend));
        return Status::done;
    }
    const std::size_t samples = a.frame.surfaces.samples;
    const std::size_t sample = first_difference(difference, samples);
    print(fmt::format("{} and {} differ\n{}  differing samples: {} in depth, {} in ids\n",
                      a.backend, b.backend, describe(difference.color, size), difference.depths,
                      difference.ids));
    print(fmt::format("  first at {}, sample {}\n", position_of(sample / samples, size),
                      sample % samples));
    for (const Result* result : {&a, &b}) {
        print(fmt::format("    {}: {}\n", result->backend, describe_sample(result->frame, sample)));
    }
    return Status::different;
}

/// Compares each backend with the first. The heat map is of the first pair that differs.
Status diff_backends(const Arguments& arguments) {
    std::vector<Renderer> renderers;
    for (const std::string& backend : arguments.backends) {
        RendererOptions options = arguments.settings.renderer;
        options.backend = parse_backend(backend);
        renderers.emplace_back(options);
    }
    Shot shot = load_shot(arguments.inputs[0], arguments.settings);
    check_spares_textures(arguments.heat_map, shot.scene);
    shot.options.surfaces = SurfaceOutput::every_sample;
    const auto render = [&](std::size_t index) {
        Renderer renderer = std::move(renderers[index]);  // Its memory goes before the next starts.
        return Result{arguments.backends[index],
                      renderer.render(shot.scene, shot.camera, shot.options)};
    };
    const Result first = render(0);
    std::optional<Image> differing;
    for (std::size_t index = 1; index < renderers.size(); ++index) {
        const Result other = render(index);
        if (report(first, other) != Status::done && !differing) differing = other.frame.color;
    }
    if (!arguments.heat_map.empty()) {
        save(heat_map(first.frame.color, differing.value_or(first.frame.color)),
             arguments.heat_map);
    }
    return differing ? Status::different : Status::done;
}

Status diff(const Arguments& arguments) {
    if (!arguments.heat_map.empty()) {
        if (color_output_for(arguments.heat_map) == ColorOutput::linear)
            throw InputError(arguments.heat_map + ": a heat map has 8 bits; use .png");
        check_folder_of(arguments.heat_map);
    }
    for (const std::string& input : arguments.inputs) check_spares(arguments.heat_map, input);
    if (arguments.inputs.size() == 2 && arguments.backends.empty()) return diff_images(arguments);
    if (arguments.inputs.size() == 1 && arguments.backends.size() >= 2) {
        return diff_backends(arguments);
    }
    throw InputError("diff takes two images, or one scene and --backends with two or more names");
}

}  // namespace

Action define_diff(CLI::App& command) {
    const auto arguments = std::make_shared<Arguments>();
    command.add_option("INPUT", arguments->inputs, "Two images, or one scene")
        ->required()
        ->take_all()
        ->type_name("");
    command.add_option("-o,--output", arguments->heat_map, "A .png that shows where they differ")
        ->type_name("FILE");
    add_shared_options(command, arguments->settings);
    add_backends_option(command, arguments->backends);
    return [arguments] { return diff(*arguments); };
}

}  // namespace rastrum::cli
