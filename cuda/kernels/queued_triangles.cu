/// Triangles that are too large for a lane. A warp draws a medium one, and cuts a large one into
/// cells that other warps draw.

#include "cuda/kernels/scan.cuh"

namespace rastrum::RASTRUM_GPU {
namespace {

constexpr unsigned kThreads = 128;
/// Testing a mask takes twice the registers. The emulator ignores launch bounds.
template <SampleTest Test>
[[maybe_unused]] constexpr unsigned kBlocksPerMultiprocessor =
    Test == SampleTest::depth_and_mask ? 5 : 8;

/// In pixels. A masked sample costs about ten times as much as a plain one.
template <SampleTest Test>
RASTRUM_DEVICE int cell_side(const TriangleJob& job) {
    return Test == SampleTest::depth_and_mask && is_masked(job.source) ? 8 : 32;
}

RASTRUM_DEVICE PixelRect<int> pixels_of(const DeviceDraw& draw, const TriangleJob& job) {
    return intersection(pixels_of_any_sample(draw.data.view, job.setup.box), draw.window);
}

RASTRUM_DEVICE PixelRect<int> cell_at(int column, int row, int side, const PixelRect<int>& pixels) {
    return intersection(PixelRect<int>{column, row, column + side - 1, row + side - 1}, pixels);
}

template <SampleTest Test>
RASTRUM_KERNEL(kThreads, std::min(kBlocksPerMultiprocessor<Test>, 6U)) triangles_kernel(
    RASTRUM_ARGUMENT DeviceDraw draw) {
    const std::uint32_t job_count = size_of(draw.triangles);
    for (std::uint32_t index = warp_in_grid(); index < job_count; index += warps_in_grid()) {
        const TriangleJob job = draw.triangles.items[index];
        const PixelRect<int> pixels = pixels_of(draw, job);
        const int side = cell_side<Test>(job);
        const int across = (pixels.x1 - pixels.x0) / side + 1;
        const int count = across * ((pixels.y1 - pixels.y0) / side + 1);
        const auto cell_number = [&](int number) {
            return cell_at(pixels.x0 + number % across * side, pixels.y0 + number / across * side,
                           side, pixels);
        };
        for (int first = 0; first < count; first += kWarpSize) {
            // The cells that this warp draws: a lone one, or those that a full queue refuses.
            std::uint32_t kept = 1;
            if (count > 1) {
                const PixelRect<int> cell = cell_number(first + lane_in_warp());
                kept = ballot(!is_empty(cell) && may_touch(draw.data.view, job.setup, cell) &&
                              !try_push(draw.cells, {index, static_cast<std::uint16_t>(cell.x0),
                                                     static_cast<std::uint16_t>(cell.y0)}));
            }
            for (; kept != 0; kept &= kept - 1) {
                scan_together<Test>(draw, job,
                                    count > 1 ? cell_number(first + lowest_bit(kept)) : pixels);
            }
        }
    }
}

template <SampleTest Test>
RASTRUM_KERNEL(kThreads, kBlocksPerMultiprocessor<Test>) cells_kernel(
    RASTRUM_ARGUMENT DeviceDraw draw) {
    const std::uint32_t job_count = size_of(draw.cells);
    for (std::uint32_t index = warp_in_grid(); index < job_count; index += warps_in_grid()) {
        const CellJob cell = draw.cells.items[index];
        const TriangleJob job = draw.triangles.items[cell.triangle];
        scan_together<Test>(
            draw, job, cell_at(cell.column, cell.row, cell_side<Test>(job), pixels_of(draw, job)));
    }
}

}  // namespace

void draw_queued_triangles(Device& device, const DeviceDraw& draw, SampleTest test) {
    // More blocks than fit at once, so that those with small triangles make way for others.
    const unsigned blocks = device.multiprocessors() * 32;
    with_constant(test, [&](auto constant) {
        launch(device, triangles_kernel<decltype(constant)::value>, blocks, kThreads, draw);
        launch(device, cells_kernel<decltype(constant)::value>, blocks, kThreads, draw);
    });
}

}  // namespace rastrum::RASTRUM_GPU
