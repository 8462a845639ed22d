#include "common/render/frame_routine.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/prepare/environment.hpp"
#include "common/render/occlusion.hpp"
#include "common/render/shadow_maps.hpp"
#include "common/render/surfaces.hpp"
#include "common/support/stage_clock.hpp"

namespace rastrum {
namespace {

Window window_of(const View& view, const std::optional<Region>& region) {
    if (!region) return {0, 0, view.width - 1, view.height - 1};
    const auto [x, y, size] = *region;
    if (std::min(x, y) < 0 || std::min(size.width, size.height) < 1 ||
        size.width > view.width - x || size.height > view.height - y) {
        throw InputError(fmt::format("the region {}x{} at {},{} is not within the {}x{} image",
                                     size.width, size.height, x, y, view.width, view.height));
    }
    return {x, y, x + size.width - 1, y + size.height - 1};
}

}  // namespace

/// The scene without its transmissive surfaces, before exposure and tone mapping.
HostImage FrameRoutine::draw_backdrop(const FrameView& frame) {
    constexpr int kLongestSide = 2048;
    const Size size = capped_size(frame.view, kLongestSide);
    FrameView behind = frame;
    behind.view = view_through(drawer_.scene().hierarchy(), frame.view_from_world,
                               frame.clip_from_view, size, frame.view.samples)
                      .view;
    behind.styles.skipped = style::kTransmissive;
    View& view = behind.view;
    view.shading = Shading::automatic;
    view.needs_positions = true;
    view.lighting = frame.view.lighting;
    view.lighting.exposure = 1;
    view.lighting.tone_map = ToneMap::none;
    view.lighting.brightest = std::numeric_limits<float>::max();
    // Glass cannot be partly transparent, so where the background is, it shows the default one.
    const auto grey = static_cast<float>(linear_from_srgb(kDefaultBackground.r / 255.0) *
                                         (1 - frame.view.background.w));
    view.background = {frame.view.background.x + grey, frame.view.background.y + grey,
                       frame.view.background.z + grey, 1};

    HostImage backdrop(mip_sizes(size, 1), 0.5F);
    drawer_.draw(behind, window_of(view, {}),
                 {.linear = reinterpret_cast<Color*>(backdrop.texels.data())});
    backdrop.fill_mips();
    return backdrop;
}

void FrameRoutine::add_lighting(const Presentation& presentation, const Look& look,
                                FrameView& frame) {
    const PreparedHierarchy& hierarchy = drawer_.scene().hierarchy();
    frame.set_image(ImageKind::reflectance, reflectance_table());
    if (const auto* panorama = std::get_if<LinearImage>(&look.environment)) {
        if (panorama->pixels.empty() || panorama->pixels.data() != panorama_.pixels.data() ||
            panorama->size != panorama_.size) {
            filtered_panorama_ = filter_panorama(*panorama);
            panorama_ = *panorama;
        }
        frame.set_image(ImageKind::environment, filtered_panorama_);
    }
    if (hierarchy.bounds.front().empty()) return;
    if (look.shadows && !frame.lights.empty()) add_shadow_maps(drawer_, frame);
    if (look.ambient_occlusion) add_ambient_occlusion(drawer_, frame);
    if (look.ground) add_ground_shadow(drawer_, presentation.up, frame);
    if ((hierarchy.styles & style::kTransmissive) != 0)
        frame.set_image(ImageKind::backdrop, draw_backdrop(frame));
}

Frame FrameRoutine::draw(const Presentation& presentation, const Camera& camera,
                         const RenderOptions& options) {
    const PreparedHierarchy& hierarchy = drawer_.scene().hierarchy();
    FrameView view = make_frame_view(hierarchy, presentation, camera, options);
    const Window window = window_of(view.view, options.region);
    drawer_.times.clear();
    if (options.shading == Shading::automatic) {
        Stopwatch clock;
        add_lighting(presentation, options.look, view);
        drawer_.times = {{"lighting", clock.lap()}};
    }

    Frame frame;
    const Size size{width_of(window), height_of(window)};
    if (options.color == ColorOutput::linear) {
        frame.linear = {size, drawer_.memory().take<Color>(size.pixel_count())};
    } else {
        frame.color = {size, drawer_.memory().take<Rgba8>(size.pixel_count())};
    }
    const bool second_draw =
        options.surfaces == SurfaceOutput::pixel_centers && options.samples > 1;
    if (options.surfaces != SurfaceOutput::none)
        frame.surfaces = allocate_surfaces(window, options);
    drawer_.draw(view, window,
                 {frame.color.pixels.data(), frame.linear.pixels.data(), nullptr,
                  second_draw ? Surfaces{} : frame.surfaces});
    if (second_draw) {
        const Size whole{view.view.width, view.view.height};
        drawer_.draw(view_through(hierarchy, view.view_from_world, view.clip_from_view, whole, 1),
                     window, {.surfaces = frame.surfaces});
    }
    frame.stage_times = std::move(drawer_.times);
    return frame;
}

}  // namespace rastrum
