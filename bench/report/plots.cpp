#include "bench/report/plots.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace rastrum::bench {
namespace {

/// After Paul Tol's schemes, which colour-blind readers can tell apart.
constexpr std::array kPalette{"#332288", "#cc6677", "#117733", "#882255", "#44aa99", "#999933",
                              "#aa4499", "#3d8fbd", "#a07400", "#225555", "#777777"};
constexpr std::array<std::string_view, 10> kStages{"plan",     "upload", "shade",    "rasterize",
                                                   "clusters", "large",  "download", "cull",
                                                   "bin",      "compose"};
constexpr std::array kDashes{"none", "8 4", "2 4"};

constexpr int kLeft = 64, kRight = 600, kTop = 12, kBottom = 332;

/// Whole powers of ten, laid from one pixel to another.
struct Axis {
    int low, high;
    double from, to;

    double place_of_power(double power) const {
        return from + (to - from) * (power - low) / (high - low);
    }
    double place_of(double value) const { return place_of_power(std::log10(value)); }
};

Axis axis_over(std::span<const Series> series, double PlotPoint::* value, double from, double to) {
    double least = HUGE_VAL, greatest = -HUGE_VAL;
    for (const Series& line : series) {
        for (const PlotPoint& point : line.points) {
            least = std::min(least, std::log10(point.*value));
            greatest = std::max(greatest, std::log10(point.*value));
        }
    }
    const auto low = static_cast<int>(std::floor(least));
    return {low, std::max(low + 1, static_cast<int>(std::ceil(greatest))), from, to};
}

std::string power_label(int power) {
    if (power >= 6) return fmt::format("{}M", std::pow(10, power - 6));
    if (power >= 3) return fmt::format("{}k", std::pow(10, power - 3));
    return fmt::format("{:.{}f}", std::pow(10, power), std::max(-power, 0));
}

std::string grid(const Axis& x, const Axis& y) {
    std::string svg;
    for (int power = x.low; power <= x.high; ++power) {
        svg +=
            fmt::format(R"(<path d="M{0:.1f} {1}V{2}" stroke="#ddd"/>)"
                        R"(<text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
                        x.place_of_power(power), kTop, kBottom, kBottom + 18, power_label(power));
    }
    for (int power = y.low; power <= y.high; ++power) {
        svg += fmt::format(R"(<path d="M{1} {0:.1f}H{2}" stroke="#ddd"/>)"
                           R"(<text x="{3}" y="{0:.1f}" dy="4" text-anchor="end">{4}</text>)",
                           y.place_of_power(power), kLeft, kRight, kLeft - 6, power_label(power));
    }
    return svg;
}

std::string line_of(const Series& line, const Axis& x, const Axis& y, int legend_y) {
    const char* color = kPalette[line.color % kPalette.size()];
    std::string path, dots;
    for (const auto& [value, milliseconds] : line.points) {
        const double left = x.place_of(value), top = y.place_of(milliseconds);
        path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', left, top);
        if (line.stroke == Stroke::dotted) continue;
        dots += fmt::format(
            R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"><title>{:.3g} ms</title></circle>)",
            left, top, color, milliseconds);
    }
    return fmt::format(R"(<path d="{0}M{1} {2}h28" fill="none" stroke="{3}" stroke-width="2" )"
                       R"(stroke-dasharray="{4}"/>{5}<text x="{6}" y="{2}" dy="4">{7}</text>)",
                       path, kRight + 24, legend_y, color, kDashes[static_cast<int>(line.stroke)],
                       dots, kRight + 58, escaped(line.name));
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        const bool is_markup = std::string_view("<>&\"'").contains(letter);
        safe += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    return safe;
}

std::string line_plot(std::span<const Series> series, std::string_view quantity) {
    const Axis x = axis_over(series, &PlotPoint::x, kLeft, kRight);
    const Axis y = axis_over(series, &PlotPoint::y, kBottom, kTop);
    std::string svg = grid(x, y);
    int legend_y = kTop;
    for (const Series& line : series) svg += line_of(line, x, y, legend_y += 20);
    return fmt::format(
        R"svg(<svg viewBox="0 0 860 380" role="img" aria-label="Frame time over {0}">{1})svg"
        R"svg(<text x="{2}" y="372" text-anchor="middle">{0}</text>)svg"
        R"svg(<text transform="translate(12 {3}) rotate(-90)" text-anchor="middle">ms a frame)svg"
        "</text></svg>\n",
        escaped(quantity), svg, (kLeft + kRight) / 2, (kTop + kBottom) / 2);
}

std::string stage_bar(const Result& result) {
    double total = 0;
    for (const StageTime& stage : result.stage_ms) total += stage.milliseconds;
    total = std::max(total, result.frame_ms.median);
    std::string html;
    for (const auto& [name, milliseconds] : result.stage_ms) {
        html += fmt::format(
            R"(<span style="width:{0:.2f}%;background:{1}" title="{2} {3:.3g} ms">{2} {3:.3g}</span>)",
            100 * milliseconds / total,
            kPalette[std::ranges::find(kStages, name) - kStages.begin()], escaped(name),
            milliseconds);
    }
    return "<div class=\"bar\">" + html + "</div>";
}

}  // namespace rastrum::bench
