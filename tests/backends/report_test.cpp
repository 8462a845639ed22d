/// The benchmark's page. No test depends on a time that it measures.

#include "bench/report/page.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::bench {
namespace {

using Catch::Matchers::Equals;

/// At 1, 10, 100 and so on, the CPU takes 1, 2, 3 and so on milliseconds.
Sweep sweep_with(const std::vector<double>& gpu_ms) {
    Sweep sweep{"Things", "A scene"};
    double value = 1, cpu_ms = 1;
    for (const double milliseconds : gpu_ms) {
        const Result cpu{
            .backend = "cpu", .description = "cpu", .size = {8, 8}, .frame_ms = {cpu_ms++}};
        const Result gpu{.backend = "cuda",
                         .description = "cuda",
                         .frame_ms = {milliseconds},
                         .stage_ms = {{"upload", 0.25}, {"shade", 0.125}, {"download", 0.25}}};
        sweep.points.push_back({value, 12, {cpu, gpu}});
        value *= 10;
    }
    return sweep;
}

TEST_CASE("the report says where the GPU overtakes the CPU", "[report]") {
    CHECK_THAT(describe_crossover(sweep_with({5, 5, 5})),
               Equals("The CPU is faster at every point."));
    CHECK_THAT(describe_crossover(sweep_with({0.9, 1})),
               Equals("The GPU is faster at every point."));
    CHECK(describe_crossover(sweep_with({2.5, 2.5, 2.5, 2.5})) ==
          "The GPU overtakes the CPU at 100. The longest frame that the CPU wins takes 2.000 ms.");
    CHECK(describe_crossover(sweep_with({0.9, 9, 1})).starts_with("The GPU is faster at 1, 100."));
}

TEST_CASE("the report shows a GPU with and without its transfers", "[report]") {
    const std::string page =
        report_page({1e6, gpu::Bandwidth{1e9, 1e7, 1e7}}, std::array{sweep_with({2.5, 2.5})}, {});
    CHECK(page.contains("<td>cuda<td>2.500<td>0.125"));
    CHECK(page.contains("cuda floor without transfers"));
}

TEST_CASE("a report has four sweeps, loads nothing, and keeps names as text", "[report]") {
    const std::vector<Sweep> sweeps =
        run_sweeps({.contenders = {"reference", "cpu"}, .frames = 1}, 1e-4);
    REQUIRE(sweeps.size() == 4);
    const Result named{.scene = "<script>\"", .backend = "cpu", .frame_ms = {1}};
    const std::string page = report_page({1e6}, sweeps, std::array{named});
    CHECK(page.contains("&#60;script&#62;&#34;"));
    CHECK(page.contains("No GPU was found"));
    for (const char* absent : {"<script", "http", "src=", "nan", "inf"})
        CHECK_FALSE(page.contains(absent));
}

}  // namespace
}  // namespace rastrum::bench
