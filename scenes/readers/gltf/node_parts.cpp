#include "scenes/readers/gltf/node_parts.hpp"

#include <cmath>

#include "scenes/readers/gltf/accessor.hpp"
#include "scenes/readers/gltf/rig.hpp"

namespace rastrum::gltf {
namespace {

Lens lens_of(const tinygltf::Camera& camera) {
    if (camera.type == "orthographic") {
        const tinygltf::OrthographicCamera& box = camera.orthographic;
        return Orthographic{2 * std::abs(box.ymag), {box.znear, box.zfar}, 2 * std::abs(box.xmag)};
    }
    Perspective lens{radians(camera.perspective.yfov)};
    if (camera.perspective.znear > 0) lens.range.near = camera.perspective.znear;
    if (camera.perspective.zfar > 0) lens.range.far = camera.perspective.zfar;
    return lens;
}

Light light_of(const tinygltf::Light& source) {
    // Intensities are in lux, or in candela at one metre. A white matte surface sends back 1 / pi.
    const auto channel = [&](std::size_t index) {
        const double tint = index < source.color.size() ? source.color[index] : 1;
        return static_cast<float>(tint * source.intensity * std::numbers::inv_pi);
    };
    Light light{.color = {channel(0), channel(1), channel(2)}};
    if (source.type == "directional") return light;
    if (source.type != "point" && source.type != "spot") {
        throw InputError(fmt::format("unknown type of light '{}'", source.type));
    }
    light.kind = source.type == "spot" ? LightKind::spot : LightKind::point;
    light.falloff = {0, 0, 1};
    if (source.range > 0) light.range = static_cast<float>(source.range);
    light.outer_cone = std::min(radians(std::abs(source.spot.outerConeAngle)), degrees(180));
    light.inner_cone = std::min(radians(std::abs(source.spot.innerConeAngle)), light.outer_cone);
    return light;
}

const tinygltf::Value& instance_attributes(const tinygltf::Node& source) {
    return member(extension(source, "EXT_mesh_gpu_instancing"), "attributes");
}

}  // namespace

void add_camera_and_light(const Document& document, const tinygltf::Node& source, NodeId node,
                          Scene& scene) {
    if (source.camera != -1) {
        const tinygltf::Camera& camera = at(document.model.cameras, source.camera, "cameras");
        scene.add_camera({camera.name.empty() ? source.name : camera.name, node, lens_of(camera)});
    }
    const int light = integer(member(extension(source, "KHR_lights_punctual"), "light"));
    if (light != -1) scene.add_light({node, light_of(at(document.model.lights, light, "lights"))});
}

std::optional<int> instance_accessor(const tinygltf::Node& source) {
    const tinygltf::Value& attributes = instance_attributes(source);
    if (attributes.Size() == 0 || !attributes.IsObject()) return std::nullopt;
    return integer(member(attributes, attributes.Keys().front()));
}

std::vector<Matrix4> instance_transforms(const Document& document, const tinygltf::Node& source) {
    const std::optional<int> counted = instance_accessor(source);
    if (!counted) return {};
    const tinygltf::Value& attributes = instance_attributes(source);
    const auto open = [&](const std::string& name) {
        return open_accessor(document, integer(member(attributes, name)));
    };
    const auto rows = all_rows(open_accessor(document, *counted).count);
    std::vector<Float3> offsets, scales;
    std::vector<Float4> turns;
    if (attributes.Has("TRANSLATION")) offsets = open("TRANSLATION").vectors<3>(rows);
    if (attributes.Has("ROTATION")) turns = open("ROTATION").vectors<4>(rows);
    if (attributes.Has("SCALE")) scales = open("SCALE").vectors<3>(rows);

    std::vector<Matrix4> transforms;
    transforms.reserve(rows.size());
    for (const std::uint32_t i : rows) {
        NodePose pose;
        if (!offsets.empty()) pose.translation = {offsets[i][0], offsets[i][1], offsets[i][2]};
        if (!turns.empty()) pose.rotation = {turns[i][0], turns[i][1], turns[i][2], turns[i][3]};
        if (!scales.empty()) pose.scale = {scales[i][0], scales[i][1], scales[i][2]};
        transforms.push_back(pose.parent_from_node());
    }
    return transforms;
}

}  // namespace rastrum::gltf
