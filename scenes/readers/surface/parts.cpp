#include "common/support/refusals.hpp"
#include "scenes/readers/parallel.hpp"
#include "scenes/readers/primitives.hpp"
#include "scenes/readers/surface/surface.hpp"

namespace rastrum {
namespace {

template <class Value>
std::vector<Value> rows_of(const std::vector<Value>& values, const Indices& rows) {
    std::vector<Value> chosen(values.empty() ? 0 : rows.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = values[rows[i]];
    return chosen;
}

/// A scan's colours already hold its light, and lighting them again only darkens them.
bool lights_strokes(const VertexPools& pools) {
    return pools.normals_per_position && !(pools.colors_per_position && !pools.colors.empty());
}

}  // namespace

Mesh build_strokes(const VertexPools& pools, Topology topology, Indices indices) {
    Mesh mesh{.topology = topology, .indices = std::move(indices)};
    require_at_most(static_cast<double>(mesh.primitive_count()), kMaxPrimitives, "lines or points");
    const Indices rows = compact_indices(mesh.indices);
    mesh.positions = rows_of(pools.positions, rows);
    if (pools.colors_per_position) mesh.colors = rows_of(pools.colors, rows);
    if (lights_strokes(pools)) mesh.normals = rows_of(pools.normals, rows);
    return mesh;
}

Mesh build_point_cloud(VertexPools pools) {
    require_at_most(static_cast<double>(pools.positions.size()), kMaxPrimitives, "points");
    Mesh mesh{.topology = Topology::points};
    if (lights_strokes(pools)) mesh.normals = std::move(pools.normals);
    if (pools.colors_per_position) mesh.colors = std::move(pools.colors);
    mesh.positions = std::move(pools.positions);
    return mesh;
}

void extend_runs(std::vector<PartRun>& runs, std::size_t part, std::size_t primitives) {
    if (primitives == 0) return;
    if (runs.empty() || runs.back().part != part) runs.push_back({part, 0});
    runs.back().primitives += primitives;
}

std::vector<Mesh> split_mesh(Mesh whole, std::span<const PartRun> runs, std::size_t part_count) {
    require_at_most(static_cast<double>(part_count), kMaxMeshes, "meshes");
    std::vector<Mesh> parts(part_count, Mesh{.topology = whole.topology});
    if (runs.size() == 1) {
        parts[runs[0].part] = std::move(whole);
        return parts;
    }
    auto next = whole.indices.begin();
    for (const PartRun& run : runs) {
        const auto corners =
            static_cast<std::ptrdiff_t>(run.primitives) * static_cast<int>(whole.topology);
        parts[run.part].indices.insert(parts[run.part].indices.end(), next, next + corners);
        next += corners;
    }
    release(whole.indices);
    std::vector<Indices> rows(part_count);
    run_jobs(part_count,
             [&](std::size_t part) { rows[part] = compact_indices(parts[part].indices); });
    // One attribute at a time, so that only one is ever held twice.
    const auto distribute = [&](const auto& attribute_of) {
        run_jobs(part_count, [&](std::size_t part) {
            std::invoke(attribute_of, parts[part]) =
                rows_of(std::invoke(attribute_of, whole), rows[part]);
        });
        release(std::invoke(attribute_of, whole));
    };
    distribute(&Mesh::positions);
    distribute(&Mesh::normals);
    distribute(&Mesh::colors);
    distribute([](Mesh& mesh) -> auto& { return mesh.uvs[0]; });
    release(rows);
    return_freed_memory(part_count * sizeof(Mesh));
    return parts;
}

}  // namespace rastrum
