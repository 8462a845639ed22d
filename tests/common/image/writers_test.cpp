#include <cstring>

#include <stb/stb_image.h>
#include <tinyexr.h>

#include <rastrum/rastrum.hpp>

#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::testing {
namespace {

template <class T>
Buffer<T> buffer_of(std::initializer_list<T> values) {
    Buffer<T> buffer(values.size());
    std::ranges::copy(values, buffer.begin());
    return buffer;
}

Frame three_pixels() {
    return {image_of({3, 1}, {{}, {}, {}}),
            {.samples = 1,
             .depth = buffer_of({0.0F, 1e-5F, 2.5F}),
             .instance = buffer_of({0U, 1U, 65535U}),
             .normal = buffer_of<Float3>({{0, 0, 0}, {0, -1, 0}, {0.6F, 0, 0.8F}})}};
}

std::vector<int> samples_in(const std::filesystem::path& png) {
    int width = 0, height = 0, channels = 0;
    REQUIRE(stbi_is_16_bit(png.c_str()));
    const std::unique_ptr<stbi_us, void (*)(void*)> samples(
        stbi_load_16(png.c_str(), &width, &height, &channels, 0), stbi_image_free);
    return {samples.get(), samples.get() + width * height * channels};
}

/// Each channel's name, and then its bytes.
std::string channels_in(const std::filesystem::path& exr) {
    EXRVersion version{};
    EXRHeader header{};
    EXRImage image{};
    REQUIRE(ParseEXRVersionFromFile(&version, exr.c_str()) == 0);
    REQUIRE(ParseEXRHeaderFromFile(&header, &version, exr.c_str(), nullptr) == 0);
    REQUIRE(LoadEXRImageFromFile(&image, &header, exr.c_str(), nullptr) == 0);
    std::string channels;
    for (int channel = 0; channel < header.num_channels; ++channel) {
        channels += header.channels[channel].name;
        channels.append(reinterpret_cast<char*>(image.images[channel]),
                        image.width * image.height * 4);
    }
    FreeEXRImage(&image);
    FreeEXRHeader(&header);
    return channels;
}

struct Gif {
    std::vector<Image> frames;
    std::vector<int> milliseconds;

    explicit Gif(const std::string& file) {
        Size size;
        int count = 0, *delays = nullptr;
        stbi_uc* const pixels = stbi_load_gif_from_memory(
            reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()), &delays,
            &size.width, &size.height, &count, nullptr, 4);
        milliseconds.assign(delays, delays + count);
        for (const Rgba8* next = reinterpret_cast<Rgba8*>(pixels); count-- > 0;
             next += size.pixel_count()) {
            frames.push_back({size, Buffer<Rgba8>(size.pixel_count())});
            std::copy_n(next, size.pixel_count(), frames.back().pixels.begin());
        }
        stbi_image_free(pixels);
        stbi_image_free(delays);
    }
};

Scene lit_shapes() {
    Scene scene;
    SceneGraph graph(scene);
    const auto paint = [&](Color color) { return scene.add_material({.base_color = color}); };
    graph.root()
        .add(graph.shape(scene.add_mesh(shapes::sphere(1)), paint({0.8F, 0.2F, 0.1F})))
        .add(graph.shape(scene.add_mesh(shapes::torus(1.6, 0.3)), paint({0.1F, 0.3F, 0.8F})))
        .add(graph.light({LightKind::point, {9, 9, 9}}).set_position({2, 4, 1}));
    return scene;
}

TEST_CASE_METHOD(ScratchFolder, "surfaces keep their values in each format", "[image]") {
    const Frame frame = three_pixels();
    for (const std::string suffix : {".png", ".exr", ".npy"}) {
        save_depth(frame, *this / ("d" + suffix));
        save_normals(frame, *this / ("n" + suffix));
        save_ids(frame, *this / ("i" + suffix));
    }
    CHECK(samples_in(*this / "d.png") == std::vector{0, 1, 2500});
    CHECK(samples_in(*this / "i.png") == std::vector{0, 1, 65535});
    CHECK(samples_in(*this / "n.png") ==
          std::vector{0, 0, 0, 32768, 0, 32768, 52428, 32768, 58982});
    CHECK(channels_in(*this / "d.exr") == "Z" + bytes_of({0.0F, 1e-5F, 2.5F}));
    CHECK(channels_in(*this / "i.exr") == "Y" + bytes_of({0U, 1U, 65535U}));
    CHECK(channels_in(*this / "n.exr") == "B" + bytes_of({0.0F, 0.0F, 0.8F}) + "G" +
                                              bytes_of({0.0F, -1.0F, 0.0F}) + "R" +
                                              bytes_of({0.0F, 0.0F, 0.6F}));
    CHECK_CONTAINS(read("n.npy"), "'<f4', 'fortran_order': False, 'shape': (1, 3, 3)");
    CHECK(read("n.npy").substr(128) == bytes_of<float>({0, 0, 0, 0, -1, 0, 0.6F, 0, 0.8F}));
}

