#include <map>
#include <set>

#include <fmt/format.h>

#include <rastrum/rastrum.hpp>

#include "cli/console.hpp"
#include "cli/reports.hpp"

namespace rastrum::cli {
namespace {

constexpr std::size_t kMostTreeLines = 200;

std::string name_or_blank(const std::string& name) {
    return name.empty() ? "(unnamed)" : printable(name);
}

std::string describe_node(const Scene& scene, const Node& node) {
    std::map<std::string_view, std::size_t> counts;
    for (const Drawable& drawn : node.drawables) {
        counts[kind_of(scene.mesh(drawn.mesh))] += scene.mesh(drawn.mesh).primitive_count();
    }
    std::string line = name_or_blank(node.name);
    for (const auto& [kind, count] : counts) line += fmt::format("  [{} {}]", count, kind);
    return line;
}

std::string describe_tree(const Scene& scene) {
    std::string text = "tree\n";
    std::vector<std::pair<NodeId, std::size_t>> pending{{Scene::root(), 1}};
    std::set<NodeId> shown;
    for (std::size_t lines = 0; !pending.empty() && lines < kMostTreeLines; ++lines) {
        const auto [id, depth] = pending.back();
        pending.pop_back();
        const Node& node = scene.node(id);
        const bool repeated = !shown.insert(id).second;
        text += fmt::format("{:{}}{}{}\n", "", 2 * depth, describe_node(scene, node),
                            repeated ? "  (shared, as above)" : "");
        if (repeated) continue;
        for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
            pending.emplace_back(*child, depth + 1);
        }
    }
    return pending.empty() ? text : text + "  ... --json lists every node\n";
}

std::string describe_counts(const Scene& scene) {
    const DrawnCounts drawn = count_drawn(scene);
    const std::initializer_list<std::pair<const char*, std::uint64_t>> counts{
        {"triangles", drawn.triangles},
        {"lines", drawn.lines},
        {"points", drawn.points},
        {"instances", drawn.instances},
        {"vertices", stored_vertices(scene)},
        {"meshes", scene.mesh_count()},
        {"nodes", children_first(scene).size()},
        {"materials", scene.materials().size()},
        {"textures", scene.textures().size()},
        {"lights", scene.lights().size()},
    };
    std::string text;
    for (const auto& [name, count] : counts) text += fmt::format("{:<11}{}\n", name, count);
    return text;
}

std::string describe_bounds(const Box& box) {
    if (box.empty()) return "bounds     empty\n";
    const auto triple = [](Vec3 v) { return fmt::format("{:.9g},{:.9g},{:.9g}", v.x, v.y, v.z); };
    return fmt::format("bounds     {} to {}\n", triple(box.min), triple(box.max));
}

}  // namespace

std::size_t stored_vertices(const Scene& scene) {
    std::size_t count = 0;
    for (std::uint32_t mesh = 0; mesh < scene.mesh_count(); ++mesh) {
        count += scene.mesh(MeshId{mesh}).positions.size();
    }
    return count;
}

std::string_view kind_of(const Lens& lens) {
    if (std::holds_alternative<Perspective>(lens)) return "perspective";
    return std::holds_alternative<Orthographic>(lens) ? "orthographic" : "matrix";
}

std::string_view kind_of(const Mesh& mesh) {
    if (mesh.topology == Topology::triangles) return "triangles";
    return mesh.topology == Topology::lines ? "lines" : "points";
}

std::string machine_as_text() {
    std::string text = "rastrum " RASTRUM_VERSION "\nbackends\n";
    for (const BackendStatus& status : backend_statuses()) {
        text += fmt::format("  {:<15}{:<13}{}\n", name_of(status.backend),
                            status.available ? "available" : "unavailable", status.detail);
    }
    text += "instruction sets\n";
    for (const Simd simd : supported_simd()) text += fmt::format("  {}\n", name_of(simd));
    return text;
}

std::string scene_as_text(const Scene& scene) {
    std::string text = describe_counts(scene) + describe_bounds(fitted_bounds(scene));
    const std::vector<NamedCamera> cameras = placed_cameras(scene);
    text += fmt::format("cameras    {}\n", cameras.size());
    for (std::size_t index = 0; index < cameras.size(); ++index) {
        text += fmt::format("  {} {}  {}\n", index, name_or_blank(cameras[index].name),
                            kind_of(cameras[index].camera.lens));
    }
    text += fmt::format("animations {}\n", scene.animations().size());
    for (std::size_t index = 0; index < scene.animations().size(); ++index) {
        const Animation& animation = scene.animations()[index];
        text += fmt::format("  {} {}  {:.4g} s\n", index, name_or_blank(animation.name),
                            animation.duration_seconds);
    }
    return text + describe_tree(scene);
}

}  // namespace rastrum::cli
