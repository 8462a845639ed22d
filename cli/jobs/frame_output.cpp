#include "cli/jobs/frame_output.hpp"

#include <algorithm>
#include <list>

#include "cli/console.hpp"

namespace rastrum::cli {
namespace {

/// A larger image is a poster, and is never whole in memory.
constexpr std::size_t kMostWholePixels = 1 << 24;
/// A poster's bands have about so many pixels, in whole rows of the CPU's tiles.
constexpr int kBandPixels = 1 << 21, kTileRows = 128;
/// Frames that wait for their encoders hold about so many pixels at most.
constexpr std::size_t kMostWaitingPixels = 1 << 26;
/// Views that are drawn together hold so many pixels for each thread, up to what fills a GPU.
constexpr std::size_t kPixelsForAThread = 1 << 19, kMostPixelsAtOnce = 1 << 23;
constexpr std::size_t kMostViewsAtOnce = 256;

/// With one thread, nothing runs behind it.
int helpers_for(int threads, int wanted) { return threads > 1 ? wanted : 0; }

bool is_poster(Size size) { return size.pixel_count() > kMostWholePixels; }

bool has_opaque_background(const Scene& scene, const RenderOptions& options) {
    return options.background.value_or(scene.presentation.background.value_or(kDefaultBackground))
               .a == 255;
}

void ask_for_planes(std::span<const FrameOrder> orders, RenderOptions& options) {
    for (const FrameOrder& order : orders) {
        for (const Plane plane : order.planes) {
            if (plane != Plane::color) options.surfaces = SurfaceOutput::pixel_centers;
            if (plane == Plane::normals) options.normals = true;
        }
    }
}

/// One file of a poster, with the thread that encodes it.
struct PosterFile {
    BandWriter writer;
    WorkQueue queue;

    PosterFile(PlaneFile file, int threads) : writer(std::move(file)), queue(threads) {}
};

}  // namespace

FrameOutput::FrameOutput(const Plan& plan, const Request& request, int threads,
                         Progress::Share& progress, std::size_t frame_total)
    : plan_(plan),
      request_(request),
      threads_(threads),
      progress_(progress),
      share_of_frame_(1.0 / static_cast<double>(std::max<std::size_t>(frame_total, 1))),
      stream_(helpers_for(threads, 1)),
      files_(helpers_for(threads, threads)) {}

PlaneFile FrameOutput::file_for(Plane plane, int frame, Size size) const {
    const std::string& pattern = plan_.patterns().of(plane);
    if (pattern == kStandardOutput)
        return {.path = "standard output.png", .size = size, .sink = print};
    return {plan_.prepared_name(pattern, frame), plane, size, false, request_.depth_scale};
}

void FrameOutput::check(const FrameOrder& order, Size size) {
    for (const Plane plane : order.planes) {
        const PlaneFile file = file_for(plane, order.number, size);
        if (plane != Plane::color || !plan_.is_movie()) {
            check_writable(file);
        } else if (!movie_) {
            open_movie_.emplace();
            movie_.emplace(file.path, size, request_.sequence.rate());
        }
    }
}

std::size_t FrameOutput::views_at_once(const Renderer& renderer, Size size) const {
    const std::size_t pixels = renderer.backend() == BackendKind::cuda
                                   ? kMostPixelsAtOnce
                                   : std::min(threads_ * kPixelsForAThread, kMostPixelsAtOnce);
    return std::clamp<std::size_t>(pixels / size.pixel_count(), 1, kMostViewsAtOnce);
}

void FrameOutput::draw(Renderer& renderer, const Scene& scene, std::span<const Camera> cameras,
                       RenderOptions options, std::span<const FrameOrder> orders) {
    stop_if_interrupted();
    ask_for_planes(orders, options);
    if (!plan_.is_stream()) options.color = color_output_for(plan_.name(plan_.patterns().image, 0));
    if (is_poster(*options.size) && !movie_) {
        draw_poster(renderer, scene, cameras.front(), options, orders.front());
        return;
    }
    const std::vector<Frame> frames = renderer.render_views(scene, cameras, options);
    for (std::size_t index = 0; index < frames.size(); ++index) {
        for (const Plane plane : orders[index].planes)
            write(frames[index], orders[index].number, plane);
    }
    const std::size_t for_encoders =
        std::clamp<std::size_t>(kMostWaitingPixels / options.size->pixel_count(), 1, threads_);
    stream_.wait(frames.size());
    files_.wait(std::max(frames.size(), for_encoders) * orders.front().planes.size());
    progress_.advance(share_of_frame_ * static_cast<double>(frames.size()));
}

void FrameOutput::write(const Frame& frame, int number, Plane plane) {
    const bool is_streamed = plane == Plane::color && plan_.is_stream();
    if (is_streamed && movie_) {
        stream_.add([this, picture = frame.color] { movie_->add(picture); });
        return;
    }
    (is_streamed ? stream_ : files_).add([this, frame, number, plane, is_streamed] {
        std::optional<OpenOutput> open;
        if (!is_streamed) open.emplace();
        BandWriter writer(file_for(plane, number, frame.size()));
        writer.add(frame);
        writer.finish();
    });
}

void FrameOutput::draw_poster(Renderer& renderer, const Scene& scene, const Camera& camera,
                              const RenderOptions& options, const FrameOrder& order) {
    stream_.wait();
    const Size size = *options.size;
    const OpenOutput open;
    std::list<PosterFile> files;
    for (const Plane plane : order.planes) {
        PlaneFile file = file_for(plane, order.number, size);
        file.is_opaque = has_opaque_background(scene, options);
        files.emplace_back(std::move(file), helpers_for(threads_, 1));
    }
    const int rows = std::max(kBandPixels / size.width / kTileRows, 1) * kTileRows;
    renderer.render_bands(scene, camera, options, rows, [&](const Frame& band) {
        stop_if_interrupted();
        for (PosterFile& file : files) {
            file.queue.wait(2);
            file.queue.add([&file, band] { file.writer.add(band); });
        }
        progress_.advance(share_of_frame_ * band.size().height / size.height);
    });
    for (PosterFile& file : files) file.queue.wait();
    for (PosterFile& file : files) file.writer.finish();
}

void FrameOutput::finish() {
    stream_.wait();
    files_.wait();
    stop_if_interrupted();
    if (movie_) movie_->finish();
    movie_.reset();
    open_movie_.reset();
}

}  // namespace rastrum::cli
