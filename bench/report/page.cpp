#include "bench/report/page.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "bench/report/plots.hpp"
#include "bench/run/tables.hpp"
#include "common/stages/records.hpp"

namespace rastrum::bench {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Rastrum benchmark</title><link rel="icon" href="data:,">
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em; }
svg { width: 100%; font-size: 13px; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: 2px 8px; text-align: left; overflow-wrap: anywhere; }
th:last-child { width: 52%; }
tbody { border-top: 1px solid #ccc; }
.bar { display: flex; background: #eee; color: #fff; font-size: 12px; }
.bar span { overflow: hidden; white-space: nowrap; text-indent: 3px; }
</style>
<h1>Rastrum benchmark</h1>
)";

constexpr std::string_view kMethod = R"(<p>A frame runs from the walk of the hierarchy to RGBA8 in
host memory, and each time is a median. Before they were timed, Rastrum's backends gave identical
pictures of every scene. Sweeps use <code>phong</code> and one sample. "Without transfers" is the
time of a GPU's kernels alone.</p>
<p>A floor is the time in which the measured bandwidth moves {} bytes for each stored triangle, {}
for each instance and {} for each pixel, once. With transfers, pixels also cross the bus, as
do instances that the host composed. Work that fits a cache, or is culled, can go below its floor.</p>
)";

/// A full cluster shares its bytes among this many.
constexpr std::size_t kTriangleBytes = sizeof(Cluster) / kClusterPrimitives;

bool runs_on(const Result& result, BackendKind backend) {
    return result.description == name_of(backend);
}

bool composes_on_card(const Result& result) {
    return std::ranges::contains(result.stage_ms, "compose", &StageTime::name);
}

const Result* find_on(const SweepPoint& point, BackendKind backend) {
    const auto found = std::ranges::find(point.results, name_of(backend), &Result::description);
    return found == point.results.end() ? nullptr : &*found;
}

struct Traffic {
    double triangles, instances, pixels;

    double total() const { return triangles + instances + pixels; }
};

Traffic bytes_of(const SweepPoint& point) {
    const Result& result = point.results.front();
    return {static_cast<double>(point.stored_triangles * kTriangleBytes),
            static_cast<double>(result.instances * sizeof(Instance)),
            static_cast<double>(result.size.pixel_count() * sizeof(Rgba8))};
}

std::vector<Series> series_of(const Sweep& sweep, const MachineLimits& limits) {
    std::vector<Series> all;
    const SweepPoint& first = sweep.points.front();
    for (std::size_t index = 0; index < first.results.size(); ++index) {
        const Result& contender = first.results[index];
        const auto add = [&](std::string_view suffix, std::size_t color, Stroke stroke,
                             const std::function<double(const SweepPoint&)>& time_at) {
            Series& line =
                all.emplace_back(Series{contender.backend + std::string(suffix), color, stroke});
            for (const SweepPoint& point : sweep.points)
                line.points.push_back({point.value, time_at(point)});
        };
        add("", index, Stroke::solid,
            [&](const SweepPoint& point) { return point.results[index].frame_ms.median; });
        if (&contender == find_on(first, BackendKind::cpu)) {
            add(" floor", index, Stroke::dotted, [&](const SweepPoint& point) {
                return bytes_of(point).total() / limits.host_bandwidth;
            });
        }
        if (&contender != find_on(first, BackendKind::cuda) || !limits.card) continue;
        const gpu::Bandwidth card = *limits.card;
        add(" floor", index, Stroke::dotted, [&](const SweepPoint& point) {
            const Traffic bytes = bytes_of(point);
            const double uploaded = composes_on_card(point.results[index]) ? 0 : bytes.instances;
            return bytes.total() / card.memory + uploaded / card.upload +
                   bytes.pixels / card.download;
        });
        const std::size_t spare_color = first.results.size();
        add(" without transfers", spare_color, Stroke::dashed,
            [&](const SweepPoint& point) { return kernel_ms(point.results[index]); });
        add(" floor without transfers", spare_color, Stroke::dotted,
            [&](const SweepPoint& point) { return bytes_of(point).total() / card.memory; });
    }
    return all;
}

