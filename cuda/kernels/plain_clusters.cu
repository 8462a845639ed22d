/// The path of most triangles. A warp takes a cluster: it transforms each vertex once into shared
/// memory, rejects triangles, packs those that are left, and each lane draws or queues one.

#include "cuda/kernels/scan.cuh"

namespace rastrum::RASTRUM_GPU {
namespace {

constexpr unsigned kThreads = 128;
constexpr unsigned kBlocksPerMultiprocessor = 8;

struct WarpMemory {
    struct alignas(8) Pair : Subpixel<std::int32_t> {};
    std::array<Pair, kClusterVertices> positions;
    std::array<std::uint32_t, kClusterVertices> gaps;
    std::array<float, kClusterVertices> depths;
    std::array<std::int32_t, kClusterPrimitives> survivors;

    RASTRUM_DEVICE ScreenTriangle<float> triangle(std::int32_t corners) const {
        const auto vertex = [&](int corner) {
            const std::int32_t index = corner_index(corners, corner);
            return ScreenVertex<float>{positions[index], depths[index]};
        };
        return {vertex(0), vertex(1), vertex(2)};
    }
};

/// The low bits of a word that tell apart the columns' gaps. A window has at most 2^25 samples,
/// so the rest tell apart the rows'.
RASTRUM_DEVICE std::uint32_t column_bits(const DeviceDraw& draw) {
    return (2U << highest_bit(draw.pitch * draw.data.view.samples)) - 1;
}

RASTRUM_DEVICE void transform_vertices(const DeviceDraw& draw, const ClusterJob& job,
                                       WarpMemory& memory) {
    const Cluster& cluster = draw.data.scene.clusters[job.cluster];
    const Transform<float> transform = fetch_transform<float>(draw.data.instances, job.instance);
    RASTRUM_UNROLL
    for (int first = 0; first < kClusterVertices; first += kWarpSize) {
        const int index = first + lane_in_warp();
        const ScreenVertex<float> vertex =
            to_screen(draw.data.view, to_clip(transform, position_in(cluster, index)));
        memory.positions[index] = {vertex.at};
        const auto [column, row] = sample_gap(draw.data.view, vertex.at, draw.window);
        memory.gaps[index] = (column & column_bits(draw)) + row * (column_bits(draw) + 1);
        memory.depths[index] = vertex.z;
    }
}

/// Returns how many triangles cross both a column and a row of samples.
RASTRUM_DEVICE int pack_survivors(const DeviceDraw& draw, const ClusterJob& job,
                                  WarpMemory& memory) {
    const Cluster& cluster = draw.data.scene.clusters[job.cluster];
    const int lane = lane_in_warp();
    int count = 0;
    for (int index = lane; index - lane < job.primitives; index += kWarpSize) {
        // The corners past the last triangle are all 0, which crosses nothing.
        const std::int32_t corners = cluster.corners[index];
        const auto gaps = [&](int corner) { return memory.gaps[corner_index(corners, corner)]; };
        const std::uint32_t crossed = (gaps(0) ^ gaps(1)) | (gaps(0) ^ gaps(2));
        const bool survives = (crossed & column_bits(draw)) != 0 && crossed > column_bits(draw);
        const std::uint32_t votes = ballot(survives);
        if (survives) {
            memory.survivors[count + count_bits(votes & ((1U << lane) - 1))] =
                corners | index << kIndexShift;
        }
        count += count_bits(votes);
    }
    return count;
}

RASTRUM_KERNEL(kThreads, kBlocksPerMultiprocessor) plain_clusters_kernel(
    RASTRUM_ARGUMENT DeviceDraw draw) {
    WarpMemory& memory =
        shared_memory<std::array<WarpMemory, kThreads / kWarpSize>>()[thread_in_block() /
                                                                      kWarpSize];
    const std::uint32_t job_count = size_of(draw.plain_clusters);
    for (std::uint32_t index = warp_in_grid(); index < job_count; index += warps_in_grid()) {
        const ClusterJob job = draw.plain_clusters.items[index];
        transform_vertices(draw, job, memory);
        sync_warp();
        const int count = pack_survivors(draw, job, memory);
        sync_warp();
        for (int place = lane_in_warp(); place < count; place += kWarpSize) {
            const std::int32_t survivor = memory.survivors[place];
            const ScreenTriangle<float> triangle = memory.triangle(survivor);
            const auto area = doubled_area<std::int64_t>(triangle);
            if (is_culled(area, job.style)) continue;
            draw_or_queue<SampleTest::depth>(draw, {set_up(triangle, static_cast<float>(area)),
                                                    source_of(draw, job, survivor >> kIndexShift)});
        }
        sync_warp();
    }
}

}  // namespace

void draw_plain_clusters(Device& device, const DeviceDraw& draw) {
    launch(device, plain_clusters_kernel, device.multiprocessors() * kBlocksPerMultiprocessor,
           kThreads, draw);
}

}  // namespace rastrum::RASTRUM_GPU
