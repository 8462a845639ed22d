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

bool needs_maps(const PreparedHierarchy& hierarchy, const Look& look, const FrameView& view) {
    return !hierarchy.bounds.front().empty() &&
           ((look.shadows && !view.lights.empty()) || look.ambient_occlusion || look.ground ||
            (hierarchy.styles & style::kTransmissive) != 0);
}

}  // namespace

/// The scene without its transmissive surfaces, before exposure and tone mapping.
HostImage FrameRoutine::draw_backdrop(const FrameView& frame) {
    constexpr int kLongestSide = 2048;
    const Size size = capped_size(frame.view, kLongestSide);
    FrameView behind = frame;
    behind.styles.skipped = style::kTransmissive;
    View& view = behind.view;
    resize(view, size);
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

void FrameRoutine::add_maps(const Presentation& presentation, const Look& look, FrameView& view) {
    const PreparedHierarchy& hierarchy = drawer_.scene().hierarchy();
    if (!needs_maps(hierarchy, look, view)) return;
    Stopwatch clock;
    std::vector<StageTime> times = std::move(drawer_.times);
    if (look.shadows && !view.lights.empty()) add_shadow_maps(drawer_, view);
    if (look.ambient_occlusion) add_ambient_occlusion(drawer_, view);
    if (look.ground) add_ground_shadow(drawer_, presentation.up, view);
    if ((hierarchy.styles & style::kTransmissive) != 0)
        view.set_image(ImageKind::backdrop, draw_backdrop(view));
    add_time(times, "lighting", clock.lap());
    drawer_.times = std::move(times);
}

void FrameRoutine::draw_lit(const Presentation& presentation, const Look& look,
                            std::span<FrameView> views, const Window& window,
                            const Outputs& outputs) {
    for (FrameView& view : views) add_environment(look, view);
    if (!needs_maps(drawer_.scene().hierarchy(), look, views.front())) {
        drawer_.draw(views, window, outputs);
        return;
    }
    // A view's own maps may be far larger than its frame, so only one view has them at a time.
    for (std::size_t index = 0; index < views.size(); ++index) {
        FrameView view = views[index];
        add_maps(presentation, look, view);
        drawer_.draw(view, window, outputs.slice(index * area_of(window), area_of(window)));
    }
}

std::vector<Frame> FrameRoutine::draw(const Presentation& presentation,
                                      std::span<const Camera> cameras,
                                      const RenderOptions& options) {
    std::vector<FrameView> views =
        views_of(drawer_.scene().hierarchy(), presentation, cameras, options);
    const Window window = window_of(views.front().view, options.region);
    drawer_.times.clear();
    return draw_frames(views, window, options, [&](const Outputs& outputs) {
        if (options.shading == Shading::automatic) {
            draw_lit(presentation, options.look, views, window, outputs);
        } else {
            drawer_.draw(views, window, outputs);
        }
    });
}

void FrameRoutine::draw_bands(const Presentation& presentation, const Camera& camera,
                              const RenderOptions& options, int rows,
                              const std::function<void(const Frame&)>& take) {
    if (rows < 1) throw InputError(fmt::format("a band needs a row, not {}", rows));
    FrameView view = make_frame_view(drawer_.scene().hierarchy(), presentation, camera, options);
    const Window whole = window_of(view.view, options.region);
    drawer_.times.clear();
    if (options.shading == Shading::automatic) {
        add_environment(options.look, view);
        add_maps(presentation, options.look, view);
    }
    for (Window band = whole; band.y0 <= whole.y1; band.y0 = band.y1 + 1) {
        band.y1 = band.y0 + std::min(rows - 1, whole.y1 - band.y0);
        FrameView copy = view;
        const auto paint = [&](const Outputs& outputs) { drawer_.draw(view, band, outputs); };
        take(draw_frames({&copy, 1}, band, options, paint).front());
        drawer_.times.clear();
    }
}

std::vector<Frame> FrameRoutine::draw_frames(std::span<FrameView> views, const Window& window,
                                             const RenderOptions& options,
                                             const std::function<void(const Outputs&)>& paint) {
    const PreparedHierarchy& hierarchy = drawer_.scene().hierarchy();
    const FrameStack stack =
        allocate_frames(area_of(window) * views.size(), options, drawer_.memory());
    const bool second_draw =
        options.surfaces == SurfaceOutput::pixel_centers && options.samples > 1;
    const Outputs outputs{stack.color.data(), stack.linear.data(), nullptr,
                          second_draw ? Surfaces{} : stack.surfaces};
    paint(outputs);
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
