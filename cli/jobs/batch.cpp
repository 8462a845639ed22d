#include "cli/jobs/batch.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include <rastrum/error.hpp>

#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/jobs/input_job.hpp"

namespace rastrum::cli {
namespace {

/// Below both of these, an input has too little work to keep several cores busy.
constexpr std::uintmax_t kSmallFileBytes = 8 << 20;
constexpr std::size_t kSmallImagePixels = 1 << 20;
/// Each worker holds a scene. With fewer inputs each, the last of them would leave cores idle.
constexpr std::size_t kMostWorkers = 16, kMostGpuWorkers = 4, kLeastInputsForAWorker = 4;

/// Starts on a thread while the first scene loads, since a CUDA context takes up to half a second.
class StartingRenderer {
public:
    explicit StartingRenderer(const RendererOptions& options)
        : start_(std::async(std::launch::async, [this, options] { renderer_.emplace(options); })) {}

    Renderer& get() {
        start_.get();
        return *renderer_;
    }
    bool has_failed() const {
        start_.wait();
        return !renderer_;
    }

private:
    std::optional<Renderer> renderer_;
    std::shared_future<void> start_;
};

/// Names that are claimed late must be claimed in the inputs' order, so those plans are not small.
bool is_small(const Plan& plan, const Request& request) {
    const std::vector<CameraPose>& cameras = request.sequence.cameras;
    const Size size = cameras.empty() ? request.settings.render.size.value_or(kDefaultSize)
                                      : cameras.front().size;
    std::error_code absent;
    return (plan.is_complete() || plan.is_movie()) && size.pixel_count() <= kSmallImagePixels &&
           std::filesystem::file_size(plan.input().path, absent) <= kSmallFileBytes;
}

class Batch {
public:
    explicit Batch(const Request& request)
        : request_(request), inputs_(find_inputs(request.inputs)), guard_(request, inputs_) {}

    Status run() {
        std::vector<std::size_t> wanted, small, large;
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            const Plan plan(request_, inputs_[index], index);
            guard_.claim(plan, 0, plan.is_complete() ? plan.frame_count() : 1);
            if (!plan.wants_anything()) continue;
            wanted.push_back(index);
            (is_small(plan, request_) ? small : large).push_back(index);
        }
        Progress progress(wanted.size());
        const int workers = workers_for(small.size());
        if (workers < 2) return work_through(wanted, 1, progress);
        const Status first = work_through(small, workers, progress);
        return std::max(first, work_through(large, 1, progress));
    }

private:
    int workers_for(std::size_t small_inputs) const {
        const bool is_gpu = request_.settings.renderer.backend == BackendKind::cuda;
        const std::size_t most = std::min(small_inputs / kLeastInputsForAWorker,
                                          is_gpu ? kMostGpuWorkers : kMostWorkers);
        return std::min(threads_, static_cast<int>(most));
    }

    Status work_through(std::span<const std::size_t> indices, int workers, Progress& progress) {
        if (indices.empty()) return Status::done;
        std::atomic<std::size_t> next{0};
        const auto work = [&](int worker) {
            RendererOptions options = request_.settings.renderer;
            options.threads = (threads_ + worker) / workers;
            // Any of the others could move to the GPU, and hold a context there.
            if (options.backend == BackendKind::automatic &&
                std::cmp_greater_equal(worker, kMostGpuWorkers))
                options.backend = BackendKind::cpu;
            StartingRenderer renderer(options);
            const Workshop workshop{request_, guard_, progress, options.threads,
                                    [&]() -> Renderer& { return renderer.get(); }};
            Status worst = Status::done;
            for (std::size_t place = next++; place < indices.size(); place = next++) {
                if (lacks_backend_ || is_interrupted()) break;
                worst = std::max(worst, reporting_errors([&] {
                                     return render_one(indices[place], workshop, renderer);
                                 }));
            }
            return worst;
        };
        std::vector<std::future<Status>> others;
        for (int worker = 1; worker < workers; ++worker)
            others.push_back(std::async(std::launch::async, work, worker));
        Status worst = work(0);
        for (std::future<Status>& other : others) worst = std::max(worst, other.get());
        return worst;
    }

    Status render_one(std::size_t index, const Workshop& workshop,
                      const StartingRenderer& renderer) {
        try {
            render_input({request_, inputs_[index], index}, workshop);
            return Status::done;
        } catch (const BackendError&) {
            // A backend that cannot start ends the batch, and is reported once.
            if (renderer.has_failed() && lacks_backend_.exchange(true)) return Status::failed;
            throw;
        } catch (const std::bad_alloc&) {
            throw InputError(inputs_[index].path + ": out of memory");
        }
    }

    const Request& request_;
    int threads_ = thread_count(request_.settings.renderer.threads);
    std::vector<Input> inputs_;
    OutputGuard guard_;
    std::atomic<bool> lacks_backend_{false};
};

}  // namespace

Status render_all(const Request& request) { return Batch(request).run(); }

}  // namespace rastrum::cli
