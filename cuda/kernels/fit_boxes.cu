/// Fits an oriented box to each cluster, when it is uploaded.

#include "cuda/kernels/grid.cuh"

namespace rastrum::RASTRUM_GPU {
namespace {

constexpr unsigned kThreads = 64;

RASTRUM_KERNEL(kThreads, 4) fit_boxes_kernel(RASTRUM_ARGUMENT BoxFitting job) {
    const std::uint32_t cluster = job.first + thread_in_grid();
    if (cluster < job.end)
        job.boxes[cluster] = fit_box(job.clusters[cluster], job.sizes[cluster].primitives);
}

}  // namespace

void fit_boxes(Device& device, const BoxFitting& job) {
    if (job.first < job.end)
        launch(device, fit_boxes_kernel, blocks_for(job.end - job.first, kThreads), kThreads, job);
}

}  // namespace rastrum::RASTRUM_GPU
