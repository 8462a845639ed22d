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

/// A vertex's gaps among the columns and the rows of samples, in one word. A window has at most
/// 2^25 samples, so both fit.
class GapCode {
public:
    RASTRUM_DEVICE explicit GapCode(const DeviceDraw& draw)
        : column_bits_((2U << highest_bit(draw.pitch * draw.data.view.samples)) - 1) {}

    RASTRUM_DEVICE std::uint32_t of(Subpixel<std::int32_t> gap) const {
        return (gap.x & column_bits_) + gap.y * (column_bits_ + 1);
    }
    /// These take the bits in which some words differ.
    RASTRUM_DEVICE bool crosses_column(std::uint32_t differing) const {
        return (differing & column_bits_) != 0;
    }
    RASTRUM_DEVICE bool crosses_row(std::uint32_t differing) const {
        return differing > column_bits_;
    }

private:
    std::uint32_t column_bits_;
};

RASTRUM_DEVICE void transform_vertices(const DeviceDraw& draw, const ClusterJob& job, GapCode code,
                                       WarpMemory& memory) {
    constexpr int kSteps = kClusterVertices / kWarpSize;
    const Cluster& cluster = draw.data.scene.clusters[job.cluster];
    const Transform<float> transform = fetch_transform<float>(draw.data.instances, job.instance);
    std::array<Vector3<float>, kSteps> positions;
    RASTRUM_UNROLL
    for (int step = 0; step < kSteps; ++step)
        positions[step] = position_in(cluster, step * kWarpSize + lane_in_warp());
    RASTRUM_UNROLL
    for (int step = 0; step < kSteps; ++step) {
        const int index = step * kWarpSize + lane_in_warp();
        const ScreenVertex<float> vertex =
            to_screen(draw.data.view, to_clip(transform, positions[step]));
        memory.positions[index] = {vertex.at};
        memory.gaps[index] = code.of(sample_gap(draw.data.view, vertex.at, draw.window));
        memory.depths[index] = vertex.z;
    }
}

/// Returns how many triangles cross both a column and a row of samples.
RASTRUM_DEVICE int pack_survivors(const DeviceDraw& draw, const ClusterJob& job, GapCode code,
                                  WarpMemory& memory) {
    constexpr int kSteps = kClusterPrimitives / kWarpSize;
    const Cluster& cluster = draw.data.scene.clusters[job.cluster];
    const int lane = lane_in_warp();
    std::array<std::int32_t, kSteps> own_corners;
    RASTRUM_UNROLL
    for (int step = 0; step < kSteps; ++step)
        own_corners[step] = cluster.corners[step * kWarpSize + lane];

    int count = 0;
    RASTRUM_UNROLL
    for (int step = 0; step < kSteps; ++step) {
        if (step * kWarpSize >= job.primitives) break;
        // The corners past the last triangle are all 0, which crosses nothing.
        const std::int32_t corners = own_corners[step];
        const auto gaps = [&](int corner) { return memory.gaps[corner_index(corners, corner)]; };
        const std::uint32_t differing = (gaps(0) ^ gaps(1)) | (gaps(0) ^ gaps(2));
        const bool survives = code.crosses_column(differing) && code.crosses_row(differing);
        const std::uint32_t votes = ballot(survives);
        if (survives) {
            memory.survivors[count + count_bits(votes & ((1U << lane) - 1))] =
                corners | (step * kWarpSize + lane) << kIndexShift;
        }
        count += count_bits(votes);
    }
    return count;
}

struct HeldTriangle {
    ScreenTriangle<float> triangle;
    Source source;
};

RASTRUM_DEVICE void draw_held(const DeviceDraw& draw, const HeldTriangle& held) {
    const auto area = doubled_area<std::int64_t>(held.triangle);
    if (is_culled(area, held.source.style)) return;
    draw_or_queue<SampleTest::depth>(
        draw, {set_up(held.triangle, static_cast<float>(area)), held.source});
}

/// A distant cluster has few survivors, so lanes hold theirs until the whole warp has one.
RASTRUM_KERNEL(kThreads, kBlocksPerMultiprocessor) plain_clusters_kernel(
    RASTRUM_ARGUMENT DeviceDraw draw) {
    WarpMemory& memory =
        shared_memory<std::array<WarpMemory, kThreads / kWarpSize>>()[thread_in_block() /
                                                                      kWarpSize];
    const int lane = lane_in_warp();
    const GapCode code(draw);
    HeldTriangle held{};
    int holders = 0;
    const std::uint32_t job_count = size_of(draw.plain_clusters);
    for (std::uint32_t index = warp_in_grid(); index < job_count; index += warps_in_grid()) {
        const ClusterJob job = draw.plain_clusters.items[index];
        transform_vertices(draw, job, code, memory);
        sync_warp();
        const int count = pack_survivors(draw, job, code, memory);
        sync_warp();
        // The place that lane 0 would take, were it free.
        for (int first = -holders;; first += kWarpSize) {
            if (const int place = first + lane; place >= 0 && place < count) {
                const std::int32_t survivor = memory.survivors[place];
                held = {memory.triangle(survivor), source_of(draw, job, survivor >> kIndexShift)};
            }
            holders = count - first;
            if (holders < kWarpSize) break;
            draw_held(draw, held);
        }
        sync_warp();
    }
    if (lane < holders) draw_held(draw, held);
}

}  // namespace

void draw_plain_clusters(Device& device, const DeviceDraw& draw) {
    launch(device, plain_clusters_kernel, device.multiprocessors() * kBlocksPerMultiprocessor,
           kThreads, draw);
}

}  // namespace rastrum::RASTRUM_GPU
