#include <rastrum/rastrum.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/catch.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

/// Eight pixels of (2, 1, 0.5), each channel as one run.
constexpr std::string_view kRadiance{
    "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10\x88\x80\x88\x40\x88\x20\x88\x82",
    57};

int dark_pixels(const Image& image) {
    return static_cast<int>(std::ranges::count_if(image.pixels, [](Rgba8 p) { return p.r < 40; }));
}

}  // namespace

TEST_CASE("the suffix chooses WebP, which is exact, or JPEG, which must be opaque", "[cli]") {
    const Workplace place;
    const std::string render = "square.obj --size 32x32 ";
    for (const char* name : {"a.png", "a.webp", "a.JPG"}) {
        REQUIRE(place.run(render + "-o " + name).status == 0);
    }
    const Image png = load_image(place / "a.png");
    CHECK(load_image(place / "a.webp") == png);
    CHECK(place.read("a.JPG").starts_with("\xFF\xD8"));
    CHECK(compare(load_image(place / "a.JPG"), png).mean_delta_e < 3);

    const std::string earlier = place.read("a.JPG");
    const Outcome outcome = place.run(render + "--background transparent -o a.JPG");
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, "a.JPG: JPEG cannot hold a transparent picture");
    CHECK(place.read("a.JPG") == earlier);
}

TEST_CASE("an EXR holds light above 1, multiplied by alpha", "[cli]") {
    const Workplace place;
    const LinearImage image{{2, 1}, Buffer<Color>(2)};
    image.at(0, 0) = {100, 0.1F, 3};
    image.at(1, 0) = {4, 2, -1, 0.25F};
    save(image, place / "a.exr");
    const LinearImage read = load_environment(place / "a.exr");
    CHECK(read.at(0, 0) == image.at(0, 0));
    CHECK(read.at(1, 0) == Color{1, 0.5F, 0});
    CHECK_CONTAINS(place.run("square.obj --environment a.exr -o a.exr").errors, "would overwrite");
}

TEST_CASE("a Radiance panorama is read, and refused wherever it is cut", "[cli]") {
    const ScratchFolder folder;
    CHECK(load_environment(folder.write("a.hdr", kRadiance)).at(7, 0) == Color{2, 1, 0.5F});
    for (std::size_t length = 1; length < kRadiance.size(); ++length) {
        const auto path = folder.write("cut.hdr", kRadiance.substr(0, length));
        CHECK_CONTAINS(input_error_of([&] { load_environment(path); }), "cut.hdr: ");
    }
}

TEST_CASE("a panorama shown as the sky reaches an EXR unchanged", "[cli]") {
    const Workplace place;
    place.write("a.hdr", kRadiance);
    REQUIRE(place.run("square.obj --size 32x16 --environment a.hdr --sky -o a.exr").status == 0);
    const Color corner = load_environment(place / "a.exr").at(0, 0);
    CHECK(corner.r == Approx(2).epsilon(0.01));
    CHECK(corner.b == Approx(0.5).epsilon(0.01));
}

TEST_CASE("edges are a box's twelve creases, and a cylinder's rims and two outlines", "[cli]") {
    const auto lines_on = [](const Mesh& mesh, const Lens& lens) {
        Scene scene;
        scene.add_drawable(Scene::root(), {scene.add_mesh(mesh), scene.add_material({})});
        add_edges(scene, {look_at({3, 2, 7}, {}, {0, 1, 0}), lens}, {64, 64});
        return count_drawn(scene).lines;
    };
    const Lens lens = GENERATE(Lens{Perspective{}}, Lens{Orthographic{}});
    CHECK(lines_on(shapes::box({1, 2, 3}), lens) == 12);
    CHECK(lines_on(shapes::cylinder(1, 1, 16), lens) == 2 * 16 + 2);
}

TEST_CASE("--edges draws a square's border in front of it, and not its diagonal", "[cli]") {
    const Workplace place;
    const std::string render =
        "square.obj --size 40x40 --samples 1 --shading unlit --eye 0,0,5 --ortho 4.1 -o a.png";
    REQUIRE(place.run(render).status == 0);
    CHECK(dark_pixels(load_image(place / "a.png")) == 0);
    REQUIRE(place.run(render + " --edges").status == 0);
    // Each side is 19 pixels long. A corner may be left to neither of its sides.
    CHECK(dark_pixels(load_image(place / "a.png")) == Approx(4 * 19).margin(4));
}
