#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/run/race.hpp"

/// Drawings in SVG and HTML, which need no script.
namespace rastrum::bench {

struct PlotPoint {
    double x, y;
};

enum class Stroke : std::uint8_t { solid, dashed, dotted };

struct Series {
    std::string name;
    std::size_t color = 0;
    Stroke stroke = Stroke::solid;
    std::vector<PlotPoint> points;  ///< Above 0 on both axes.
};

/// Makes any text safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);

/// Milliseconds over a quantity, on logarithmic axes, with a legend.
std::string line_plot(std::span<const Series> series, std::string_view quantity);

/// The share of a frame that each stage takes. A stage has the same colour in every bar.
std::string stage_bar(const Result& result);

}  // namespace rastrum::bench
