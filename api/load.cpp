#include <rastrum/load.hpp>

#include "common/support/suffix.hpp"
#include "scenes/lua/read_script.hpp"
#include "scenes/readers/read_model.hpp"

namespace rastrum {

Scene load(const std::filesystem::path& path, const LoadOptions& options) {
    if (has_script_suffix(path)) return read_script(path, options);
    Scene scene;
    scene.presentation.up = read_model({.path = path, .options = options}, scene).up;
    return scene;
}

bool has_script_suffix(const std::filesystem::path& path) { return suffix_of(path) == ".lua"; }

bool has_scene_suffix(const std::filesystem::path& path) {
    return has_script_suffix(path) || has_model_suffix(path);
}

NodeId load_into(Scene& scene, const std::filesystem::path& path, const LoadOptions& options) {
    const NodeId top = scene.add_node(path.filename().string());
    read_model({path, options, top, ModelParts::geometry}, scene);
    return top;
}

}  // namespace rastrum
