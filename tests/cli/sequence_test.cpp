#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <rastrum/rastrum.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

/// How near the model comes to a border in any picture of a folder, in pixels.
int least_margin(const std::filesystem::path& folder) {
    int least = kMaxImageSide;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        const Image image = load_image(file);
        const auto [width, height] = image.size;
        for (int index = 0; index < width * height; ++index) {
            const int x = index % width, y = index / width;
            if (image.at(x, y) == kDefaultBackground) continue;
            least = std::min({least, x, y, width - 1 - x, height - 1 - y});
        }
    }
    return least;
}

Vec3 eye_of(const CameraPose& pose) {
    return transform_point(inverse(pose.camera.view_from_world), {});
}

TEST_CASE_METHOD(Workplace, "a turntable circles the up axis and numbers its pictures", "[cli]") {
    REQUIRE(run("square.obj --turntable 4 --eye 0,1,5 --size 8x8 --write-nerf t.json").status == 0);
    const std::vector<CameraPose> poses = load_cameras(*this / "t.json");
    REQUIRE(poses.size() == 4);
    CHECK(near(eye_of(poses[0]), {0, 1, 5}));
    CHECK(near(eye_of(poses[1]), {5, 1, 0}));
    CHECK(poses[3].file_path == "square-0003.png");
    CHECK(exists(*this / "square-0003.png"));
}

TEST_CASE_METHOD(Workplace, "one framing holds a whole sequence, and fills the image", "[cli]") {
    const std::string options = GENERATE(as<std::string>(), "square.obj --turntable 24",
                                         "square.obj --turntable 24 --ortho auto --up 1,0,0",
                                         "walk.lua --frames 6", "walk.lua --frames 6 --ortho auto");
    CAPTURE(options);
    REQUIRE(run(options + " --size 100x100 -o 'out/{frame}.png' --write-opencv c.json").status ==
            0);
    CHECK(least_margin(*this / "out") == Approx(5).margin(1));
    const std::vector<CameraPose> poses = load_cameras(*this / "c.json");
    const auto distance = [](Vec3 eye) { return std::hypot(eye.x, eye.y, eye.z); };
    CHECK(distance(eye_of(poses.front())) == Approx(distance(eye_of(poses.back()))));
    CHECK(read("out/0.png") != read("out/1.png"));
}

TEST_CASE_METHOD(Workplace, "written poses draw the same dataset again", "[cli][emulator]") {
    const std::string lens =
        GENERATE("--intrinsics 40,50,12.5,9", "--ortho 3 --near 0.5", "--edges");
    const auto dataset = [&](const std::string& folder, const std::string& options) {
        REQUIRE(run(fmt::format("walk.lua -o '{0}/{{frame}}.png' --depth '{0}/d{{frame}}.exr' "
                                "--normals '{0}/n{{frame}}.png' --ids '{0}/i{{frame}}.npy' "
                                "--legend {0}/legend.json {1}",
                                folder, options))
                    .status == 0);
        return files_in(folder);
    };
    const auto first = dataset(
        "a", lens + " --turntable 3 --size 32x24 --write-nerf n.json --write-opencv o.json");
    CHECK(first.size() == 13);
    CHECK(nlohmann::json::parse(read("a/legend.json"))["1"]["path"] == "/ball");
    const std::string edges = lens == "--edges" ? lens : "";
    CHECK((dataset("b", "--cameras n.json " + edges) == first));
    CHECK((dataset("c", "--cameras o.json --backend cuda-emulated " + edges) == first));
    CHECK_CONTAINS(run("walk.lua --cameras n.json --write-nerf n.json").errors, "would overwrite");
}

TEST_CASE_METHOD(Workplace, "intrinsics count from the first pixel's centre", "[cli]") {
    REQUIRE(run("square.obj --eye 0,0,10 --intrinsics 15,5,2,1 --size 6x3 --shading unlit "
                "--background '#000000' -o a.png")
                .status == 0);
    const Rgba8 o{0, 0, 0}, x{255, 0, 0};
    CHECK((load_image(*this / "a.png") ==
           image_of({6, 3}, {o, o, o, o, o, o, o, x, x, x, o, o, o, o, o, o, o, o})));
}

