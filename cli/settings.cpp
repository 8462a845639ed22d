#include "cli/settings.hpp"

#include <cmath>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <rastrum/color_spaces.hpp>
#include <rastrum/error.hpp>
#include <rastrum/load.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace rastrum::cli {
namespace {

double parse_number(Text text) {
    return number_where(text, "a number", [](double) { return true; });
}

Angle parse_angle(Text text) { return degrees(parse_number(text)); }

Angle parse_elevation(Text text) {
    return degrees(number_where(text, "-90 to 90 degrees",
                                [](double value) { return std::abs(value) <= 90; }));
}

Angle parse_fov(Text text) {
    return degrees(number_where(text, "an angle between 0 and 180 degrees",
                                [](double value) { return value > 0 && value < 180; }));
}

std::optional<double> parse_ortho(Text text) {
    if (text == "auto") return std::nullopt;
    return number_where(text, "a height above 0, or auto", [](double value) { return value > 0; });
}

int parse_samples(Text text) {
    return number_where<int>(text, "1, 2, 4 or 8",
                             [](int n) { return n == 1 || n == 2 || n == 4 || n == 8; });
}

int parse_threads(Text text) {
    return number_where<int>(text, "1 to 1024 threads, or 0 for all cores",
                             [](int count) { return count >= 0 && count <= 1024; });
}

int parse_device(Text text) {
    return number_where<int>(text, "a card's number, from 0", [](int card) { return card >= 0; });
}

std::vector<double> parse_list(Text text, std::size_t count, std::string_view what) {
    std::vector<double> numbers;
    for (Text part : CLI::detail::split(text, ',')) {
        const auto number = to_number<double>(part);
        if (!number) expected(what, text);
        numbers.push_back(*number);
    }
    if (numbers.size() != count) expected(what, text);
    return numbers;
}

Vec3 parse_point(Text text) {
    const std::vector<double> numbers = parse_list(text, 3, "three numbers X,Y,Z");
    return {numbers[0], numbers[1], numbers[2]};
}

Intrinsics parse_intrinsics(Text text) {
    const std::vector<double> numbers = parse_list(text, 4, "four numbers FX,FY,CX,CY");
    if (std::min(numbers[0], numbers[1]) <= 0) expected("focal lengths above 0", text);
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Size parse_size(Text text) {
    const std::size_t cross = std::min(text.find_first_of("xX"), text.size());
    const int width = to_number<int>(text.substr(0, cross)).value_or(0);
    const int height = to_number<int>(text.substr(std::min(cross + 1, text.size()))).value_or(0);
    if (!Size{width, height}.is_supported()) {
        expected(fmt::format("WIDTHxHEIGHT, each 1 to {}", kMaxImageSide), text);
    }
    return {width, height};
}

Rgba8 parse_background(Text text) {
    if (text == "transparent") return kTransparent;
    if (!text.starts_with('#')) expected("'#rrggbb' in quotes, or transparent", text);
    return parse_hex_color(text);
}

/// `names` are in the order of the enumerators.
template <class Enum, class Names = std::initializer_list<std::string_view>>
Enum parse_choice(Text text, const Names& names) {
    const auto* const found = std::ranges::find(names, text);
    if (found == names.end()) expected(fmt::format("one of {}", fmt::join(names, ", ")), text);
    return static_cast<Enum>(found - names.begin());
}

Shading parse_shading(Text text) { return parse_choice<Shading>(text, kShadingNames); }

ToneMap parse_tone_map(Text text) { return parse_choice<ToneMap>(text, kToneMapNames); }

bool parse_switch(Text text) { return parse_choice<bool>(text, {"off", "on"}); }

double parse_exposure(Text text) {
    return number_where(text, "-64 to 64 stops",
                        [](double value) { return std::abs(value) <= 64; });
}

GrDialect parse_dialect(Text text) { return parse_choice<GrDialect>(text, kGrDialectNames); }

void add_camera_options(CLI::App& command, CameraSettings& camera) {
    const Group group{command, "Camera"};
    group.add("--camera", "NAME", "A camera's name or index, or auto [the file's first, else auto]",
              into(camera.name));
    auto* const eye = group.add("--eye", "X,Y,Z", "Where it stands", into(camera.eye, parse_point));
    group.add("--target", "X,Y,Z", "What it looks at [the model's centre]",
              into(camera.target, parse_point));
    group.add("--up", "X,Y,Z", "[+Y; +Z for STL and 3MF]", into(camera.up, parse_point));
    group
        .add("--azimuth", "DEGREES", "Of the automatic camera, from the front [35]",
             into(camera.azimuth, parse_angle))
        ->excludes(eye);
    group
        .add("--elevation", "DEGREES", "Of the automatic camera [20]",
             into(camera.elevation, parse_elevation))
        ->excludes(eye);
    auto* const fov =
        group.add("--fov", "DEGREES", "Vertical field of view [the camera's, else 30]",
                  into(camera.fov_y, parse_fov));
    group
        .add("--ortho", "HEIGHT", "An orthographic view of this height, or auto",
             [&](Text text) {
                 camera.orthographic = true;
                 camera.ortho_height = parse_ortho(text);
             })
        ->excludes(fov);
    group
        .add("--intrinsics", "FX,FY,CX,CY", "OpenCV's pinhole; the first pixel's centre is 0,0",
             into(camera.intrinsics, parse_intrinsics))
        ->excludes("--fov", "--ortho");
    group.add("--near", "D", "Cut off what is nearer", into(camera.range.near, parse_number));
    group.add("--far", "D", "Cut off what is further", into(camera.range.far, parse_number));
}

void add_image_options(CLI::App& command, RenderOptions& render) {
    const Group group{command, "Image"};
    group.add("--size", "WxH", "[the script's, else 1024x768]", into(render.size, parse_size));
    group.add("--samples", "N", "1, 2, 4 or 8 a pixel [4]", into(render.samples, parse_samples));
    group.add("--shading", "NAME", "auto, unlit, phong, normals or wireframe [auto]",
              into(render.shading, parse_shading));
    group.add("--background", "COLOUR", "'#rrggbb' or transparent [grey]",
              into(render.background, parse_background));
}

void set_environment(Settings& settings, Text text) {
    if (text.empty()) expected("a file, or '#rrggbb' in quotes", text);
    if (text.starts_with('#')) {
        settings.render.look.environment = to_color(parse_hex_color(text));
    } else {
        settings.render.look.environment = load_environment(text);
        settings.environment_file = text;
    }
}

void add_look_options(CLI::App& command, Settings& settings) {
    const Group group{command, "Look"};
    Look& look = settings.render.look;
    group.add("--environment", "FILE", "A .hdr or .exr panorama, or '#rrggbb' [a neutral studio]",
              [&](Text text) { set_environment(settings, text); });
    group.add_flag("--sky", "Show the environment in place of the background", look.shows_sky)
        ->excludes("--background");
    group.add("--exposure", "EV", "In stops [0]", into(look.exposure, parse_exposure));
    group.add("--tone-map", "NAME", "neutral, aces or none [neutral]",
              into(look.tone_map, parse_tone_map));
    group.add("--shadows", "on|off", "From the scene's own lights [on]",
              into(look.shadows, parse_switch));
    group.add("--ao", "on|off", "Ambient occlusion [off]",
              into(look.ambient_occlusion, parse_switch));
    group.add_flag("--ground", "A soft shadow under the scene", look.ground);
    group.add_flag("--edges", "Draw creases and outlines", settings.edges);
}

void add_script_options(CLI::App& command, ScriptOptions& script) {
    script.on_print = print_for_script;
    const Group group{command, "Lua"};
    group.add("--script-seconds", "N", "How long a script may run [10]",
              into(script.seconds, parse_limit<double>));
    group.add("--script-megabytes", "N", "How much memory it may take [1024]",
              into(script.megabytes, parse_limit<std::size_t>));
    group.add("--gr-dialect", "NAME",
              "The order of a gr scene's transforms: auto, old or new [auto]",
              into(script.gr_dialect, parse_dialect));
}

}  // namespace

void add_scene_options(CLI::App& command, SceneSettings& settings) {
    settings.load.on_warning = print_warning;
    const Group group{command, "Scene"};
    group.add("--scene", "NAME", "A glTF scene's name or index", into(settings.load.scene));
    group.add("--variant", "NAME", "A glTF material variant's name or index",
              into(settings.load.variant));
    group.add("--animation", "NAME", "An animation's name or index [the first]",
              into(settings.animation));
    group.add("--time", "SECONDS", "The moment in the animation [0]",
              into(settings.seconds, parse_number));
    group.add_flag("--strict", "Any warning is an error", settings.load.strict);
    add_script_options(command, settings.load.script);
}

void add_shared_options(CLI::App& command, Settings& settings) {
    add_image_options(command, settings.render);
    add_look_options(command, settings);
    add_camera_options(command, settings.camera);
    add_scene_options(command, settings.scene);
    const Group group{command, "Machine"};
    group.add("--threads", "N", "[all cores]", into(settings.renderer.threads, parse_threads));
    group.add("--simd", "NAME", "auto, avx512, avx2 or scalar [auto]",
              into(settings.renderer.simd, parse_simd));
    group.add("--device", "N", "Which CUDA card [0]", into(settings.renderer.device, parse_device));
}

void add_backends_option(CLI::App& command, std::vector<std::string>& names) {
    Group{command, "Machine"}.add(
        "--backends", "A,B", "The backends to run, in order",
        into(names, [](Text text) { return CLI::detail::split(text, ','); }));
}

}  // namespace rastrum::cli
