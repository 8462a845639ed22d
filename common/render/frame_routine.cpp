#include "common/render/frame_routine.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/prepare/environment.hpp"
#include "common/render/occlusion.hpp"
#include "common/render/shadow_maps.hpp"
#include "common/render/surfaces.hpp"
#include "common/support/parallel.hpp"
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

std::vector<FrameView> views_of(const PreparedHierarchy& hierarchy,
                                const Presentation& presentation, std::span<const Camera> cameras,
                                const RenderOptions& options) {
    constexpr std::size_t kGrain = 32;
    std::vector<FrameView> views(cameras.size());
    parallel_each(cameras.size(), kGrain, [&](std::size_t index) {
        views[index] = make_frame_view(hierarchy, presentation, cameras[index], options);
    });
    return views;
}

/// The arrays of several frames, one after another.
struct FrameStack {
    Buffer<Rgba8> color;
    Buffer<Color> linear;
    Surfaces surfaces;

    Frame frame(std::size_t index, Size size) const {
        const std::size_t count = size.pixel_count(), first = index * count;
        Frame frame{.surfaces = slice_of(surfaces, first, count)};
        if (!color.empty()) frame.color = {size, color.slice(first, count)};
        if (!linear.empty()) frame.linear = {size, linear.slice(first, count)};
        return frame;
    }
};

FrameStack allocate_frames(std::size_t pixels, const RenderOptions& options, MemoryPool& memory) {
    const bool linear = options.color == ColorOutput::linear;
    FrameStack stack{memory.take<Rgba8>(linear ? 0 : pixels),
                     memory.take<Color>(linear ? pixels : 0)};
    if (options.surfaces != SurfaceOutput::none)
        stack.surfaces = allocate_surfaces(pixels, options);
    return stack;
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

void FrameRoutine::add_environment(const Look& look, FrameView& frame) {
    frame.set_image(ImageKind::reflectance, reflectance_table());
    if (const auto* panorama = std::get_if<LinearImage>(&look.environment)) {
        if (panorama->pixels.empty() || panorama->pixels.data() != panorama_.pixels.data() ||
            panorama->size != panorama_.size) {
            filtered_panorama_ = filter_panorama(*panorama);
            panorama_ = *panorama;
        }
        frame.set_image(ImageKind::environment, filtered_panorama_);
    }
}

void FrameRoutine::draw_lit(const Presentation& presentation, const Look& look,
                            std::span<FrameView> views, const Window& window,
                            const Outputs& outputs) {
    const PreparedHierarchy& hierarchy = drawer_.scene().hierarchy();
    for (FrameView& view : views) add_environment(look, view);
    const bool shadows = look.shadows && !views.front().lights.empty();
    const bool backdrop = (hierarchy.styles & style::kTransmissive) != 0;
    if (hierarchy.bounds.front().empty() ||
        !(shadows || look.ambient_occlusion || look.ground || backdrop)) {
        drawer_.draw(views, window, outputs);
        return;
    }
    // A view's own maps may be far larger than its frame, so only one view has them at a time.
    for (std::size_t index = 0; index < views.size(); ++index) {
        FrameView view = views[index];
        Stopwatch clock;
        std::vector<StageTime> times = std::move(drawer_.times);
        if (shadows) add_shadow_maps(drawer_, view);
        if (look.ambient_occlusion) add_ambient_occlusion(drawer_, view);
        if (look.ground) add_ground_shadow(drawer_, presentation.up, view);
        if (backdrop) view.set_image(ImageKind::backdrop, draw_backdrop(view));
        add_time(times, "lighting", clock.lap());
        drawer_.times = std::move(times);
        drawer_.draw(view, window, outputs.slice(index * area_of(window), area_of(window)));
    }
}

std::vector<Frame> FrameRoutine::draw(const Presentation& presentation,
                                      std::span<const Camera> cameras,
                                      const RenderOptions& options) {
    const PreparedHierarchy& hierarchy = drawer_.scene().hierarchy();
    std::vector<FrameView> views = views_of(hierarchy, presentation, cameras, options);
    const Window window = window_of(views.front().view, options.region);
    const FrameStack stack =
        allocate_frames(area_of(window) * views.size(), options, drawer_.memory());
    const bool second_draw =
        options.surfaces == SurfaceOutput::pixel_centers && options.samples > 1;
    const Outputs outputs{stack.color.data(), stack.linear.data(), nullptr,
                          second_draw ? Surfaces{} : stack.surfaces};
    drawer_.times.clear();
    if (options.shading == Shading::automatic) {
        draw_lit(presentation, options.look, views, window, outputs);
    } else {
        drawer_.draw(views, window, outputs);
    }
    if (second_draw) {
        for (FrameView& view : views) {
            view = view_through(hierarchy, view.view_from_world, view.clip_from_view,
                                {view.view.width, view.view.height}, 1);
        }
        drawer_.draw(views, window, {.surfaces = stack.surfaces});
    }

    for (StageTime& time : drawer_.times) time.milliseconds /= static_cast<double>(views.size());
    std::vector<Frame> frames(views.size());
    for (std::size_t index = 0; index < frames.size(); ++index) {
        frames[index] = stack.frame(index, {width_of(window), height_of(window)});
        frames[index].stage_times = drawer_.times;
    }
    return frames;
}

}  // namespace rastrum
