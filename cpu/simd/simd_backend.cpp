/// Schedules a frame over threads: bins clusters into tiles, and then draws the tiles, the
/// costliest first.

#include "cpu/simd/simd_backend.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>
#include <hwy/targets.h>
#include <tbb/enumerable_thread_specific.h>

#include <rastrum/error.hpp>

#include "common/stages/viewport-inl.hpp"
#include "common/support/parallel.hpp"
#include "common/support/stage_clock.hpp"
#include "cpu/simd/worker.hpp"

namespace rastrum {
namespace {

/// About 50 MiB a thread.
constexpr std::size_t kDefaultFragmentCapacity = 1 << 20;
/// Below this side, clusters that straddle tiles are transformed too many times.
constexpr int kLeastSplitSide = 32;
/// Shading this many pixels takes about as long as drawing one cluster.
constexpr std::size_t kPixelsPerCluster = 128;

struct Job {
    Window window;
    std::size_t tile;
    std::size_t cost;  ///< In clusters.
};

std::unique_ptr<Worker> make_worker([[maybe_unused]] Simd simd) {
#ifdef __x86_64__
    if (simd == Simd::avx512) return make_avx512_worker();
    if (simd == Simd::avx2) return make_avx2_worker();
#endif
    return make_scalar_worker();
}

/// Halves a job until no piece alone would keep the other threads waiting.
void add_split(const Job& job, std::size_t most_cost, std::vector<Job>& jobs) {
    if (job.cost <= most_cost ||
        std::max(width_of(job.window), height_of(job.window)) <= kLeastSplitSide) {
        jobs.push_back(job);
        return;
    }
    for (const Window& half : halves_of(job.window))
        add_split({half, job.tile, job.cost / 2}, most_cost, jobs);
}

/// Draws one call on the threads of the current arena.
class TiledDrawer {
public:
    TiledDrawer(Simd simd, const Tuning& tuning) : simd_(simd), tuning_(tuning) {}

    void draw(const DrawCall& call) {
        Stopwatch clock;
        const TiledDraw draw = start(call);
        bin(draw);
        const std::vector<Job> jobs = plan_jobs(draw);
        add_time(call.times, "bin", clock.lap());
        parallel_in_order(jobs.size(), [&](std::size_t index) {
            run(draw, jobs[index].window, jobs[index].tile);
        });
        report_tile_time(call, clock.lap());
    }

private:
    TiledDraw start(const DrawCall& call) {
        // A tile's keys take 128 KiB at one sample, and should leave most of the L2 cache free.
        const int fitting_size = call.frame.view.samples < 4 ? kMaxTileSize : kMaxTileSize / 2;
        TileGrid grid{std::countr_zero(
            static_cast<unsigned>(tuning_.tile_size != 0 ? tuning_.tile_size : fitting_size))};
        grid.tiles = grid.tiles_under(call.window);
        tile_count_ = grid.count();
        workers_.resize(tbb::this_task_arena::max_concurrency());
        for (const auto& worker : workers_) {
            if (worker) reset(*worker);
        }
        reserve_scratch(slot_owners_, call.batch.slot_end);
        return {
            call,
            call.frame.view,
            call.scene.data(),
            grid,
            slot_owners_.data(),
            tuning_.fragment_capacity != 0 ? tuning_.fragment_capacity : kDefaultFragmentCapacity,
            tuning_.occlusion_culling};
    }

    void reset(Worker& worker) const {
        worker.times = {};
        worker.bins.large_instances.clear();
        worker.bins.by_tile.resize(tile_count_);
        for (Bin& bin : worker.bins.by_tile) {
            bin.items.clear();
            bin.clusters = 0;
        }
    }

    /// Made by the thread that uses it. Other threads look at it only between parallel loops.
    Worker& own_worker() {
        auto& worker = workers_[tbb::this_task_arena::current_thread_index()];
        if (!worker) {
            worker = make_worker(simd_);
            reset(*worker);
        }
        return *worker;
    }

    void bin(const TiledDraw& draw) {
        constexpr std::int32_t kGrain = 512;
        const Batch& batch = draw.call.batch;
        parallel_ranges(batch.count, kGrain, [&](std::size_t begin, std::size_t end) {
            own_worker().bin_instances(draw, static_cast<std::int32_t>(begin),
                                       static_cast<std::int32_t>(end));
        });
        binners_.clear();
        std::vector<std::int32_t> large;
        for (const auto& worker : workers_) {
            if (worker) large.append_range(worker->bins.large_instances);
        }
        parallel_each(large.size(), 1, [&](std::size_t index) {
            const std::int32_t instance = large[index];
            const std::size_t clusters =
                draw.scene.meshes[batch.instances[instance].mesh()].cluster_count;
            parallel_ranges(clusters, kGrain, [&](std::size_t begin, std::size_t end) {
                own_worker().bin_clusters(draw, instance, static_cast<std::int32_t>(begin),
                                          static_cast<std::int32_t>(end));
            });
        });
        for (const auto& worker : workers_) {
            if (worker) binners_.push_back(&worker->bins);
        }
    }

