/// Views that are drawn together have the bits that each has alone.

#include <rastrum/rastrum.hpp>

#include "tests/backends/random_scene.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

/// The last one looks away from the scene, so that its batch may be empty.
std::vector<Camera> cameras_round(const Camera& first, int count) {
    std::vector<Camera> cameras;
    for (int index = 0; index + 1 < count; ++index) {
        cameras.push_back(
            {first.view_from_world * rotation(degrees(50.0 * index), {0, 1, 0}), first.lens});
    }
    cameras.push_back({translation({0, 0, 1000}), Orthographic{}});
    return cameras;
}

void check_against_single_views(const RandomShot& shot, const Tuning& tuning) {
    const std::vector<Camera> cameras = cameras_round(shot.camera, 5);
    Renderer reference({.backend = BackendKind::reference});
    std::vector<Frame> expected;
    expected.reserve(cameras.size());
    for (const Camera& camera : cameras)
        expected.push_back(reference.render(shot.scene, camera, shot.options));
    for (TestBackend backend : test_backends()) {
        backend.options.tuning = tuning;
        const std::vector<Frame> frames =
            Renderer(backend.options).render_views(shot.scene, cameras, shot.options);
        REQUIRE(frames.size() == cameras.size());
        for (std::size_t index = 0; index < frames.size(); ++index) {
            CAPTURE(backend.name, index);
            CHECK_THAT(first_difference(frames[index], expected[index]),
                       Catch::Matchers::Equals(""));
        }
    }
}

TEST_CASE("views drawn together have the bits of single views", "[determinism][kernels]") {
    const std::uint32_t seed = GENERATE(range(300U, 312U));
    CAPTURE(seed);
    RandomShot shot = random_shot(seed);
    shot.options.size = Size{45, 31};
    shot.options.look = {.environment = shot.options.look.environment, .shadows = seed % 4 == 0};
    if (seed % 3 == 0) shot.options.region = Region{5, 3, {33, 22}};
    if (seed % 2 == 0) shot.options.surfaces = SurfaceOutput::pixel_centers;
    check_against_single_views(shot, {.gpu_composes_from = seed < 306 ? 1U : 0U});
}

TEST_CASE("no tuning changes views that are drawn together", "[determinism]") {
    RandomShot shot = random_shot(GENERATE(range(100U, 103U)));
    shot.options.size = Size{45, 31};
    shot.options.shading = Shading::phong;
    check_against_single_views(shot, {.queue_capacity = 2, .schedule_seed = 3});
    check_against_single_views(shot, {.fragment_capacity = 2000});
    check_against_single_views(shot, {.batch_instances = 70});
}

TEST_CASE("the frames of several views lie side by side in memory", "[views]") {
    const RandomShot shot = random_shot(1);
    const RenderOptions options{.size = Size{9, 7}, .surfaces = SurfaceOutput::pixel_centers};
    Renderer renderer;
    CHECK(renderer.render_views(shot.scene, {}, options).empty());
    const std::vector<Frame> frames =
        renderer.render_views(shot.scene, cameras_round(shot.camera, 3), options);
    CHECK(frames[2].color.pixels.begin() == frames[1].color.pixels.end());
    CHECK(frames[1].surfaces.depth.begin() == frames[0].surfaces.depth.end());
}

}  // namespace
}  // namespace rastrum::testing
