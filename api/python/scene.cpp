#include <rastrum/auto_camera.hpp>
#include <rastrum/choice.hpp>
#include <rastrum/legend.hpp>
#include <rastrum/load.hpp>
#include <rastrum/scene_queries.hpp>

#include "api/python/bindings.hpp"
#include "api/python/results.hpp"

namespace rastrum::python {
namespace {

using Path = std::filesystem::path;

/// Python's `sys.stderr` may be redirected, as in a notebook.
void print_for_script(const std::string& text) {
    const nb::gil_scoped_acquire acquired;
    PySys_FormatStderr("%U", to_text(text).ptr());
}

void pose(Scene& scene, const std::optional<std::string>& animation, double seconds) {
    if (const auto chosen = choose_animation(scene, animation)) scene.pose(*chosen, seconds);
}

SharedScene load_scene(const Path& path, const std::optional<NameOrIndex>& scene,
                       const std::optional<NameOrIndex>& variant,
                       const std::optional<NameOrIndex>& animation, std::optional<double> time,
                       const std::optional<SizePair>& size, bool strict, int threads,
                       double script_seconds, std::size_t script_megabytes,
                       const std::string& gr_dialect) {
    require(threads >= 0, "threads", "0 or more");
    require(script_seconds > 0 && script_megabytes > 0, "a script's limits", "above 0");
    const auto dialect = to_choice<GrDialect>(gr_dialect, "gr_dialect", kGrDialectNames);
    const LoadOptions options{
        .strict = strict,
        .scene = to_name(scene),
        .variant = to_name(variant),
        .size = to_size(size),
        .threads = threads,
        .script = {script_seconds, script_megabytes, dialect, print_for_script}};
    return reading(path, options, [&](const Path& file, const LoadOptions& with_warnings) {
        Scene loaded = load(file, with_warnings);
        if (time) pose(loaded, to_name(animation), *time);
        if (options.size) loaded.presentation.size = options.size;
        return SharedScene(std::move(loaded));
    });
}

NodeHandle add_model(const SharedScene& scene, const Path& path,
                     const std::optional<NodeHandle>& parent, bool strict) {
    const NodeId above = parent ? parent->within(scene, "parent") : Scene::root();
    return {scene,
            reading(path, {.strict = strict}, [&](const Path& file, const LoadOptions& options) {
                return scene.write_without_gil([&](Scene& own) {
                    const NodeId top = load_into(own, file, options);
                    own.add_child(above, top);
                    return top;
                });
            })};
}

Vec3 to_up(const ArrayLike& value) {
    const Vec3 up = to_vec3(value, "up");
    require(up != Vec3{}, "up", "a direction, not zero");
    return up;
}

void create(SharedScene* self, const ArrayLike& up) {
    Scene scene;
    scene.presentation.up = to_up(up);
    new (self) SharedScene(std::move(scene));
}

auto animations(const SharedScene& self) {
    const std::vector<Animation> all = self.read([](const Scene& own) {
        return std::vector(own.animations().begin(), own.animations().end());
    });
    std::vector<std::pair<nb::str, double>> pairs;
    pairs.reserve(all.size());
    for (const Animation& each : all) pairs.emplace_back(to_text(each.name), each.duration_seconds);
    return pairs;
}

auto bounds(const SharedScene& self) {
    const Box box = self.read(fitted_bounds);
    if (box.empty()) throw InputError("the scene draws nothing, so it has no bounds");
    return to_array<double>(std::vector{box.min, box.max}, {2, 3});
}

auto legend(const SharedScene& self) {
    nb::typed<nb::dict, int, std::pair<nb::str, NodeHandle>> by_id;
    std::size_t id = 0;
    for (const LegendEntry& entry : self.read(id_legend))
        by_id[nb::int_(++id)] = std::pair(to_text(entry.path), NodeHandle{self, entry.node});
    return by_id;
}

std::string describe(const SharedScene& self) {
    const DrawnCounts drawn = self.read([](const Scene& own) { return count_drawn(own); });
    return fmt::format("<rastrum.Scene: {} instances, {} triangles, {} lines, {} points>",
                       drawn.instances, drawn.triangles, drawn.lines, drawn.points);
}

}  // namespace

void bind_scene(Classes& classes) {
    const auto none = nb::none();
    const ScriptOptions script;
    classes.module.def("load", load_scene, "path"_a, nb::kw_only(), "scene"_a = none,
                       "variant"_a = none, "animation"_a = none, "time"_a = 0.0, "size"_a = none,
                       "strict"_a = false, "threads"_a = 0, "script_seconds"_a = script.seconds,
                       "script_megabytes"_a = script.megabytes, "gr_dialect"_a = "auto",
                       "Reads a model or a Lua scene. `time=None` leaves it in its rest pose.");
    classes.scene.def("__init__", create, nb::kw_only(), "up"_a = nb::make_tuple(0, 1, 0))
        .def("add_model", add_model, "path"_a, nb::kw_only(), "parent"_a = none, "strict"_a = false,
             "Reads a model into a new node, without its cameras, lights and animations.")
        .def(
            "pose",
            [](const SharedScene& self, double time, const NameOrIndex& animation) {
                self.write([&](Scene& own) { pose(own, to_name(animation), time); });
            },
            "time"_a, "animation"_a = 0, "Sets the scene to a moment of an animation, in seconds.")
        .def_prop_ro("animations", animations, "Names and seconds. One with no end lasts 0.")
        .def_prop_ro("bounds", bounds, "The least and the greatest corner of what is drawn.")
        .def_prop_rw(
            "up",
            [](const SharedScene& self) {
                return to_array(self.read([](const Scene& own) { return own.presentation.up; }));
            },
            [](const SharedScene& self, const ArrayLike& value) {
                self.write([up = to_up(value)](Scene& own) { own.presentation.up = up; });
            },
            "The automatic camera, the ground and a panorama stand upright along it.")
        .def("legend", legend, "The path and the node that each value of `Frame.ids` stands for.")
        .def("__repr__", describe);
}

}  // namespace rastrum::python