    std::vector<Job> plan_jobs(const TiledDraw& draw) const {
        const auto [bits, tiles] = draw.grid;
        std::vector<Job> whole;
        std::size_t total_cost = 0;
        for (int row = tiles.y0; row <= tiles.y1; ++row) {
            for (int column = tiles.x0; column <= tiles.x1; ++column) {
                const Window square{column << bits, row << bits, ((column + 1) << bits) - 1,
                                    ((row + 1) << bits) - 1};
                Job job{intersection(square, draw.call.window), whole.size(), 0};
                for (const Bins* bins : binners_) job.cost += bins->by_tile[job.tile].clusters;
                if (job.cost > 0) job.cost += area_of(job.window) / kPixelsPerCluster;
                total_cost += job.cost;
                whole.push_back(job);
            }
        }
        constexpr std::size_t kJobsPerThread = 3;
        const std::size_t most_cost =
            workers_.size() == 1 ? total_cost : total_cost / (kJobsPerThread * workers_.size());
        std::vector<Job> jobs;
        for (const Job& job : whole) add_split(job, most_cost, jobs);
        // Jobs of about one cost keep their order, so that neighbours share what is in the cache.
        std::ranges::stable_sort(jobs, std::greater{},
                                 [](const Job& job) { return std::bit_width(job.cost); });
        return jobs;
    }

    void run(const TiledDraw& draw, const Window& window, std::size_t tile) {
        std::vector<const Bin*> bins;
        for (const Bins* binner : binners_) {
            if (!binner->by_tile[tile].items.empty()) bins.push_back(&binner->by_tile[tile]);
        }
        if (own_worker().draw_tile(draw, window, bins)) return;
        for (const Window& half : halves_of(window)) run(draw, half, tile);
    }

    /// Threads rasterize and shade at once, so the elapsed time is split as their own times are.
    void report_tile_time(const DrawCall& call, double elapsed) const {
        TileTimes sum;
        for (const auto& worker : workers_) {
            if (!worker) continue;
            sum.rasterize += worker->times.rasterize;
            sum.shade += worker->times.shade;
        }
        const double share = sum.rasterize > 0 ? sum.rasterize / (sum.rasterize + sum.shade) : 0;
        add_time(call.times, "rasterize", elapsed * share);
        add_time(call.times, "shade", elapsed * (1 - share));
    }

    Simd simd_;
    Tuning tuning_;
    std::vector<std::unique_ptr<Worker>> workers_;  ///< By the thread's index in its arena.
    std::vector<const Bins*> binners_;
    std::size_t tile_count_ = 0;
    Buffer<SlotOwner> slot_owners_;
};

class SimdBackend final : public Backend {
public:
    SimdBackend(Simd simd, const Tuning& tuning) : shared_(simd, tuning), lone_(simd, tuning) {}

    void draw(const DrawCall& call) override { shared_.draw(call); }

    /// A thread with a view to itself never waits. All threads share each view that is left over.
    void draw_together(std::span<const DrawCall> calls) override {
        const std::size_t whole =
            calls.size() - calls.size() % tbb::this_task_arena::max_concurrency();
        Stopwatch clock;
        parallel_in_order(whole, [&](std::size_t index) { lone_.local().draw(calls[index]); });
        add_time(calls.front().times, "views", clock.lap());
        for (const DrawCall& call : calls.subspan(whole)) draw(call);
    }

private:
    struct LoneDrawer {
        LoneDrawer(Simd simd, const Tuning& tuning) : drawer(simd, tuning) {}

        void draw(const DrawCall& call) {
            std::vector<StageTime> unused;
            arena.execute([&] {
                drawer.draw({call.scene, call.frame, call.batch, call.window, call.targets,
                             call.skipped_styles, unused});
            });
        }

        tbb::task_arena arena{1};
        TiledDrawer drawer;
    };

    TiledDrawer shared_;
    tbb::enumerable_thread_specific<LoneDrawer> lone_;
};

}  // namespace

std::vector<Simd> usable_instruction_sets() {
    std::vector<Simd> sets;
#ifdef __x86_64__
    if ((hwy::SupportedTargets() & HWY_AVX3) != 0) sets.push_back(Simd::avx512);
    if ((hwy::SupportedTargets() & HWY_AVX2) != 0) sets.push_back(Simd::avx2);
#endif
    sets.push_back(Simd::scalar);
    return sets;
}

std::unique_ptr<Backend> make_simd_backend(Simd simd, const Tuning& tuning) {
    const int size = tuning.tile_size;
    if (size != 0 &&
        (size < 8 || size > kMaxTileSize || !std::has_single_bit(static_cast<unsigned>(size)))) {
        throw InputError(fmt::format("the tile size must be 8, 16, 32, 64 or 128, not {}", size));
    }
    return std::make_unique<SimdBackend>(simd, tuning);
}

}  // namespace rastrum
