#include <nlohmann/json.hpp>

#include <rastrum/rastrum.hpp>

#include "cli/reports.hpp"

namespace rastrum::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Names in old files need not be UTF-8, which JSON must be.
std::string to_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json to_json(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

Json array_of(const auto& items, const auto& describe) {
    Json array = Json::array();
    for (const auto& item : items) array.push_back(describe(item));
    return array;
}

Json describe_node(const Node& node) {
    const auto describe = [](const Drawable& drawn) {
        return Json{{"mesh", drawn.mesh}, {"material", drawn.material}};
    };
    return {{"name", node.name},
            {"children", node.children},
            {"drawables", array_of(node.drawables, describe)}};
}

Json describe_meshes(const Scene& scene) {
    Json meshes = Json::array();
    for (std::uint32_t index = 0; index < scene.mesh_count(); ++index) {
        const Mesh& mesh = scene.mesh(MeshId{index});
        meshes.push_back({{"name", mesh.name},
                          {"vertices", mesh.positions.size()},
                          {std::string(kind_of(mesh)), mesh.primitive_count()}});
    }
    return meshes;
}

Json describe_material(const Material& material) { return {{"name", material.name}}; }

Json describe_texture(const Texture& texture) {
    return {{"name", texture.name}, {"width", texture.size.width}, {"height", texture.size.height}};
}

Json describe_camera(const NamedCamera& named) {
    return {{"name", named.name},
            {"type", kind_of(named.camera.lens)},
            {"eye", to_json(transform_point(inverse(named.camera.view_from_world), {}))}};
}

Json describe_animation(const Animation& animation) {
    return {{"name", animation.name}, {"seconds", animation.duration_seconds}};
}

}  // namespace

std::string machine_as_json() {
    const auto describe = [](const BackendStatus& status) {
        return Json{{"name", name_of(status.backend)},
                    {"available", status.available},
                    {"detail", status.detail}};
    };
    return to_text({{"version", RASTRUM_VERSION},
                    {"backends", array_of(backend_statuses(), describe)},
                    {"simd", array_of(supported_simd(), [](Simd simd) { return name_of(simd); })}});
}

std::string scene_as_json(const Scene& scene, const std::vector<std::string>& warnings) {
    const DrawnCounts drawn = count_drawn(scene);
    const Box box = fitted_bounds(scene);
    return to_text({
        {"triangles", drawn.triangles},
        {"lines", drawn.lines},
        {"points", drawn.points},
        {"instances", drawn.instances},
        {"vertices", stored_vertices(scene)},
        {"lights", scene.lights().size()},
        {"bounds",
         box.empty() ? Json() : Json{{"min", to_json(box.min)}, {"max", to_json(box.max)}}},
        {"up", to_json(scene.presentation.up)},
        {"cameras", array_of(placed_cameras(scene), describe_camera)},
        {"animations", array_of(scene.animations(), describe_animation)},
        {"warnings", warnings},
        {"meshes", describe_meshes(scene)},
        {"materials", array_of(scene.materials(), describe_material)},
        {"textures", array_of(scene.textures(), describe_texture)},
        {"nodes", array_of(scene.nodes(), describe_node)},
    });
}

}  // namespace rastrum::cli