TEST_CASE_METHOD(Workplace, "each pose of a camera file may have its own size", "[cli]") {
    write("c.json", R"({"fx": 9, "rvec": [0, 0, 0], "t": [0, 0, 4], "frames":
                        [{"w": 4, "h": 2}, {"w": 3, "h": 5}, {}]})");
    REQUIRE(run("square.obj --cameras c.json --frames 2 -o 'out/{frame}.png'").status == 0);
    CHECK(names_in("out") == "0.png 1.png ");
    CHECK(load_image(*this / "out/1.png").size == Size{3, 5});
    CHECK_CONTAINS(run("square.obj --cameras c.json --frames 4").errors, "the file has 3 poses");
}

TEST_CASE_METHOD(Workplace, "a GIF plays the whole animation, and a dash streams it", "[cli]") {
    REQUIRE(run("walk.lua --fps 3 --size 16x16 -o a.gif").status == 0);
    REQUIRE(run("walk.lua --fps 3 --size 16x16 -o '{frame}.png'").status == 0);
    CHECK(compare(load_image(*this / "a.gif"), load_image(*this / "0.png")).differing_pixels == 0);
    CHECK((run("walk.lua --fps 3 --size 16x16 -o -").output ==
           read("0.png") + read("1.png") + read("2.png")));
    write("endless.lua", replaced(read("walk.lua"), "end, 1)", "end)"));
    CHECK_CONTAINS(run("endless.lua -o a.gif").errors, "has no length; give --frames");
}

TEST_CASE_METHOD(Workplace, "an MP4 has every frame and its colours, under any name", "[cli]") {
    REQUIRE(shell("command -v ffmpeg").status == 0);
    const std::string name = "'-a:$(touch b); c.mp4'";
    REQUIRE(run("walk.lua --size 33x31 --background '#c04020' --output=" + name).status == 0);
    CHECK_FALSE(exists(*this / "b"));
    const std::string pixels =
        shell("ffmpeg -i file:" + name + " -f rawvideo -pix_fmt rgb24 -").output;
    REQUIRE(pixels.size() == 30 * 34 * 32 * 3);
    for (const std::string& pixel : {pixels.substr(0, 3), pixels.substr(pixels.size() - 3)}) {
        for (int channel = 0; const int code : {0xc0, 0x40, 0x20})
            CHECK(std::abs(static_cast<unsigned char>(pixel[channel++]) - code) <= 3);
    }
}

TEST_CASE_METHOD(Workplace, "an MP4 that cannot be made leaves the earlier one", "[cli]") {
    const auto [start, status, message] = GENERATE(table<std::string, int, std::string>({
        {"PATH=absent $rastrum", 3, "needs ffmpeg on the path"},
        {"PATH=$PWD $rastrum", 3, "ffmpeg failed: no encoder"},
        {"$rastrum --background transparent", 2, "cannot hold a transparent picture"},
    }));
    permissions(write("ffmpeg", "#!/bin/sh\necho no encoder >&2\nexit 1\n"),
                std::filesystem::perms::owner_all);
    write("out/a.mp4", "earlier");
    const Outcome outcome = shell(start + " walk.lua --size 256x256 -o out/a.mp4");
    CHECK(outcome.status == status);
    CHECK_CONTAINS(outcome.errors, message);
    CHECK(files_in("out") == std::map<std::string, std::string>{{"a.mp4", "earlier"}});
}

TEST_CASE_METHOD(Workplace, "progress shows on a terminal only", "[cli]") {
    const std::string job = "walk.lua --frames 3 --size 8x8";
    CHECK(run(job).errors.empty());
    const std::string shown =
        shell("script -qec \"$rastrum " + job + "\" /dev/null </dev/null").output;
    CHECK_CONTAINS(shown, "33%  0:0");
    CHECK(shown.ends_with("left\r\x1b[K"));
}

}  // namespace
}  // namespace rastrum::testing
