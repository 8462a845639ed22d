#include "bench/run/tables.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <tbb/info.h>

namespace rastrum::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kColumns =
    "{:<10} {:<17} {:>9} {:>19} {:>7} {:>9} {:>8} {:>8} {:>8} {:>5}  {}\n";

double per_second(double count, const Result& result) {
    return count * result.views * 1000 / result.frame_ms.median;
}

/// The share of the work that Amdahl's law calls serial, by Karp and Flatt's formula. It needs
/// "cpu" and "cpu/1" in one race.
std::optional<double> serial_share(const Result& result, std::span<const Result> results) {
    const double cores = result.threads;
    const auto alone = std::ranges::find_if(results, [&](const Result& other) {
        return other.scene == result.scene && other.backend == "cpu/1";
    });
    if (result.backend != "cpu" || alone == results.end() || cores < 2) return std::nullopt;
    return (result.frame_ms.median / alone->frame_ms.median - 1 / cores) / (1 - 1 / cores);
}

std::string processor_name() {
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line);) {
        if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
    }
    return "unknown";
}

Json machine_as_json() {
    const MachineNames names = describe_machine();
    Json machine{{"processor", names.processor}, {"cores", names.cores}, {"simd", names.simd}};
    if (!names.gpu.empty()) machine["gpu"] = names.gpu;
    return machine;
}

}  // namespace

MachineNames describe_machine() {
    MachineNames names{processor_name(), tbb::info::default_concurrency(),
                       name_of(supported_simd().front())};
    for (const BackendStatus& status : backend_statuses()) {
        if (status.backend == BackendKind::cuda && status.available) names.gpu = status.detail;
    }
    return names;
}

double kernel_ms(const Result& result) {
    double sum = 0;
    for (const auto& [name, milliseconds] : result.stage_ms) {
        if (name == "compose" || name == "cull" || name == "clusters" || name == "large" ||
            name == "shade")
            sum += milliseconds;
    }
    return sum;
}

std::string table_heading() {
    return fmt::format(kColumns, "scene", "backend", "frame ms", "min - max", "speed", "Mtri/s",
                       "Mpx/s", "cold ms", "peak MB", "diff", "stages, ms");
}

std::string table_rows(std::span<const Result> race_results) {
    std::string rows;
    for (const Result& result : race_results) {
        const auto fixed = [](double value, int digits) {
            return fmt::format("{:.{}f}", value, digits);
        };
        std::string stages;
        for (const auto& [name, milliseconds] : result.stage_ms)
            stages += fmt::format("{} {:.3f}  ", name, milliseconds);
        if (const auto share = serial_share(result, race_results))
            stages += fmt::format("serial {:.1f}%", 100 * *share);
        if (result.views > 1) stages += fmt::format("  {:.0f} views/s", per_second(1, result));
        const Spread& frame = result.frame_ms;
        rows += fmt::format(
            kColumns, result.scene, result.backend, fixed(frame.median, 3),
            fmt::format("{:.2f} - {:.2f}", frame.min, frame.max),
            fixed(race_results.back().frame_ms.median / frame.median, 1) + "x",
            fixed(per_second(static_cast<double>(result.triangles), result) / 1e6, 1),
            fixed(per_second(static_cast<double>(result.size.pixel_count()), result) / 1e6, 0),
            fixed(result.prepare_ms + result.first_frame_ms, 0), fixed(result.peak_megabytes, 0),
            fixed(result.picture_difference, 2), stages);
    }
    return rows;
}

std::string results_as_json(std::span<const Result> results) {
    Json list = Json::array();
    for (const Result& result : results) {
        Json stages = Json::object();
        for (const auto& [name, milliseconds] : result.stage_ms) stages[name] = milliseconds;
        const Spread& frame = result.frame_ms;
        Json entry{
            {"scene", result.scene},
            {"backend", result.backend},
            {"renderer", result.description},
            {"triangles", result.triangles},
            {"instances", result.instances},
            {"width", result.size.width},
            {"height", result.size.height},
            {"samples", result.samples},
            {"views", result.views},
            {"frames", result.frames},
            {"frame_ms", {{"median", frame.median}, {"min", frame.min}, {"max", frame.max}}},
            {"stage_ms", stages},
            {"triangles_per_second", per_second(static_cast<double>(result.triangles), result)},
            {"pixels_per_second",
             per_second(static_cast<double>(result.size.pixel_count()), result)},
            {"load_ms", result.load_ms},
            {"prepare_ms", result.prepare_ms},
            {"first_frame_ms", result.first_frame_ms},
            {"peak_megabytes", result.peak_megabytes},
            {"picture_difference", result.picture_difference}};
        if (const auto share = serial_share(result, results)) entry["serial_share"] = *share;
        list.push_back(entry);
    }
    return Json{{"machine", machine_as_json()}, {"results", list}}.dump(
               1, ' ', false, Json::error_handler_t::replace) +
           "\n";
}

}  // namespace rastrum::bench
