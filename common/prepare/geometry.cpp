#include "common/prepare/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/scene/traversal.hpp"
#include "common/support/memory.hpp"
#include "common/support/parallel.hpp"
#include "common/support/refusals.hpp"

namespace rastrum {
namespace {

/// Vector loads reach 2^32 units of 8 bytes, and a vertex takes 32.
constexpr std::size_t kMaxPoolEntries = std::size_t{1} << 30;
/// Binning loads the bounds of this many clusters at once, past the end of the last mesh.
constexpr std::size_t kSpareClusters = 16;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr Bounds kUnbounded{{{0, 0, 0, 0}}, {{kInfinity, kInfinity, kInfinity, 0}}};

std::size_t count_clusters(const MeshLayout& layout) {
    std::size_t count = 0;
    for (const ClusterRun& run : layout.runs) count += run.layouts.size();
    return count;
}

/// Every mesh takes a whole cluster, however small it is.
void check_memory(const Scene& scene) {
    constexpr std::size_t kClusterBytes =
        sizeof(Cluster) + kClusterVertices * sizeof(Vertex) + sizeof(ClusterLayout);
    std::size_t least_clusters = 0;
    for (std::uint32_t mesh = 0; mesh < scene.mesh_count(); ++mesh) {
        least_clusters +=
            divide_up<std::size_t>(scene.mesh(MeshId{mesh}).primitive_count(), kClusterPrimitives);
    }
    require_memory(static_cast<double>(least_clusters * kClusterBytes), "the meshes");
}

Bounds bounds_of(const Cluster& cluster, int vertex_count) {
    Float3 low{kInfinity, kInfinity, kInfinity}, high{-kInfinity, -kInfinity, -kInfinity};
    float nan_unless_finite = 0;
    for (int vertex = 0; vertex < vertex_count; ++vertex) {
        const float x = cluster.x[vertex], y = cluster.y[vertex], z = cluster.z[vertex];
        low = {std::min(low[0], x), std::min(low[1], y), std::min(low[2], z)};
        high = {std::max(high[0], x), std::max(high[1], y), std::max(high[2], z)};
        nan_unless_finite += x * 0 + y * 0 + z * 0;
    }
    if (std::isnan(nan_unless_finite)) return kUnbounded;
    return narrow_bounds({{low[0], low[1], low[2]}, {high[0], high[1], high[2]}});
}

Quad<float> quad_of(const Float4& value) { return {{value[0], value[1], value[2], value[3]}}; }
Quad<float> quad_of(const Float2& value) { return {{value[0], value[1], 0, 0}}; }

}  // namespace

Bounds narrow_bounds(const Box& box) {
    if (box.empty()) return {};
    const auto narrow = [](Vec3 v) {
        return Quad<float>{
            {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0}};
    };
    return {narrow(box.center()), narrow((box.max - box.min) * 0.5)};
}

PreparedGeometry::PreparedGeometry(const Scene& scene) {
    check_memory(scene);
    std::vector<MeshLayout> layouts(scene.mesh_count());
    parallel_each(layouts.size(), 1, [&](std::size_t index) {
        const auto id = static_cast<MeshId>(index);
        layouts[index] = lay_out_clusters(scene.mesh(id), scene.bounds(id));
    });
    allocate(scene, layouts);
    parallel_each(layouts.size(), 1, [&](std::size_t index) {
        store_layout(layouts[index], meshes[index]);
        orders_[index] = std::move(layouts[index].order);
        layouts[index].runs = {};
        store_vertices(scene, static_cast<MeshId>(index));
    });
}

void PreparedGeometry::allocate(const Scene& scene, const std::vector<MeshLayout>& layouts) {
    // Lanes whose mesh lacks an attribute read entry 0 of the extras, and drop it.
    std::size_t cluster_count = 0, extra_count = 1;
    for (std::size_t index = 0; index < layouts.size(); ++index) {
        const Mesh& mesh = scene.mesh(static_cast<MeshId>(index));
        const std::size_t count = count_clusters(layouts[index]);
        const auto place = [&](const auto& attribute) {
            if (attribute.empty()) return kNoAttribute;
            const std::size_t first =
                std::exchange(extra_count, extra_count + count * kClusterVertices);
            return static_cast<std::int32_t>(first - cluster_count * kClusterVertices);
        };
        meshes.push_back(
            {.attributes = {{place(mesh.colors), place(mesh.uvs[1]), place(mesh.tangents), 0}},
             .first_cluster = static_cast<std::int32_t>(cluster_count),
             .cluster_count = static_cast<std::int32_t>(count)});
        cluster_count += count;
    }
    if (std::max(cluster_count * kClusterVertices, extra_count) >= kMaxPoolEntries) {
        throw InputError(fmt::format("the meshes hold more than {} vertices", kMaxPoolEntries));
    }
    clusters = uninitialized_buffer<Cluster>(cluster_count);
    cluster_bounds = Buffer<Bounds>(cluster_count + kSpareClusters);
    cluster_sizes = uninitialized_buffer<ClusterSize>(cluster_count);
    vertices = uninitialized_buffer<Vertex>(cluster_count * kClusterVertices);
    extras = uninitialized_buffer<Quad<float>>(extra_count);
    extras[0] = {};
    layouts_ = uninitialized_buffer<ClusterLayout>(cluster_count);
    mesh_revisions.resize(layouts.size());
    orders_.resize(layouts.size());
}

void PreparedGeometry::store_layout(const MeshLayout& layout, const MeshRecord& record) {
    std::vector<std::size_t> starts{static_cast<std::size_t>(record.first_cluster)};
    for (const ClusterRun& run : layout.runs) starts.push_back(starts.back() + run.layouts.size());
    parallel_each(layout.runs.size(), 1, [&](std::size_t index) {
        const ClusterRun& run = layout.runs[index];
        for (std::size_t offset = 0; offset < run.layouts.size(); ++offset) {
            layouts_[starts[index] + offset] = run.layouts[offset];
            cluster_sizes[starts[index] + offset] = run.layouts[offset].size;
            clusters[starts[index] + offset].corners = run.corners[offset];
        }
    });
}

void PreparedGeometry::store_cluster(const Mesh& mesh, const MeshRecord& record,
                                     std::size_t cluster) {
    const ClusterLayout& layout = layouts_[cluster];
    const int count = layout.size.vertices;
    const auto first = static_cast<std::ptrdiff_t>(cluster * kClusterVertices);
    Cluster& target = clusters[cluster];
    for (int local = 0; local < count; ++local) {
        const std::uint32_t source = layout.vertices[local];
        const auto [x, y, z] = mesh.positions[source];
        const Float3 normal = mesh.normals.empty() ? Float3{} : mesh.normals[source];
        const Float2 uv = mesh.uvs[0].empty() ? Float2{} : mesh.uvs[0][source];
        target.x[local] = x;
        target.y[local] = y;
        target.z[local] = z;
        vertices[first + local] = {{{x, y, z, uv[0]}}, {{normal[0], normal[1], normal[2], uv[1]}}};
    }
    // Whole vectors are transformed, so the spare lanes hold a real position.
    for (auto* axis : {&target.x, &target.y, &target.z}) {
        std::fill(axis->begin() + count, axis->end(), axis->front());
    }
    cluster_bounds[cluster] = bounds_of(target, count);

    const auto store_extras = [&](const auto& attribute, std::int32_t offset) {
        for (int local = 0; local < count && !attribute.empty(); ++local) {
            extras[first + offset + local] = quad_of(attribute[layout.vertices[local]]);
        }
    };
    store_extras(mesh.colors, record.attributes.x);
    store_extras(mesh.uvs[1], record.attributes.y);
    store_extras(mesh.tangents, record.attributes.z);
}

void PreparedGeometry::store_vertices(const Scene& scene, MeshId id) {
    constexpr std::size_t kGrain = 64;
    const Mesh& mesh = scene.mesh(id);
    MeshRecord& record = meshes[index_of(id)];
    parallel_each(record.cluster_count, kGrain, [&](std::size_t offset) {
        store_cluster(mesh, record, record.first_cluster + offset);
    });
    const std::span parts(cluster_bounds.data() + record.first_cluster, record.cluster_count);
    const bool finite =
        std::ranges::all_of(parts, [](const Bounds& part) { return part.reach.x < kInfinity; });
    record.bounds = finite ? narrow_bounds(scene.bounds(id)) : kUnbounded;
    mesh_revisions[index_of(id)] = scene.vertex_revision(id);
}

void PreparedGeometry::refit(const Scene& scene) {
    parallel_each(meshes.size(), 1, [&](std::size_t index) {
        const auto id = static_cast<MeshId>(index);
        if (mesh_revisions[index] != scene.vertex_revision(id)) store_vertices(scene, id);
    });
}

std::uint32_t PreparedGeometry::source_primitive(std::int32_t mesh, std::int32_t cluster,
                                                 std::int32_t primitive) const {
    const std::uint32_t place = layouts_[cluster].first_primitive + primitive;
    return orders_[mesh].empty() ? place : orders_[mesh][place];
}

}  // namespace rastrum
