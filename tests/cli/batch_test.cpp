#include <algorithm>

#include <fmt/core.h>

#include <rastrum/rastrum.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

/// `models` has enough small ones to be drawn side by side.
struct Collection : Workplace {
    Collection() {
        for (int index = 0; index < 9; ++index) {
            write(fmt::format("models/{}.obj", index),
                  fmt::format("v 0 0 0\nv 4 0 0\nv {} 3 1\nf 1 2 3\n", index));
        }
    }

    long peak_kilobytes(const std::string& arguments) const {
        REQUIRE(shell("/usr/bin/time -f %M -o .peak $rastrum " + arguments).status == 0);
        return std::stol(read(".peak"));
    }
};

TEST_CASE_METHOD(Collection, "a folder's scenes are drawn under their own names", "[cli]") {
    write("some/deep/part.obj", read("square.obj"));
    write("some/part.obj", read("square.obj"));
    write("some/part.lua", read("walk.lua"));
    write("some/bad.obj", "v x");
    write("some/.hidden/a.obj", "v x");
    write("some/notes.txt", "");
    const Outcome outcome = run("some/ --size 8x8 -o 'out/{model}.png'");
    CHECK(outcome.status == 2);
    CHECK(std::ranges::count(outcome.errors, '\n') == 1);
    CHECK_CONTAINS(outcome.errors, "some/bad.obj:1");
    CHECK(names_in("out") == "deep/part.png part.lua.png part.obj.png ");
    CHECK_CONTAINS(run("out").errors, "out: the folder holds no model or script");
}

TEST_CASE_METHOD(Collection, "models drawn side by side equal those drawn in turn", "[cli]") {
    REQUIRE(run("models --size 16x16 -o 'a/{model}.png' --threads 1").status == 0);
    write("models/4a.obj", "v x");
    CHECK(run("models --size 16x16 -o 'b/{model}.png'").status == 2);
    CHECK(files_in("a").size() == 9);
    CHECK((files_in("a") == files_in("b")));
}

TEST_CASE_METHOD(Collection, "a backend that cannot start is reported once", "[cli]") {
    const Outcome outcome = run("models --backend cuda --device 999");
    CHECK(outcome.status == 3);
    CHECK_CONTAINS(outcome.errors, "the cuda backend cannot run");
    CHECK(std::ranges::count(outcome.errors, '\n') == 1);
}

TEST_CASE_METHOD(Collection, "names that meet only at a later frame are refused", "[cli]") {
    write("models/11.obj", read("square.obj"));
    const Outcome outcome = run("models --turntable 11 -o 'out/{model}{frame}.png'");
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, "110.png: both models/1.obj and models/11.obj");
    CHECK_FALSE(exists(*this / "out"));
}

TEST_CASE_METHOD(Collection, "no picture replaces the texture of another input", "[cli]") {
    const std::string texture = encode_png(image_of({1, 1}, {{9, 9, 9}}));
    write("models/0.png", texture);
    write("models/z.mtl", "newmtl wood\nmap_Kd 0.png\n");
    write("models/z.obj", "mtllib z.mtl\nusemtl wood\n" + read("square.obj"));
    const Outcome outcome = run("models --size 8x8 -o 'models/{model}.png'");
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, "0.png: the output would overwrite");
    CHECK((read("models/0.png") == texture));
    CHECK(exists(*this / "models/z.png"));
}

TEST_CASE_METHOD(Collection, "shards under GNU parallel equal one run, byte for byte", "[cli]") {
    const std::string job =
        GENERATE(as<std::string>(), "../models",
                 "../models/1.obj ../square.obj --turntable 5 --ids 'i-{model}-{frame}.png' "
                 "--write-nerf '{model}.json'",
                 "../walk.lua ../square.obj --fps 7 --legend '{model}-{frame}.json' --write-opencv "
                 "'c-{model}.json'",
                 "../models --turntable 3 -o '{model}.gif' --depth '{model}-{frame}.npy'");
    CAPTURE(job);
    const std::string command = "$rastrum --size 16x16 " + job;
    REQUIRE(shell("mkdir one && cd one && " + command).status == 0);
    REQUIRE(
        shell("mkdir all && cd all && parallel -q " + command + " --shard {}/3 ::: 0 1 2").status ==
        0);
    CHECK((files_in("all") == files_in("one")));

    std::size_t written = 0;
    for (const std::string shard : {"0", "1", "2"}) {
        REQUIRE(
            shell(fmt::format("mkdir {0} && cd {0} && {1} --shard {0}/3", shard, command)).status ==
            0);
        CHECK_FALSE(files_in(shard).empty());
        written += files_in(shard).size();
    }
    CHECK(written == files_in("one").size());
}

TEST_CASE_METHOD(Collection, "a shard is every Nth job from K", "[cli]") {
    REQUIRE(run("models/0.obj models/1.obj --turntable 4 --size 8x8 --shard 1/3 -o "
                "'out/{model}-{frame}.png'")
                .status == 0);
    CHECK(names_in("out") == "0-1.png 1-0.png 1-3.png ");
}

TEST_CASE_METHOD(Collection, "--skip-existing writes only what is missing", "[cli]") {
    const std::string job =
        "walk.lua --frames 4 --size 16x16 -o 'out/{frame}.png' --depth 'out/{frame}.npy'";
    REQUIRE(run(job).status == 0);
    write("out/2.png", "kept");
    const auto before = files_in("out");
    REQUIRE(shell("rm out/2.npy out/3.png").status == 0);
    REQUIRE(run(job + " --skip-existing").status == 0);
    CHECK((files_in("out") == before));
    write("walk.lua", "this is not even loaded");
    CHECK(run(job + " --skip-existing").status == 0);
}

#ifndef __SANITIZE_ADDRESS__  // It holds back memory that is freed.
TEST_CASE_METHOD(Collection, "memory stays flat over 10,000 frames", "[cli][memory]") {
    const std::string job =
        "square.obj --size 32x32 --backend cpu -o 'out/{frame}.png' --turntable ";
    const long few = peak_kilobytes(job + "1000");
    CHECK(peak_kilobytes(job + "10000") < few + 4000);  // The frames would take 36,000.
}

TEST_CASE_METHOD(Collection, "a poster has the frame's pixels, and is never whole in memory",
                 "[cli][memory]") {
    const Size size{32768, 1030};
    const long peak = peak_kilobytes(
        "square.obj --size 32768x1030 --samples 1 --shading phong "
        "--backend cpu --threads 2 -o a.png");
    CHECK(peak * 1024 < static_cast<long>(size.pixel_count() * sizeof(Rgba8)));
    const Scene scene = load(*this / "square.obj");
    const RenderOptions options{.size = size, .samples = 1, .shading = Shading::phong};
    CHECK((load_image(*this / "a.png") ==
           Renderer().render(scene, auto_camera(scene, size), options).color));
}

TEST_CASE_METHOD(Collection, "a poster that memory cannot hold is refused at once",
                 "[cli][memory]") {
    const Outcome outcome =
        shell("ulimit -d 2000000; $rastrum square.obj --size 32768x32768 -o a.exr");
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, "a.exr: out of memory: the image");
}
#endif

}  // namespace
}  // namespace rastrum::testing