std::string stage_rows(std::string_view subject, std::span<const Result> results) {
    std::string rows;
    for (const Result& result : results) {
        const bool on_card = runs_on(result, BackendKind::cuda);
        rows += fmt::format(
            "<tr><td>{}<td>{}<td>{:.3f}<td>{}<td>{}\n", rows.empty() ? escaped(subject) : "",
            escaped(result.backend), result.frame_ms.median,
            on_card ? fmt::format("{:.3f}", kernel_ms(result)) : "", stage_bar(result));
    }
    return "<tbody>" + rows + "</tbody>";
}

std::string stage_table(std::string_view subject, std::string_view rows) {
    return fmt::format(
        "<table><thead><tr><th>{}<th>Backend<th>Frame, ms<th>Without transfers<th>Stages, "
        "ms</thead>{}</table>\n",
        escaped(subject), rows);
}

std::string sweep_section(const Sweep& sweep, const MachineLimits& limits) {
    std::string rows;
    for (const SweepPoint& point : sweep.points)
        rows += stage_rows(fmt::format("{}", point.value), point.results);
    return fmt::format(
        "<h2>{}</h2>\n<p>{}. {}</p>\n{}<details><summary>Stages</summary>{}</details>\n",
        sweep.quantity, sweep.scene, describe_crossover(sweep),
        line_plot(series_of(sweep, limits), sweep.quantity), stage_table(sweep.quantity, rows));
}

std::string scenes_section(std::span<const Result> results) {
    std::string rows;
    while (!results.empty()) {
        const std::string& scene = results.front().scene;
        const auto count = std::ranges::find_if(
                               results, [&](const Result& other) { return other.scene != scene; }) -
                           results.begin();
        rows += stage_rows(scene, results.first(count));
        results = results.subspan(count);
    }
    return "<h2>Scenes</h2>\n" + stage_table("Scene", rows);
}

std::string machine_section(const MachineLimits& limits) {
    constexpr double kToGigabytesASecond = 1e-6;
    const MachineNames names = describe_machine();
    std::string html = fmt::format("<p><b>{}</b>: {} cores, {}, {:.0f} GB/s of memory.</p>\n",
                                   escaped(names.processor), names.cores, names.simd,
                                   limits.host_bandwidth * kToGigabytesASecond);
    if (!limits.card) return html + "<p>No GPU was found, so none was measured.</p>\n";
    const auto [memory, download, upload] = *limits.card;
    return html +
           fmt::format(
               "<p><b>{}</b>: {:.0f} GB/s of memory, {:.0f} GB/s to the card and {:.0f} GB/s "
               "back. Starting it took {:.0f} ms, which no frame below includes.</p>\n",
               escaped(names.gpu), memory * kToGigabytesASecond, upload * kToGigabytesASecond,
               download * kToGigabytesASecond, limits.card_start_ms);
}

}  // namespace

std::string describe_crossover(const Sweep& sweep) {
    std::vector<double> won;
    double slowest_cpu_win = 0;
    for (const SweepPoint& point : sweep.points) {
        const Result *cpu = find_on(point, BackendKind::cpu),
                     *card = find_on(point, BackendKind::cuda);
        if (cpu == nullptr || card == nullptr) return "";
        if (card->frame_ms.median < cpu->frame_ms.median) {
            won.push_back(point.value);
        } else {
            slowest_cpu_win = std::max(slowest_cpu_win, cpu->frame_ms.median);
        }
    }
    if (won.empty()) return "The CPU is faster at every point.";
    if (won.size() == sweep.points.size()) return "The GPU is faster at every point.";
    const bool stays_ahead = sweep.points[sweep.points.size() - won.size()].value == won.front();
    return fmt::format("The GPU {}. The longest frame that the CPU wins takes {:.3f} ms.",
                       stays_ahead ? fmt::format("overtakes the CPU at {}", won.front())
                                   : fmt::format("is faster at {}", fmt::join(won, ", ")),
                       slowest_cpu_win);
}

std::string report_page(const MachineLimits& limits, std::span<const Sweep> sweeps,
                        std::span<const Result> scenes) {
    std::string html = std::string(kHead) + machine_section(limits) +
                       fmt::format(kMethod, kTriangleBytes, sizeof(Instance), sizeof(Rgba8));
    for (const Sweep& sweep : sweeps) html += sweep_section(sweep, limits);
    return html + scenes_section(scenes) + "</html>\n";
}

}  // namespace rastrum::bench
