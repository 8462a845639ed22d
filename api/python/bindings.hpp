#pragma once

#include <filesystem>

#include <rastrum/load_options.hpp>
#include <rastrum/render_options.hpp>

#include "api/python/arguments.hpp"
#include "api/python/shared_scene.hpp"

namespace rastrum::python {

/// The classes to which more than one file adds methods.
struct Classes {
    nb::module_ module;
    nb::class_<SharedScene> scene;
    nb::class_<NodeHandle> node;
    nb::class_<MeshHandle> mesh;
    nb::class_<MaterialHandle> material;
    nb::class_<TextureHandle> texture;
    nb::class_<LinearImage> environment;
};

void bind_errors(nb::module_& module);
void bind_scene(Classes& classes);
void bind_nodes(Classes& classes);
void bind_meshes(Classes& classes);
void bind_materials(Classes& classes);
void bind_textures(Classes& classes);
void bind_camera(nb::module_& module);
void bind_views(Classes& classes);
void bind_frames(nb::module_& module);
void bind_renderer(nb::module_& module);

/// A camera, with the size of the image that it was made for, if it was made for one.
struct SizedCamera {
    Camera camera;
    std::optional<Size> size;
};

/// In degrees. Unset, it is the library's default.
Angle to_fov(std::optional<double> fov);

template <class Id>
std::vector<Handle<Id>> all_handles(const SharedScene& scene, std::size_t count) {
    std::vector<Handle<Id>> handles;
    handles.reserve(count);
    for (std::size_t index = 0; index < count; ++index)
        handles.push_back({scene, static_cast<Id>(index)});
    return handles;
}

/// Raises MissingFileError, which is a FileNotFoundError.
void require_file(const std::filesystem::path& path);
/// Gives each message to Python's `warnings`, whose filters may raise it.
void warn_of(const std::vector<std::string>& messages);

/// Runs `read` without the GIL.
auto reading(const std::filesystem::path& path, const auto& read) {
    require_file(path);
    const ReleasedGil released;
    return read();
}

/// The same for a reader that takes options, and may warn.
auto reading(const std::filesystem::path& path, LoadOptions options, const auto& read) {
    std::vector<std::string> warnings;
    options.on_warning = [&](const std::string& message) { warnings.push_back(message); };
    // Programs export one model after another to the same name, which would fault a mapping.
    options.copies_textures = true;
    auto result = reading(path, [&] { return read(path, options); });
    warn_of(warnings);
    return result;
}

}  // namespace rastrum::python
