#include <nanobind/stl/array.h>

#include <rastrum/auto_camera.hpp>
#include <rastrum/color_spaces.hpp>
#include <rastrum/renderer.hpp>

#include "api/python/bindings.hpp"
#include "api/python/colors.hpp"
#include "api/python/frames.hpp"

namespace rastrum::python {
namespace {

/// Threads that share one take turns.
class SharedRenderer {
public:
    explicit SharedRenderer(const RendererOptions& options) : renderer_(options) {}

    auto with(const SharedScene& scene, const auto& action) {
        const ReleasedGil released;
        const std::lock_guard lock(turn_);
        return scene.read_without_gil([&](const Scene& own) { return action(renderer_, own); });
    }

    BackendKind backend() {
        const ReleasedGil released;
        const std::lock_guard lock(turn_);
        return renderer_.backend();
    }

private:
    Renderer renderer_;
    std::mutex turn_;
};

void create(SharedRenderer* self, const std::string& backend, int threads, const std::string& simd,
            int device) {
    const ReleasedGil released;
    new (self) SharedRenderer({parse_backend(backend), threads, parse_simd(simd), device});
}

Rgba8 to_background(const ColorLike& value) {
    if (!nb::isinstance<nb::str>(value)) return to_rgba8(to_linear_color(value, "background"));
    const auto text = nb::cast<std::string>(value);
    return text == "transparent" ? kTransparent : parse_hex_color(text);
}

using EnvironmentLike = std::variant<LinearImage, ColorLike>;

Environment to_environment(const EnvironmentLike& value) {
    if (const auto* panorama = std::get_if<LinearImage>(&value)) return *panorama;
    const auto& color = std::get<ColorLike>(value);
    const bool is_file = nb::isinstance<nb::str>(color)
                             ? !nb::cast<std::string>(color).starts_with('#')
                             : nb::hasattr(color, "__fspath__");
    require(!is_file, "environment", "a colour, or rastrum.Environment(file)");
    return to_linear_color(color, "environment");
}

RenderOptions to_options(const std::optional<SizePair>& size, int samples,
                         const std::string& shading, const std::optional<ColorLike>& background,
                         const std::optional<EnvironmentLike>& environment, bool sky,
                         double exposure, const std::optional<std::string>& tone_map, bool shadows,
                         bool ao, bool ground, bool surfaces, bool normals, bool linear,
                         const std::optional<std::array<int, 4>>& region) {
    RenderOptions options{
        .size = to_size(size),
        .samples = samples,
        .shading = to_choice<Shading>(shading, "shading", kShadingNames),
        .surfaces = surfaces || normals ? SurfaceOutput::pixel_centers : SurfaceOutput::none,
        .color = linear ? ColorOutput::linear : ColorOutput::codes,
        .look = {.shows_sky = sky,
                 .exposure = exposure,
                 .shadows = shadows,
                 .ambient_occlusion = ao,
                 .ground = ground},
        .normals = normals};
    if (background) options.background = to_background(*background);
    if (environment) options.look.environment = to_environment(*environment);
    if (tone_map) {
        options.look.tone_map = to_choice<ToneMap>(*tone_map, "tone_map", kToneMapNames);
    }
    if (region) {
        const auto [x, y, width, height] = *region;
        options.region = {x, y, {width, height}};
    }
    return options;
}

Frame render(SharedRenderer& self, const SharedScene& scene, const std::optional<SizedCamera>& view,
             RenderOptions options) {
    if (view && !options.size) options.size = view->size;
    return self.with(scene, [&](Renderer& renderer, const Scene& own) {
        const Camera camera =
            view ? view->camera : default_camera(own, own.presentation.image_size(options.size));
        return renderer.render(own, camera, options);
    });
}

Frames render_views(SharedRenderer& self, const SharedScene& scene,
                    const std::vector<SizedCamera>& views, RenderOptions options) {
    require(!views.empty(), "cameras", "at least one");
    std::vector<Camera> cameras;
    cameras.reserve(views.size());
    for (const auto& [camera, size] : views) {
        require(options.size || size == views.front().size, "size",
                "given for cameras that were made for different sizes");
        cameras.push_back(camera);
    }
    if (!options.size) options.size = views.front().size;
    return {self.with(scene, [&](Renderer& renderer, const Scene& own) {
        return renderer.render_views(own, cameras, options);
    })};
}

/// Makes the parameters of `to_options` the last ones of a method.
template <class Result, class View, class... Keywords>
auto with_keywords(Result (*draw)(SharedRenderer&, const SharedScene&, View, RenderOptions),
                   RenderOptions (*parse)(Keywords...)) {
    return [=](SharedRenderer& self, const SharedScene& scene, View view, Keywords... keywords) {
        return draw(self, scene, view, parse(keywords...));
    };
}

void bind_drawing(nb::class_<SharedRenderer>& type, const char* name, auto draw, const auto& view,
                  const char* doc) {
    const auto none = nb::none();
    const RenderOptions defaults;
    type.def(name, with_keywords(draw, to_options), "scene"_a, view, nb::kw_only(), "size"_a = none,
             "samples"_a = defaults.samples, "shading"_a = "auto", "background"_a = none,
             "environment"_a = none, "sky"_a = false, "exposure"_a = 0.0, "tone_map"_a = none,
             "shadows"_a = true, "ao"_a = false, "ground"_a = false, "surfaces"_a = false,
             "normals"_a = false, "linear"_a = false, "region"_a = none, doc);
}

std::vector<std::string> available_backends() {
    const ReleasedGil released;
    std::vector<std::string> names;
    for (const BackendStatus& status : backend_statuses()) {
        if (status.available) names.emplace_back(name_of(status.backend));
    }
    return names;
}

}  // namespace

void bind_renderer(nb::module_& module) {
    nb::class_<SharedRenderer> type(
        module, "Renderer", "Keeps what it prepared from the last scene, and redoes what changed.");
    type.def("__init__", create, "backend"_a = "auto", nb::kw_only(), "threads"_a = 0,
             "simd"_a = "auto", "device"_a = 0)
        .def_prop_ro(
            "backend", [](SharedRenderer& self) { return std::string(name_of(self.backend())); },
            "The one that drew the last frame.");
    bind_drawing(type, "render", render, "camera"_a = nb::none(),
                 "Draws one view: by default the file's first camera, or else the whole scene.");
    bind_drawing(type, "render_views", render_views, "cameras"_a,
                 "Draws a view for each camera, into one array for each kind of output.");
    module.def("backends", available_backends, "Those that can run on this machine.");
}

}  // namespace rastrum::python
