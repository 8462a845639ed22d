/// The kernels that take a pixel or a sample for each thread.

#include "common/stages/background-inl.hpp"
#include "common/stages/shade-inl.hpp"
#include "cuda/kernels/grid.cuh"

namespace rastrum::RASTRUM_GPU {
namespace {

constexpr unsigned kThreads = 128;

/// A block shades 32x4 pixels and a warp 8x4, which keeps its lanes on few triangles and texels.
constexpr int kBlockWidth = 32, kWarpWidth = 8;

RASTRUM_KERNEL(kThreads, 1) forget_ids_kernel(RASTRUM_ARGUMENT DeviceDraw draw) {
    const auto index = static_cast<std::int32_t>(thread_in_grid());
    if (index < pixel_count(draw) * draw.data.view.samples) {
        draw.keys[index] = make_key(depth_of(draw.keys[index]), 0);
    }
}

/// The order of the lists does not matter, so atomic sums do the work of a scan.
RASTRUM_KERNEL(kThreads, 1) allocate_lists_kernel(RASTRUM_ARGUMENT DeviceDraw draw) {
    struct Claim {
        std::uint64_t count, start;
    };
    auto& claim = shared_memory<Claim>();
    const FragmentLists& lists = draw.lists;
    const auto pixel = static_cast<std::int32_t>(thread_in_grid());
    if (thread_in_block() == 0) claim.count = 0;
    sync_block();
    const std::uint64_t count = pixel < pixel_count(draw) ? lists.counts[pixel] : 0;
    const std::uint64_t place = count > 0 ? atomic_add(&claim.count, count) : 0;
    sync_block();
    if (thread_in_block() == 0) claim.start = atomic_add(lists.total, claim.count);
    sync_block();
    if (pixel < pixel_count(draw)) {
        lists.starts[pixel] = static_cast<std::uint32_t>(claim.start + place);
        lists.counts[pixel] = 0;
    }
}

/// The general form takes several views and blended fragments. The other reads its one view from
/// the kernel's argument, which costs no loads.
template <bool General, ShadingKind Kind>
RASTRUM_KERNEL(kThreads, Kind == ShadingKind::plain && !General ? 5 : 4) resolve_kernel(
    RASTRUM_ARGUMENT DeviceDraw draw) {
    const int blocks_across = divide_up(draw.pitch, kBlockWidth);
    const auto block = static_cast<int>(block_in_grid()),
               warp = static_cast<int>(thread_in_block()) / kWarpSize;
    const int column = draw.window.x0 + block % blocks_across * kBlockWidth + warp * kWarpWidth +
                       lane_in_warp() % kWarpWidth;
    const int strip = draw.first_strip + block / blocks_across;
    const int own_view = General ? strip / strips_in_view(draw) : 0;
    const int row = draw.window.y0 + (strip - own_view * strips_in_view(draw)) * kStripHeight +
                    lane_in_warp() / kWarpWidth;
    if (column > draw.window.x1 || row > draw.window.y1) return;

    const ShadingData& data = General ? draw.views[own_view].data : draw.data;
    const View& view = data.view;
    const std::int32_t pixel = pixel_index(draw, own_view, column, row);
    Key* keys = draw.keys + pixel * view.samples;
    std::span<BlendedFragment> fragments;
    if (General && draw.lists.fragments != nullptr)
        fragments = {draw.lists.fragments + draw.lists.starts[pixel], draw.lists.counts[pixel]};

    if (draw.depth != nullptr) draw.depth[pixel] = depth_of(keys[0]);
    if (draw.color != nullptr || draw.linear != nullptr) {
        const auto shade = [&](PrimitiveId id, Subpixel<std::int32_t> at) {
            return shade_fragment<Kind>(data, draw.slot_owners[slot_of(id)], id, at);
        };
        const bool varies = Kind == ShadingKind::materials && view.lighting.varies_background();
        const Vector4<float> background =
            varies ? background_at<float>(view, column, row) : view.background;
        const Vector4<float> color =
            resolve_pixel(view, column, row, keys, fragments, background, shade);
        if (draw.color != nullptr) draw.color[pixel] = encode(view, color);
        if (draw.linear != nullptr) draw.linear[pixel] = {with_straight_alpha(view, color)};
    }
    for (int sample = 0; sample < view.samples && draw.wants_keys; ++sample) {
        const NearestSurface nearest = nearest_surface(keys[sample], fragments, sample);
        keys[sample] =
            nearest.key - (General && id_of(nearest.key) != 0 ? draw.views[own_view].id_shift : 0);
        if (draw.layers != nullptr) draw.layers[pixel * view.samples + sample] = nearest.layers;
    }
}

}  // namespace

void forget_ids(Device& device, const DeviceDraw& draw) {
    launch(device, forget_ids_kernel,
           blocks_for(pixel_count(draw) * draw.data.view.samples, kThreads), kThreads, draw);
}

void allocate_lists(Device& device, const DeviceDraw& draw) {
    launch(device, allocate_lists_kernel, blocks_for(pixel_count(draw), kThreads), kThreads, draw);
}

void resolve_strips(Device& device, const DeviceDraw& draw, int count) {
    const bool general = draw.view_count > 1 || draw.lists.fragments != nullptr;
    const auto plain = general ? resolve_kernel<true, ShadingKind::plain>
                               : resolve_kernel<false, ShadingKind::plain>;
    const auto materials = general ? resolve_kernel<true, ShadingKind::materials>
                                   : resolve_kernel<false, ShadingKind::materials>;
    launch(device, draw.data.view.shading == Shading::automatic ? materials : plain,
           blocks_for(draw.pitch, kBlockWidth) * count, kThreads, draw);
}

}  // namespace rastrum::RASTRUM_GPU
