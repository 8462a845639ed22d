#include "common/render/surfaces.hpp"

#include "common/stages/viewport-inl.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

float view_distance(const FrameView& frame, Subpixel<std::int32_t> at, float z) {
    const Ndc<float> ndc = to_ndc<float>(frame.view, at);
    return static_cast<float>(-frame.unproject(ndc.x, ndc.y, z).z);
}

void describe_row(const DrawCall& call, const Surfaces& surfaces, std::size_t first_sample,
                  int row) {
    const View& view = call.frame.view;
    const SceneData scene = call.scene.data();
    std::uint32_t slot = 0;
    SlotOwner owner{};
    for (int column = call.window.x0; column <= call.window.x1; ++column) {
        for (int sample = 0; sample < view.samples; ++sample) {
            const std::size_t place =
                index_in(call.targets.window, column, row) * view.samples + sample;
            const Key key = call.targets.keys[place];
            if (id_of(key) == 0) continue;
            const std::size_t index = first_sample + place;
            if (slot_of(id_of(key)) != slot) {
                slot = slot_of(id_of(key));
                owner = owner_of(scene, call.batch.data(), slot);
            }
            surfaces.z_buffer[index] = depth_of(key);
            surfaces.depth[index] = view_distance(
                call.frame, position_in_pixel(column, row, view.sample_offsets[sample]),
                depth_of(key));
            surfaces.instance[index] = call.batch.numbers[owner.instance] + 1;
            surfaces.primitive[index] =
                call.scene.geometry().source_primitive(call.batch.instances[owner.instance].mesh(),
                                                       owner.cluster, primitive_of(id_of(key)));
        }
    }
}

}  // namespace

Surfaces allocate_surfaces(const Window& window, int samples) {
    const std::size_t count = area_of(window) * samples;
    return {samples,
            Buffer<float>(count),
            Buffer<float>(count),
            Buffer<std::uint32_t>(count),
            Buffer<std::uint32_t>(count),
            Buffer<std::uint32_t>(count)};
}

void describe_surfaces(const DrawCall& call, const Surfaces& surfaces, std::size_t first_sample) {
    constexpr std::size_t kGrainRows = 8;
    parallel_each(height_of(call.window), kGrainRows, [&](std::size_t offset) {
        describe_row(call, surfaces, first_sample, call.window.y0 + static_cast<int>(offset));
    });
}

}  // namespace rastrum
