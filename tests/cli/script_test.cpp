#include "tests/cli/program.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

TEST_CASE_METHOD(Workplace, "a script names its output and size, and prints to standard error",
                 "[cli]") {
    write("scene.lua", R"(
        local r = rastrum
        print("two", "words")
        r.image { width = 2, height = 1, output = "own.png", background = "#000000" }
        r.window(0, 2, 0, 1)
        r.animate(function(time) r.stack_2d:translate(time + 0.5, 0.5) r.draw(r.plane()) end))");
    const Outcome outcome = run("scene.lua --time 1");
    CHECK(outcome.status == 0);
    CHECK(outcome.output.empty());
    CHECK(outcome.errors == "two\twords\n");
    CHECK((load_image(*this / "own.png") == image_of({2, 1}, {{0, 0, 0}, {255, 255, 255}})));
}

TEST_CASE_METHOD(Workplace, "options set a script's limits and its dialect", "[cli]") {
    write("loop.lua", "\nwhile true do end");
    const Outcome stopped = run("loop.lua --script-seconds 0.1");
    CHECK(stopped.status == 2);
    CHECK_CONTAINS(stopped.errors, "loop.lua:2: the script ran past its limit of 0.1 s");

    write("big.lua",
          "s = ('x'):rep(2e6) n = gr.cube('c') n:scale(2, 2, 2) n:translate(1, 0, 0) return n");
    CHECK(run("info big.lua --script-megabytes 1").status == 2);
    CHECK_CONTAINS(run("info big.lua").output, "2,0,0 to 4,2,2");
    CHECK_CONTAINS(run("info big.lua --gr-dialect new").output, "1,0,0 to 3,2,2");
}

}  // namespace
}  // namespace rastrum::testing
