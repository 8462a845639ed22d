#include "scenes/lua/script.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <rastrum/render_options.hpp>

#include "scenes/readers/read_model.hpp"

namespace rastrum::lua {
namespace {

std::size_t bytes_of(const Mesh& mesh) {
    const auto bytes = [](const auto&... arrays) {
        return (... + (arrays.capacity() * sizeof(arrays[0])));
    };
    return 2 * sizeof(Mesh) + bytes(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs[0],
                                    mesh.uvs[1], mesh.colors, mesh.indices);
}

}  // namespace

Script::Script(const std::filesystem::path& file, LoadOptions load_options)
    : path(file.string()),
      options(std::move(load_options)),
      files(file),
      lua(std::make_shared<Interpreter>(path, options.script, [this] { return footprint(); })) {}

Value Script::run_main() {
    lua->compile(lua->state(), read_source(path), path);
    return lua->run(luaL_ref(lua->state(), LUA_REGISTRYINDEX));
}

void Script::animate(int function, double duration_seconds) {
    require_building();
    animators_.push_back(function);
    duration_seconds_ = std::max(duration_seconds_, duration_seconds);
}

void Script::mark() {
    graph.mark();
    drawing.mark();
    charged_when_marked_ = charged_bytes_;
}

void Script::pose(double seconds) {
    ++frame_;
    graph.rewind();
    drawing.rewind();
    charged_bytes_ = charged_when_marked_;
    for (const int function : animators_) lua->run(function, seconds);
    drawing.finish({path});
    for (const auto& check : final_checks) check();
}

void Script::replace_mesh(MeshId id, Mesh mesh) {
    count_new_meshes();
    mesh_bytes_ = mesh_bytes_ - bytes_of(scene.mesh(id)) + bytes_of(mesh);
    scene.set_mesh(id, std::move(mesh));
    ++replaced_meshes_;
}

std::size_t Script::additions() const {
    return scene.nodes().size() + scene.mesh_count() + scene.materials().size() + replaced_meshes_;
}

void Script::require_building() const {
    if (frame_ == 0) return;
    throw InputError(
        "a function of time may pose parts and draw, but not build; do this before it");
}

Size Script::image_size(std::optional<Size> own) const {
    return options.size.value_or(own.value_or(kDefaultSize));
}

Size Script::checked_size(double width, double height) {
    if (std::min(width, height) < 1 || std::max(width, height) >= kMaxImageSide + 1) {
        throw InputError(fmt::format("the image is {}x{}; a side must be 1 to {}", width, height,
                                     kMaxImageSide));
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

NodeId Script::load_model(const std::string& name, Scene& into,
                          const LoadOptions& model_options) const {
    const ModelRequest request{
        .path = files.find_asset(name),
        .options = model_options,
        .parent = into.add_node(name),
        .parts = ModelParts::geometry,
        .may_open = [this](const auto& file) { return files.may_open(file); }};
    read_model(request, into);
    return request.parent;
}

void Script::charge(std::size_t bytes) {
    lua->check_limits(bytes);
    charged_bytes_ += bytes;
}

// A trace must not throw, so this is counted now and checked when the host's call returns.
void Script::print(std::string text) {
    if (!options.script.on_print) return;
    charged_bytes_ += 2 * sizeof(Message) + text.size();
    messages_.push_back({std::move(text), false});
}

void Script::warn(const std::string& message) {
    if (options.strict) throw SourceError(message);
    charge(2 * sizeof(Message) + message.size());
    messages_.push_back({message, true});
}

void Script::deliver_messages() {
    for (const auto& [text, is_warning] : std::exchange(messages_, {})) {
        const auto& receiver = is_warning ? options.on_warning : options.script.on_print;
        if (receiver) receiver(text);
    }
}

void Script::count_new_meshes() {
    while (counted_meshes_ < scene.mesh_count()) {
        mesh_bytes_ += bytes_of(scene.mesh(static_cast<MeshId>(counted_meshes_++)));
    }
}

std::size_t Script::footprint() {
    count_new_meshes();
    return charged_bytes_ + mesh_bytes_ + scene.nodes().size() * kNodeBytes +
           scene.materials().size() * 3 * sizeof(Material);
}

}  // namespace rastrum::lua
