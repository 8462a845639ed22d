/// Clipping, lines, points, masks and blending. A block takes a cluster, and each thread takes one
/// primitive through the same assembly as the reference.

#include "common/stages/assemble-inl.hpp"
#include "cuda/kernels/scan.cuh"

namespace rastrum::RASTRUM_GPU {
namespace {

constexpr unsigned kBlocksPerMultiprocessor = 4;

template <SampleTest Test>
struct PrimitiveOutput {
    RASTRUM_DEVICE_CALL void draw(const TriangleSetup<float>& setup) const {
        draw_or_queue<Test>(device_draw, {setup, source});
    }

    RASTRUM_DEVICE_CALL void draw(const ThinLine& line) const {
        for_each_pixel(line, device_draw.window, [&](int column, int row) {
            put_sample<Test>(device_draw, source, column, row, 0,
                             depth_at(line.depth, center_of(column, row)));
        });
    }

    const DeviceDraw& device_draw;
    Source source;
};

template <SampleTest Test>
RASTRUM_KERNEL(kClusterPrimitives, kBlocksPerMultiprocessor) other_clusters_kernel(
    RASTRUM_ARGUMENT DeviceDraw draw) {
    const ShadingData& data = draw.data;
    const auto primitive = static_cast<std::int32_t>(thread_in_block());
    const std::uint32_t job_count = size_of(draw.other_clusters);
    for (std::uint32_t index = block_in_grid(); index < job_count; index += grid_size()) {
        const ClusterJob job = draw.other_clusters.items[index];
        if (primitive >= job.primitives) continue;
        const ClipCorners corners =
            transform_primitive(fetch_transform<float>(data.instances, job.instance),
                                data.scene.clusters[job.cluster], primitive);
        const PrimitiveOutput<Test> output{draw, source_of(draw, job, primitive)};
        assemble(data.view, corners, job.style,
                 data.scene.materials[data.instances[job.instance].material()], output);
    }
}

}  // namespace

void draw_other_clusters(Device& device, const DeviceDraw& draw, SampleTest test) {
    with_constant(test, [&](auto constant) {
        launch(device, other_clusters_kernel<decltype(constant)::value>,
               device.multiprocessors() * kBlocksPerMultiprocessor, kClusterPrimitives, draw);
    });
}

}  // namespace rastrum::RASTRUM_GPU
