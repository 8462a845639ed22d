#include "cuda/device_targets.hpp"

#include <algorithm>

#include "common/support/parallel.hpp"

namespace rastrum::RASTRUM_GPU {
namespace {

/// A band must fill the card several times over, or its last blocks would leave it idle.
constexpr int kBandPixelsPerMultiprocessor = 3072;
constexpr int kMostBands = 8;

/// Rows of a draw's window. Those of each view follow the view's before it.
struct Rows {
    int first, end;
};

/// Where those rows lie in one of the targets' arrays, which has `per_pixel` of T.
template <class T>
std::pair<T*, HostRows> rows_in(T* array, int per_pixel, const Targets& targets,
                                const Window& window, Rows rows) {
    const std::size_t pixel_bytes = per_pixel * sizeof(T);
    return {array + index_in(targets.window, window.x0, window.y0 + rows.first) * per_pixel,
            {width_of(window) * pixel_bytes, static_cast<std::size_t>(rows.end - rows.first),
             width_of(targets.window) * pixel_bytes}};
}

int first_row_of(const DeviceDraw& draw, int strip) {
    return strip / strips_in_view(draw) * height_of(draw.window) +
           strip % strips_in_view(draw) * kStripHeight;
}

void download(Device& device, const Targets& targets, const DeviceDraw& draw, Rows rows,
              Transfer transfer) {
    const auto copy = [&](auto* array, const auto* source, int per_pixel) {
        if (array == nullptr) return;
        const auto [first, shape] = rows_in(array, per_pixel, targets, draw.window, rows);
        device.download(first, source + std::ptrdiff_t{rows.first} * draw.pitch * per_pixel, shape,
                        transfer);
    };
    copy(targets.color, draw.color, 1);
    copy(targets.linear, draw.linear, 1);
    copy(targets.depth, draw.depth, 1);
    copy(targets.keys, draw.keys, draw.data.view.samples);
    copy(targets.layers, draw.layers, draw.data.view.samples);
}

}  // namespace

void DeviceTargets::start(Device& device, const Targets& targets, DeviceDraw& draw) {
    const int samples = draw.data.view.samples;
    const std::size_t count = static_cast<std::size_t>(pixel_count(draw)) * samples;
    if (targets.known_depth == nullptr) {
        draw.keys = keys_.zeroed(device, count);
        return;
    }
    draw.keys = keys_.reserve(device, count);
    const auto [known, shape] =
        rows_in(targets.known_depth, samples, targets, draw.window, {0, height_of(draw.window)});
    device.upload(draw.keys, known, shape);
    forget_ids(device, draw);
}

void DeviceTargets::resolve(Device& device, const Targets& targets, DeviceDraw draw) {
    const int pixels = pixel_count(draw);
    if (targets.color != nullptr) draw.color = color_.reserve(device, pixels);
    if (targets.linear != nullptr) draw.linear = linear_.reserve(device, pixels);
    if (targets.depth != nullptr) draw.depth = depth_.reserve(device, pixels);
    if (targets.layers != nullptr)
        draw.layers =
            layers_.reserve(device, static_cast<std::size_t>(pixels) * draw.data.view.samples);
    draw.wants_keys = targets.keys != nullptr;

    const int strips = strips_in_view(draw) * draw.view_count;
    const int bands = std::clamp(pixels / (kBandPixelsPerMultiprocessor * device.multiprocessors()),
                                 1, kMostBands);
    const int band_strips = divide_up(strips, bands);
    for (draw.first_strip = 0; draw.first_strip < strips; draw.first_strip += band_strips) {
        const int end = std::min(draw.first_strip + band_strips, strips);
        resolve_strips(device, draw, end - draw.first_strip);
        if (end == strips) device.mark("shade");
        download(device, targets, draw,
                 {first_row_of(draw, draw.first_strip), first_row_of(draw, end)},
                 bands > 1 ? Transfer::overlapped : Transfer::in_order);
    }
    if (bands > 1) device.await_transfers();
    device.mark("download");
}

}  // namespace rastrum::RASTRUM_GPU
