#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include <unistd.h>

#include <rastrum/load.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

using Files = std::map<std::string, std::string>;

void check_failed_once(const Outcome& outcome, const std::string& message) {
    CHECK(outcome.status == 3);
    CHECK_CONTAINS(outcome.errors, message);
    CHECK(std::ranges::count(outcome.errors, '\n') == 1);
}

/// Starts the program, signals it once `sign` exists, and returns the signal that ended it.
int interrupt(const Workplace& place, const std::string& arguments, const std::string& sign,
              int signal) {
    const std::string command =
        "cd '" + place.path().string() + "' && exec '" RASTRUM_PROGRAM "' " + arguments;
    const pid_t process = ::fork();
    if (process == 0) {
        std::signal(signal, SIG_DFL);
        ::execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
        ::_exit(127);
    }
    REQUIRE(process > 0);
    int status = 0;
    while (!exists(place / sign)) {
        REQUIRE(::waitpid(process, &status, WNOHANG) == 0);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ::kill(process, signal);
    ::waitpid(process, &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

TEST_CASE_METHOD(Workplace, "a full disk stops a sequence, and keeps its earlier frames", "[cli]") {
    write("out/0.png", "");
    std::filesystem::create_symlink("/dev/full", *this / "out/2.png");
    check_failed_once(run("walk.lua --frames 500 --size 16x16 -o 'out/{frame}.png'"),
                      "out/2.png: cannot write: No space left on device");
    for (const auto& file : files_in("out"))
        CHECK(load_image(*this / "out" / file.first).size.width == 16);
    CHECK(exists(*this / "out/1.png"));
    CHECK_FALSE(exists(*this / "out/499.png"));
}

TEST_CASE_METHOD(Workplace, "a write that fails half way leaves the earlier file", "[cli]") {
    const auto [name, options] =
        GENERATE(table<std::string, std::string>({{"a.png", "--size 512x512"},
                                                  {"a.png", "--size 5000x4000 --samples 1"},
                                                  {"a.gif", "--size 128x128"},
                                                  {"a.mp4", "--size 256x256"}}));
    CAPTURE(name, options);
    write("out/" + name, "earlier");
    check_failed_once(shell("ulimit -f 4; $rastrum walk.lua -o out/" + name + " " + options),
                      "File too large");
    CHECK(files_in("out") == Files{{name, "earlier"}});
}

TEST_CASE_METHOD(Workplace, "a read-only folder is an error, and stays as it was", "[cli]") {
    const std::string name = GENERATE("a.png", "b.gif", "{model}/a.png");
    write("out/a.png", "earlier");
    const std::string as_user =
        ::geteuid() == 0 ? "setpriv --inh-caps=-all --bounding-set=-all" : "";
    check_failed_once(
        shell("chmod a-w out; " + as_user + " $rastrum walk.lua --size 8x8 -o 'out/" + name + "'"),
        "cannot write: Permission denied");
    shell("chmod u+w out");
    CHECK(files_in("out") == Files{{"a.png", "earlier"}});
}

TEST_CASE_METHOD(Workplace, "a closed pipe ends a stream with status 3", "[cli]") {
    const std::string options = GENERATE("--turntable 100000 --size 64x64", "--size 32768x32768");
    check_failed_once(shell("{ $rastrum square.obj -o - " + options +
                            "; echo $? >status; } | head -c 1; exit $(cat status)"),
                      "standard output: cannot write: Broken pipe");
}

TEST_CASE_METHOD(Workplace, "an interrupt leaves whole files, and the run resumes", "[cli]") {
    const int signal = GENERATE(SIGINT, SIGTERM);
    const std::string job = "square.obj --turntable 300 --size 256x256 -o ";
    REQUIRE(run(job + "'all/{frame}.png'").status == 0);
    const Files all = files_in("all");
    CHECK(interrupt(*this, job + "'out/{frame}.png'", "out/1.png", signal) == signal);
    CHECK(files_in("out").size() < all.size());
    CHECK(std::ranges::includes(all, files_in("out")));
    REQUIRE(run(job + "'out/{frame}.png' --skip-existing").status == 0);
    CHECK((files_in("out") == all));
}

TEST_CASE_METHOD(Workplace, "an interrupted animation or poster leaves the earlier one", "[cli]") {
    const auto [name, options] =
        GENERATE(table<std::string, std::string>({{"a.gif", "--turntable 100000 --size 64x64"},
                                                  {"a.mp4", "--turntable 100000 --size 64x64"},
                                                  {"a.png", "--size 32768x32768"}}));
    write("out/" + name, "earlier");
    const std::string job = "square.obj --ids 'begun/{frame}.png' -o out/" + name + " " + options;
    CHECK(interrupt(*this, job, name == "a.png" ? "begun" : "begun/0.png", SIGINT) == SIGINT);
    CHECK(files_in("out") == Files{{name, "earlier"}});
}

}  // namespace
}  // namespace rastrum::testing
