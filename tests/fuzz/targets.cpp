#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rastrum/auto_camera.hpp>
#include <rastrum/camera_files.hpp>
#include <rastrum/error.hpp>
#include <rastrum/naming_errors.hpp>
#include <rastrum/scene_queries.hpp>

#include "common/image/decoders.hpp"
#include "common/image/panorama.hpp"
#include "common/prepare/mip_chain.hpp"
#include "common/render/frame_routine.hpp"
#include "cpu/reference/reference_backend.hpp"
#include "scenes/lua/read_script.hpp"
#include "scenes/readers/read_model.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr Size kFrameSize{8, 6};
/// More than these would slow the search, and reach no other code.
constexpr std::uint64_t kMostDrawn = 600;
constexpr std::size_t kMostPixels = 1 << 16;

/// Holds the input beside a texture and a model for it to name. A script may read its parent.
struct Workplace : testing::ScratchFolder {
    Workplace() {
        write("in/map.png", Bytes::map_file(RASTRUM_FUZZ_SEEDS "/image/rgba.png").text());
        write("in/part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    }
};

const Workplace& workplace() {
    static const Workplace folder;
    return folder;
}

fs::path written(const std::string& name, std::string_view contents) {
    fs::remove(workplace() / ("in/" + name));  // Some disks flush a file that is overwritten.
    return workplace().write("in/" + name, contents);
}

bool is_small(const Scene& scene) {
    const auto [instances, triangles, lines, points] = count_drawn(scene);
    return std::max({instances, triangles, lines, points}) <= kMostDrawn &&
           std::ranges::all_of(scene.textures(), [](const Texture& texture) {
               return texture.size.pixel_count() <= kMostPixels;
           });
}

void draw(const Scene& scene) {
    if (!is_small(scene)) return;
    const RenderOptions options{.size = kFrameSize, .samples = 1, .look = {.shadows = false}};
    PreparedScene prepared;
    prepared.update(scene, options);
    static FrameRoutine routine(make_reference_backend(), {});
    routine.upload(prepared);
    routine.draw(scene.presentation, std::array{default_camera(scene, kFrameSize)}, options);
}

void pose_and_draw(Scene scene, const fs::path& path) {
    naming_errors(path.string(), [&] {
        if (!scene.animations().empty()) scene.pose(scene.animations().size() - 1, 0.4);
        draw(scene);
    });
}

void read_model_file(std::string_view input, const std::string& name, const char* companion = "") {
    if (*companion != '\0') {
        const std::size_t mark = std::min(input.find(kCompanionMark), input.size());
        written(companion, input.substr(std::min(mark + kCompanionMark.size(), input.size())));
        input = input.substr(0, mark);
    }
    const auto is_ours = [](const fs::path& path) {
        return path.lexically_normal().string().starts_with(workplace().path().string());
    };
    const ModelRequest request{.path = written(name, input), .may_open = is_ours};
    Scene scene;
    read_model(request, scene);
    pose_and_draw(std::move(scene), request.path);
}

void read_draco(std::string_view input) {
    constexpr std::string_view kModel =
        R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
        "buffers": [{{"uri": "m.bin"}}], "bufferViews": [{{"buffer": 0, "byteLength": {}}}],
        "accessors": [{{"type": "VEC3", "componentType": 5126, "count": 8}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "extensions": {{
            "KHR_draco_mesh_compression": {{"bufferView": 0, "attributes": {{"POSITION": 0}}}}
        }}}}]}}]}}{}{})";
    read_model_file(fmt::format(kModel, input.size(), kCompanionMark, input), "m.gltf", "m.bin");
}

void read_lua(std::string_view input) {
    const fs::path path = written("m.lua", input);
    const ScriptOptions limits{.seconds = 0.5, .megabytes = 16, .on_print = [](const auto&) {}};
    pose_and_draw(read_script(path, {.script = limits}), path);
}

void read_cameras(std::string_view input) {
    const fs::path path = written("m.json", input);
    const Camera camera = load_cameras(path).front().camera;
    Scene scene;
    read_model({.path = workplace() / "in/part.obj"}, scene);
    naming_errors(path.string(), [&] {
        const NodeId node = scene.add_node();
        scene.add_child(Scene::root(), node);
        scene.add_camera({"", node, camera.lens});
        draw(scene);
    });
}

/// A vector has no spare bytes, so AddressSanitizer sees any read past the end.
Bytes exact_bytes(std::string_view input) {
    return Bytes::own(std::vector<char>(input.begin(), input.end()));
}

void read_image(std::string_view input) {
    const Texture texture = open_image(exact_bytes(input), workplace() / "image");
    if (texture.size.pixel_count() <= kMostPixels) build_mip_chain(texture.decode(), {});
}

void read_panorama(std::string_view input) {
    naming_errors(workplace() / "panorama", [&] { decode_panorama(exact_bytes(input)); });
}

constexpr std::array kTargets{
    Target{"obj", [](std::string_view input) { read_model_file(input, "m.obj", "m.mtl"); }},
    Target{"stl", [](std::string_view input) { read_model_file(input, "m.stl"); }},
    Target{"ply", [](std::string_view input) { read_model_file(input, "m.ply"); }},
    Target{"off", [](std::string_view input) { read_model_file(input, "m.off"); }},
    Target{"gltf", [](std::string_view input) { read_model_file(input, "m.gltf", "m.bin"); }, true},
    Target{"draco", read_draco},
    Target{"lua", read_lua},
    Target{"cameras", read_cameras, true},
    Target{"image", read_image},
    Target{"panorama", read_panorama},
};

}  // namespace

std::span<const Target> targets() { return kTargets; }

const Target& target_named(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Target& target : kTargets) {
        if (target.name == name) return target;
        names.push_back(target.name);
    }
    throw std::invalid_argument(fmt::format("the targets are {}", fmt::join(names, " ")));
}

bool accepts(const Target& target, std::string_view input) {
    try {
        target.read(input);
        return true;
    } catch (const InputError& error) {
        if (!std::string_view(error.what()).starts_with(workplace().path().string())) throw;
        return false;
    }
}

}  // namespace rastrum::fuzz