TEST_CASE_METHOD(ScratchFolder, "a value that a PNG cannot hold is refused", "[image]") {
    const Frame frame = three_pixels();
    frame.surfaces.instance[0] = 65536;
    CHECK_CONTAINS(input_error_of([&] { save_depth(frame, *this / "d.png", 3e4); }),
                   "d.png: a depth of 2.5");
    CHECK_CONTAINS(input_error_of([&] { save_ids(frame, *this / "i.png"); }),
                   "i.png: instance 65536");
    CHECK(is_empty(path()));
}

TEST_CASE_METHOD(ScratchFolder, "bands make the file of the whole frame, on every backend",
                 "[image]") {
    const auto [name, plane] = GENERATE(table<std::string, Plane>({{"c.png", Plane::color},
                                                                   {"c.jpg", Plane::color},
                                                                   {"c.exr", Plane::color},
                                                                   {"d.png", Plane::depth},
                                                                   {"n.npy", Plane::normals},
                                                                   {"i.exr", Plane::ids}}));
    const Size size{40, 30};
    const Scene scene = lit_shapes();
    const Camera camera = auto_camera(scene, size);
    const RenderOptions options{
        .size = size,
        .surfaces = SurfaceOutput::pixel_centers,
        .color = name == "c.exr" ? ColorOutput::linear : ColorOutput::codes,
        .look = {.shadows = name == "c.png", .ambient_occlusion = name == "c.exr"},
        .normals = true};
    BandWriter whole({*this / ("whole" + name), plane, size});
    whole.add(Renderer().render(scene, camera, options));
    whole.finish();
    for (const TestBackend& backend : test_backends()) {
        CAPTURE(name, backend.name);
        BandWriter writer({*this / name, plane, size, true});
        Renderer(backend.options).render_bands(scene, camera, options, 7, [&](const Frame& band) {
            CHECK_THROWS_AS(writer.finish(), InputError);
            writer.add(band);
        });
        writer.finish();
        if (name == "c.png") {
            CHECK((load_image(*this / name) == load_image(*this / "wholec.png")));
        } else {
            CHECK((read(name) == read("whole" + name)));
        }
    }
}

TEST_CASE_METHOD(ScratchFolder, "a GIF of few colours is exact, and keeps its rate", "[image]") {
    const Rgba8 red{255, 0, 0}, close{254, 0, 0}, back = GENERATE(Rgba8{1, 2, 3}, kTransparent);
    const std::vector pictures{image_of({2, 2}, {red, back, back, back}),
                               image_of({2, 2}, {back, back, back, close}),
                               image_of({2, 2}, {back, back, back, close})};
    AnimationWriter writer(*this / "a.gif", {2, 2}, 30);
    for (const Image& picture : pictures) writer.add(picture);
    CHECK_THROWS_AS(writer.add(image_of({1, 1}, {red})), InputError);
    CHECK_FALSE(exists(*this / "a.gif"));
    writer.finish();
    const Gif gif(read("a.gif"));
    CHECK((gif.frames == pictures));
    CHECK(gif.milliseconds == std::vector{30, 40, 30});
    CHECK_CONTAINS(read("a.gif"), "NETSCAPE2.0");
}

TEST_CASE_METHOD(ScratchFolder, "a GIF's palette suits all of its frames", "[image]") {
    const Size size{160, 120};
    const Scene scene = lit_shapes();
    const auto frames =
        Renderer().render_views(scene, turntable_cameras(scene, size, 4), {.size = size});
    AnimationWriter writer(*this / "a.gif", size, 10);
    for (const Frame& frame : frames) writer.add(frame.color);
    writer.finish();
    const Gif gif(read("a.gif"));
    REQUIRE(gif.frames.size() == 4);
    for (std::size_t index = 0; index < 4; ++index) {
        const ImageDifference difference = compare(gif.frames[index], frames[index].color);
        CHECK(difference.differing_pixels > 0);
        CHECK(difference.mean_delta_e < 1);  // Less than the eye can tell.
        CHECK(gif.frames[index].at(0, 0) == kDefaultBackground);
    }
}

TEST_CASE("a band writer that has failed or finished takes no more", "[writers]") {
    const ScratchFolder folder;
    BandWriter failed(
        {.path = folder / "a.png", .plane = Plane::depth, .size = {3, 1}, .depth_scale = 1e6});
    CHECK_THROWS_AS(failed.add(three_pixels()), InputError);
    CHECK_CONTAINS(input_error_of([&] { failed.add(three_pixels()); }), "has failed");

    BandWriter finished({.path = folder / "b.webp", .size = {3, 2}});
    finished.add(three_pixels());
    finished.add(three_pixels());
    finished.finish();
    const std::string whole = folder.read("b.webp");
    CHECK_THROWS_AS(finished.finish(), InputError);
    CHECK(folder.read("b.webp") == whole);
}

TEST_CASE("frames whose normals differ are not equal", "[writers]") {
    const Frame turned = three_pixels();
    turned.surfaces.normal[2] = {0, 0, 1};
    CHECK(compare(three_pixels(), turned).first_sample == 2);
}

}  // namespace
}  // namespace rastrum::testing
