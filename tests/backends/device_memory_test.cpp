/// A card that runs out of memory draws in smaller pieces, or says that it cannot.

#include <rastrum/rastrum.hpp>

#include "bench/suite/parts.hpp"
#include "bench/suite/suite.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

Renderer on_card_of(std::uint32_t kilobytes) {
    return Renderer(
        {.backend = BackendKind::cuda_emulated, .tuning = {.emulated_kilobytes = kilobytes}});
}

TEST_CASE("a frame that does not fit the card is drawn in pieces, with the same bits", "[memory]") {
    // The keys of `glass` take 7.7 MB, and the instances of `confetti` 6.4 MB.
    const auto [name, scale, samples] =
        GENERATE(table<const char*, double, int>({{"glass", 0.1, 8}, {"confetti", 0.1, 1}}));
    const Scene scene = bench::find_in_suite(name)->build(scale);
    const RenderOptions options{.size = Size{400, 300},
                                .samples = samples,
                                .shading = Shading::phong,
                                .surfaces = SurfaceOutput::every_sample};
    const Camera camera = default_camera(scene, *options.size);
    CHECK_THAT(first_difference(on_card_of(4000).render(scene, camera, options),
                                Renderer().render(scene, camera, options)),
               Catch::Matchers::Equals(""));
}

TEST_CASE("shadow maps stay on a card that has little more room than they need", "[memory]") {
    Scene scene = bench::portrait(bench::boulder(500), 3);
    for (const double side : {-4, 0, 4}) {
        const NodeId lamp = scene.add_node({}, translation({side, 4, 2}));
        scene.add_child(Scene::root(), lamp);
        scene.add_light({lamp, {LightKind::point, {9, 9, 9}}});
    }
    const RenderOptions options{.size = Size{200, 150}, .samples = 8};
    const Camera camera = default_camera(scene, *options.size);
    const Image expected = Renderer().render(scene, camera, options).color;
    Renderer renderer = on_card_of(3700);  // The keys alone take 1.9 MB, and the queues 1.2.
    for (int frame = 0; frame < 2; ++frame)
        CHECK(renderer.render(scene, camera, options).color == expected);
}

TEST_CASE("a scene that does not fit the card is an error, and the renderer goes on", "[memory]") {
    Renderer renderer = on_card_of(1000);
    const RenderOptions options{.size = Size{32, 32}};
    const Scene large = bench::find_in_suite("dense")->build(0.05);
    CHECK_THROWS_AS(renderer.render(large, default_camera(large, *options.size), options),
                    BackendError);

    const Scene small = bench::find_in_suite("dense")->build(0.001);
    const Camera camera = default_camera(small, *options.size);
    CHECK(renderer.render(small, camera, options).color ==
          Renderer().render(small, camera, options).color);
}

}  // namespace
}  // namespace rastrum::testing
