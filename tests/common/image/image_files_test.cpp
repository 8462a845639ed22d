#include <csignal>
#include <random>

#include <sys/resource.h>

#include <rastrum/rastrum.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace rastrum;
using namespace rastrum::testing;
using namespace std::string_literals;

namespace {

Image noise(Size size, bool opaque) {
    std::mt19937 random(7);
    const auto code = [&] { return static_cast<std::uint8_t>(random()); };
    Image image{size, Buffer<Rgba8>(size.pixel_count())};
    for (Rgba8& pixel : image.pixels)
        pixel = {code(), code(), code(), opaque ? std::uint8_t{255} : code()};
    return image;
}

std::ptrdiff_t entry_count(const ScratchFolder& folder) {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

}  // namespace

TEST_CASE("a PNG reads back exactly, is marked as sRGB, and drops alpha when opaque", "[image]") {
    const bool opaque = GENERATE(true, false);
    const Image image = noise(GENERATE(Size{1, 1}, Size{37, 21}), opaque);
    const ScratchFolder folder;
    save(image, folder / "a.PNG");
    CHECK(load_image(folder / "a.PNG") == image);

    const std::string file = folder.read("a.PNG");
    CHECK(file[25] == (opaque ? 2 : 6));
    CHECK(file.substr(33, 13) == "\0\0\0\1sRGB\0\xAE\xCE\x1C\xE9"s);
}

TEST_CASE("an image is recognised by its content, and decoded only on demand", "[image]") {
    const ScratchFolder folder;
    CHECK(load_image(folder.write("named.jpg", "P6 2 1 255\n\1\2\3\4\5\6")) ==
          image_of({2, 1}, {{1, 2, 3}, {4, 5, 6}}));

    const Texture cut =
        load_texture(folder.write("cut.png", encode_png(noise({40, 30}, true)).substr(0, 500)));
    CHECK(cut.size == Size{40, 30});
    CHECK_CONTAINS(input_error_of([&] { cut.decode(); }), "cut.png: damaged PNG");
    CHECK_CONTAINS(input_error_of([&] { load_image(folder.write("text.png", "hello")); }),
                   "text.png: not a PNG");
    CHECK_CONTAINS(input_error_of([&] { load_image(folder.path()); }), "it is a folder");
}

TEST_CASE("a failed save leaves the earlier file, and nothing else", "[image]") {
    const ScratchFolder folder;
    folder.write("a.png", "earlier");
    CHECK_THROWS_AS(save(noise({2, 2}, true), folder / "absent/a.png"), OutputError);
    CHECK_THROWS_AS(save(noise({2, 2}, true), folder / "a.gif"), InputError);

    // A limit on file size fails the write half way, as a full disk would.
    rlimit original{};
    getrlimit(RLIMIT_FSIZE, &original);
    const rlimit small{100, original.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    bool refused = false;
    try {
        save(noise({64, 64}, true), folder / "a.png");
    } catch (const OutputError&) {
        refused = true;
    }
    setrlimit(RLIMIT_FSIZE, &original);
    std::signal(SIGXFSZ, handler);

    CHECK(refused);
    CHECK(folder.read("a.png") == "earlier");
    CHECK(entry_count(folder) == 1);
}

TEST_CASE("saving through a link replaces its target and keeps its permissions", "[image]") {
    using std::filesystem::perms;
    const ScratchFolder folder;
    permissions(folder.write("target", "earlier"), perms::owner_read | perms::owner_write);
    create_symlink(folder / "target", folder / "link");
    save_bytes("later", folder / "link");
    CHECK(is_symlink(folder / "link"));
    CHECK(folder.read("target") == "later");
    CHECK(status(folder / "target").permissions() == (perms::owner_read | perms::owner_write));
}

TEST_CASE("depth and ids are NumPy arrays of rows", "[image]") {
    Frame frame{noise({3, 2}, true),
                {.samples = 1, .depth = Buffer<float>(6), .instance = Buffer<std::uint32_t>(6)}};
    frame.surfaces.depth[1] = 2.5F;
    frame.surfaces.instance[5] = 9;
    const ScratchFolder folder;
    save_depth(frame, folder / "d.npy");
    save_ids(frame, folder / "i.npy");

    const std::string depth = folder.read("d.npy");
    CHECK(depth.starts_with(
        "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }"s));
    CHECK(depth.substr(127) == "\n" + bytes_of<float>({0, 2.5F, 0, 0, 0, 0}));
    CHECK_CONTAINS(folder.read("i.npy"), "'<u4'");
    CHECK(folder.read("i.npy").substr(128) == bytes_of<std::uint32_t>({0, 0, 0, 0, 0, 9}));
    CHECK_THROWS_AS(save_depth(Frame{frame.color}, folder / "none.npy"), InputError);
}

TEST_CASE("a comparison counts pixels, codes and Delta E", "[image]") {
    const Image a = image_of({2, 2}, {{9, 9, 9}, {0, 0, 0}, {5, 5, 5, 200}, {1, 2, 3}});
    const Image b = image_of({2, 2}, {{9, 9, 9}, {255, 255, 255}, {5, 5, 5, 201}, {1, 2, 3}});
    const ImageDifference difference = compare(a, b);
    CHECK(difference.differing_pixels == 2);
    CHECK(difference.first_pixel == 1U);
    CHECK(difference.largest == 255);
    CHECK(difference.largest_delta_e == Approx(100).epsilon(1e-4));
    CHECK(difference.mean_delta_e == Approx(25).epsilon(1e-4));
    CHECK(heat_map(a, b) == image_of({2, 2}, {{2, 2, 2}, {255, 255, 255}, {255, 0, 0}, {0, 0, 0}}));
    CHECK_FALSE(compare(a, a).first_pixel);
    CHECK_THROWS_AS(compare(a, noise({4, 1}, true)), InputError);
}

TEST_CASE("frames of one colour still differ by a bit of depth, or by a primitive", "[image]") {
    const auto blank = [] {
        return Frame{
            noise({2, 1}, true),
            {.samples = 2, .depth = Buffer<float>(4), .primitive = Buffer<std::uint32_t>(4)}};
    };
    const Frame a = blank(), b = blank();
    CHECK(compare(a, b).equal());
    b.surfaces.depth[3] = -0.0F;
    b.surfaces.primitive[2] = 1;
    const FrameDifference difference = compare(a, b);
    CHECK_FALSE(difference.equal());
    CHECK(difference.depths == 1);
    CHECK(difference.ids == 1);
    CHECK(difference.first_sample == 2U);
}

TEST_CASE("linear frames differ by a bit of any channel", "[image]") {
    const auto blank = [] { return Frame{.linear = {{2, 1}, Buffer<Color>(2)}}; };
    const Frame a = blank(), b = blank();
    CHECK(compare(a, b).equal());
    b.linear.at(1, 0).b = -0.0F;
    CHECK(compare(a, b).linear_pixels == 1);
    CHECK_FALSE(compare(a, b).equal());
    CHECK_THROWS_AS(compare(a, Frame{}), InputError);
}
