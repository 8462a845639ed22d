#pragma once

#include "common/stages/shade-inl.hpp"
#include "cuda/kernels/grid.cuh"

/// Scan conversion into the z-buffer, by one lane or by a warp.
namespace rastrum::RASTRUM_GPU {

RASTRUM_DEVICE bool is_masked(Source source) { return (source.style & style::kMasked) != 0; }

/// The z-test, or a place in a pixel's list. No result depends on the order of threads.
template <SampleTest Test>
RASTRUM_DEVICE void put_sample(const DeviceDraw& draw, Source source, int column, int row,
                               int sample, float depth) {
    const std::int32_t pixel = pixel_index(draw, source.view, column, row);
    Key* nearest = draw.keys + (pixel * draw.data.view.samples + sample);
    const Key key = make_key(depth, source.id);
    if constexpr (Test == SampleTest::blend) {
        if (key <= *nearest) return;
        const FragmentLists& lists = draw.lists;
        const std::uint32_t place = atomic_add(lists.counts + pixel, 1U);
        if (lists.fragments != nullptr)
            lists.fragments[lists.starts[pixel] + place] = {key, sample, {}};
    } else {
        if (Test == SampleTest::depth_and_mask && is_masked(source) &&
            (key <= atomic_load(nearest) ||
             !passes_alpha_mask(draw.data, draw.slot_owners[slot_of(source.id)], source.id, column,
                                row))) {
            return;
        }
        atomic_max(nearest, key);
    }
}

/// One lane tests every sample of the box. W is the type of an edge value.
template <SampleTest Test, class W>
RASTRUM_DEVICE void scan_alone(const DeviceDraw& draw, const TriangleJob& job) {
    const View& view = draw.data.view;
    for (int sample = 0; sample < view.samples; ++sample) {
        const PixelRect<int> pixels =
            intersection(pixels_of_sample(view, job.setup.box, sample), draw.window);
        if (is_empty(pixels)) continue;
        // One flat loop keeps the lanes of a warp together, whatever the shapes of their boxes.
        for (int column = pixels.x0, row = pixels.y0; row <= pixels.y1;) {
            const auto at = position_in_pixel(column, row, view.sample_offsets[sample]);
            if (covers<W>(job.setup.edges, at)) {
                put_sample<Test>(draw, job.source, column, row, sample,
                                 depth_at(job.setup.depth, at));
            }
            row += column == pixels.x1 ? 1 : 0;
            column = column == pixels.x1 ? pixels.x0 : column + 1;
        }
    }
}

/// Whether no edge rejects the whole rectangle.
RASTRUM_DEVICE bool may_touch(const View& view, const TriangleSetup<float>& triangle,
                              const PixelRect<int>& pixels) {
    const auto low =
        position_in_pixel(pixels.x0, pixels.y0, {view.least_offset, view.least_offset});
    const auto high =
        position_in_pixel(pixels.x1, pixels.y1, {view.greatest_offset, view.greatest_offset});
    const auto best = [&](const Edge<std::int32_t>& edge) {
        return edge_value<std::int64_t>(
            edge, {edge.dy < 0 ? high.x : low.x, edge.dx > 0 ? high.y : low.y});
    };
    return (best(triangle.edges[0]) | best(triangle.edges[1]) | best(triangle.edges[2])) >= 0;
}

/// A stamp is the rectangle of pixels that holds a warp's 32 samples. The lanes first test 4x8
/// stamps, one each, and then take a sample each in those that the triangle touches.
template <SampleTest Test>
RASTRUM_DEVICE void scan_together(const DeviceDraw& draw, const TriangleJob& job,
                                  const PixelRect<int>& pixels) {
    const View& view = draw.data.view;
    const int lane = lane_in_warp();
    const int sample_bits = lowest_bit(view.samples);
    const int width_bits = 3 - (sample_bits + 1) / 2, height_bits = 2 - sample_bits / 2;
    const int sample = lane & (view.samples - 1), pixel = lane >> sample_bits;
    const int own_x = pixel & ((1 << width_bits) - 1), own_y = pixel >> width_bits;
    const Subpixel<std::int32_t> offset = view.sample_offsets[sample];

    for (int top = pixels.y0; top <= pixels.y1; top += 8 << height_bits) {
        for (int left = pixels.x0; left <= pixels.x1; left += 4 << width_bits) {
            const auto corner_of = [&](int stamp) {
                return Subpixel<int>{left + ((stamp & 3) << width_bits),
                                     top + (stamp >> 2 << height_bits)};
            };
            const auto [x, y] = corner_of(lane);
            const PixelRect<int> stamp = intersection(
                PixelRect<int>{x, y, x + (1 << width_bits) - 1, y + (1 << height_bits) - 1},
                pixels);
            std::uint32_t touched = ballot(!is_empty(stamp) && may_touch(view, job.setup, stamp));
            for (; touched != 0; touched &= touched - 1) {
                const Subpixel<int> corner = corner_of(lowest_bit(touched));
                const int column = corner.x + own_x, row = corner.y + own_y;
                const auto at = position_in_pixel(column, row, offset);
                if (column <= pixels.x1 && row <= pixels.y1 &&
                    covers<std::int64_t>(job.setup.edges, at)) {
                    put_sample<Test>(draw, job.source, column, row, sample,
                                     depth_at(job.setup.depth, at));
                }
            }
        }
    }
}

/// The largest `sample_span` that a lane draws alone. A warp would need as long to start on it.
inline constexpr int kLaneSpan = 8;

/// Draws a small triangle, and queues a larger one. A full queue never drops geometry.
template <SampleTest Test>
RASTRUM_DEVICE void draw_or_queue(const DeviceDraw& draw, const TriangleJob& job) {
    // A masked sample costs a texture lookup, which is better spread over a warp.
    const bool masked = Test == SampleTest::depth_and_mask && is_masked(job.source);
    const int span =
        sample_span(offsets_of(draw.data.view, draw.data.view.samples), job.setup.box, draw.window);
    if (span <= (masked ? 1 : kLaneSpan) && extent_of(job.setup.box) <= kCompactExtent) {
        scan_alone<Test, std::int32_t>(draw, job);
    } else if (span > 0 && !try_push(draw.triangles, job)) {
        scan_alone<Test, std::int64_t>(draw, job);
    }
}

/// Calls `launch_for` with the test as a constant.
template <class Launch>
void with_constant(SampleTest test, Launch launch_for) {
    if (test == SampleTest::depth)
        launch_for(std::integral_constant<SampleTest, SampleTest::depth>{});
    if (test == SampleTest::blend)
        launch_for(std::integral_constant<SampleTest, SampleTest::blend>{});
    if (test == SampleTest::depth_and_mask) {
        launch_for(std::integral_constant<SampleTest, SampleTest::depth_and_mask>{});
    }
}

}  // namespace rastrum::RASTRUM_GPU
