/// Property 19: identical bits, however the work is divided.

#include <future>

#include <rastrum/rastrum.hpp>

#include "bench/suite/parts.hpp"
#include "bench/suite/suite.hpp"
#include "tests/backends/random_scene.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

/// Unlike `empty`, comparing with this prints the difference.
constexpr const char* kNoDifference = "";

Frame reference_frame(const Scene& scene, const Camera& camera, const RenderOptions& options) {
    return Renderer({.backend = BackendKind::reference}).render(scene, camera, options);
}

double share_covered(const Frame& frame) {
    const Buffer<std::uint32_t>& instances = frame.surfaces.instance;
    return 1 - static_cast<double>(std::ranges::count(instances, 0U)) /
                   static_cast<double>(instances.size());
}

TEST_CASE("reused renderers give the same bits on seeded random scenes", "[determinism][kernels]") {
    constexpr std::uint32_t kScenes = 60;
    double covered = 0;
    for (std::uint32_t seed = 0; seed < kScenes; ++seed) {
        CAPTURE(seed);
        const auto [scene, camera, options] = random_shot(seed);
        covered += share_covered(render_everywhere(scene, camera, options));
    }
    CHECK(covered / kScenes > 0.5);
}

TEST_CASE("no tuning changes a bit", "[determinism]") {
    const std::uint32_t seed = GENERATE(range(100U, 104U));
    const std::size_t choice = GENERATE(range(0, 6));
    const std::array<Tuning, 6> tunings{
        {{.tile_size = 8, .queue_capacity = 1},
         {.tile_size = 32, .queue_capacity = 9, .schedule_seed = 77},
         {.batch_instances = 11, .schedule_seed = 5, .graphs = true},
         {.tile_size = 128, .fragment_capacity = 3000},
         {.tile_size = 16, .occlusion_culling = false},
         {.batch_instances = 11, .schedule_seed = 9, .gpu_composes_from = 1}}};
    CAPTURE(seed, choice);
    auto [scene, camera, options] = random_shot(seed);
    options.size = Size{61, 43};
    options.look.ground = false;  // Its image is too large for batches this small.
    CHECK(first_difference(render_everywhere(scene, camera, options, tunings.at(choice)),
                           reference_frame(scene, camera, options)) == kNoDifference);
}

TEST_CASE("the number of threads changes no bit", "[determinism]") {
    const Scene scene = bench::find_in_suite("shuffled")->build(0.06);
    const RenderOptions options{.size = Size{300, 200}, .surfaces = SurfaceOutput::every_sample};
    const Camera camera = default_camera(scene, *options.size);
    const Frame expected =
        Renderer({.backend = BackendKind::reference, .threads = 1}).render(scene, camera, options);
    for (const int threads : {1, 2, 3, 7, 0}) {
        Renderer renderer({.backend = BackendKind::cpu, .threads = threads});
        CHECK(first_difference(renderer.render(scene, camera, options), expected) == kNoDifference);
    }
}

TEST_CASE("short lines and small points are the same on every backend", "[determinism][kernels]") {
    const int samples = GENERATE(1, 4);
    const float width = GENERATE(0.4F, 1.0F, 2.5F, 6.0F);
    const Topology topology = GENERATE(Topology::points, Topology::lines, Topology::triangles);
    CAPTURE(samples, width, topology);
    Mesh mesh = bench::boulder(1500);
    mesh.topology = topology;
    mesh.indices.resize(mesh.indices.size() / 6 * 6);
    Scene scene = bench::portrait(std::move(mesh), 2.4);
    scene.set_material(MaterialId{0},
                       {.base_color = {1, 1, 1, 0.5F},
                        .alpha_mode = width == 2.5F ? AlphaMode::blend : AlphaMode::opaque,
                        .line_width = width,
                        .point_size = width});
    const RenderOptions options{
        .size = Size{70, 50},
        .samples = samples,
        .shading = topology == Topology::triangles ? Shading::wireframe : Shading::phong,
        .surfaces = SurfaceOutput::every_sample};
    CHECK(share_covered(render_everywhere(scene, default_camera(scene, *options.size), options,
                                          {.tile_size = 32})) > 0.01);
}

TEST_CASE("the benchmark's scenes are the same on every backend", "[determinism]") {
    for (const bench::SuiteEntry& entry : bench::suite()) {
        if (!entry.by_default) continue;
        CAPTURE(entry.name);
        const Scene scene = entry.build(entry.name == "crowd" ? 4e-4 : 0.03);
        const RenderOptions options{
            .size = Size{192, 108}, .samples = 2, .surfaces = SurfaceOutput::every_sample};
        CHECK(share_covered(
                  render_everywhere(scene, default_camera(scene, *options.size), options)) > 0);
    }
}

TEST_CASE("a million triangles fit one tile", "[determinism]") {
    const Scene scene = bench::find_in_suite("dense")->build(0.5);
    const RenderOptions options{
        .size = Size{64, 64}, .samples = 1, .surfaces = SurfaceOutput::every_sample};
    CHECK(share_covered(render_everywhere(scene, default_camera(scene, *options.size), options)) >
          0.5);
}

TEST_CASE("clusters of about a pixel keep their samples, also when they move",
          "[determinism][kernels]") {
    Scene scene;
    const MaterialId paint = scene.add_material({});
    for (const double x : {-3, -1, 1, 3})
        bench::place(scene, Scene::root(), {scene.add_mesh(bench::boulder(20000)), paint},
                     translation({x, 0, 0}));
    const RenderOptions options{.size = Size{48, 16},
                                .samples = GENERATE(1, 2, 4, 8),
                                .shading = Shading::phong,
                                .surfaces = SurfaceOutput::every_sample};
    const Camera camera{look_at({0, 0, 9}, {}, {0, 1, 0}), Perspective{degrees(20)}};
    CHECK(share_covered(render_everywhere(scene, camera, options)) > 0.2);
    for (const MeshId mesh : {MeshId{1}, MeshId{3}}) {
        std::vector<Float3> positions = scene.mesh(mesh).positions;
        for (Float3& position : positions) position[1] += 0.3F * position[0];
        scene.set_vertices(mesh, positions);
    }
    CHECK(share_covered(render_everywhere(scene, camera, options)) > 0.2);
}

TEST_CASE("frames with waves and without them have the same bits", "[determinism]") {
    // Waves hide little of it, and rest after the first frame.
    const Scene scene = bench::find_in_suite("confetti")->build(0.3);
    const RenderOptions options{.size = Size{64, 36}, .samples = 1, .shading = Shading::phong};
    const Camera camera = default_camera(scene, *options.size);
    const Image expected = reference_frame(scene, camera, options).color;
    const bool graphs = GENERATE(false, true);
    for (TestBackend backend : test_backends()) {
        CAPTURE(backend.name);
        backend.options.tuning.graphs = graphs;
        Renderer renderer(backend.options);
        for (int frame = 0; frame < 2; ++frame)
            CHECK(renderer.render(scene, camera, options).color == expected);
    }
}

/// Enough clusters for a GPU's waves, and subtrees that the planner culls whole.
TEST_CASE("culling a deep, crowded hierarchy changes no bit", "[determinism][kernels]") {
    Scene scene;
    NodeId below = scene.add_node();
    scene.add_drawable(below, {scene.add_mesh(bench::cube()), scene.add_material({})});
    for (int level = 0; level < 6; ++level) {
        const NodeId group =
            scene.add_node({}, rotation(degrees(10), {1, 2, 3}) * scaling({0.45, 0.45, 0.45}));
        for (int corner = 0; corner < 8; ++corner) {
            const NodeId arm =
                scene.add_node({}, translation(Box{{-1, -1, -1}, {1, 1, 1}}.corner(corner) * 1.2));
            scene.add_child(arm, below);
            scene.add_child(group, arm);
        }
        below = group;
    }
    scene.add_child(Scene::root(), below);
    const double distance = GENERATE(0.3, 3.5);
    const std::uint32_t batch_instances = GENERATE(0U, 100000U);
    const Camera camera{look_at(Vec3{0.3, 0.4, 1} * distance, {}, {0, 1, 0}),
                        Perspective{degrees(40)}};
    const RenderOptions options{
        .size = Size{200, 120}, .samples = 1, .surfaces = SurfaceOutput::every_sample};
    CHECK(share_covered(render_everywhere(scene, camera, options,
                                          {.batch_instances = batch_instances})) > 0.2);
}

TEST_CASE("a renderer follows each change to its scene", "[determinism]") {
    auto [scene, camera, options] = random_shot(7);
    Frame previous = render_everywhere(scene, camera, options);
    const auto check_changed = [&, &scene = scene, &camera = camera, &options = options] {
        Frame frame = render_everywhere(scene, camera, options);
        CHECK(first_difference(frame, previous) != kNoDifference);
        CHECK(first_difference(frame, reference_frame(scene, camera, options)) == kNoDifference);
        previous = std::move(frame);
    };
    scene.set_transform(Scene::root(), translation({0.1, 0.2, 0}));
    check_changed();
    for (std::uint32_t index = 0; index < scene.mesh_count(); ++index) {
        std::vector<Float3> positions = scene.mesh(MeshId{index}).positions;
        for (Float3& position : positions) position[1] += 0.3F * position[0];
        scene.set_vertices(MeshId{index}, positions);
    }
    check_changed();
    for (std::uint32_t index = 0; index < scene.materials().size(); ++index)
        scene.set_material(MaterialId{index}, {});
    check_changed();
    const Drawable cube{scene.add_mesh(bench::cube()), scene.add_material({.sides = Sides::both})};
    bench::place(scene, Scene::root(), cube, scaling({1.2, 1.2, 1.2}));
    check_changed();
}

TEST_CASE("a region has the bits of the whole image, whatever the look", "[determinism]") {
    auto [scene, camera, options] = random_shot(GENERATE(range(200U, 206U)));
    options.size = Size{60, 40};
    options.shading = Shading::automatic;
    options.color = ColorOutput::codes;
    const Image whole = reference_frame(scene, camera, options).color;
    options.region = Region{17, 9, {30, 21}};
    const Image part = render_everywhere(scene, camera, options).color;
    for (int row = 0; row < 21; ++row)
        CHECK(std::equal(&part.at(0, row), &part.at(29, row) + 1, &whole.at(17, row + 9)));
}

TEST_CASE("two renderers can run at once", "[determinism]") {
    const RandomShot shot = random_shot(3);
    const Frame expected = reference_frame(shot.scene, shot.camera, shot.options);
    for (const TestBackend& backend : test_backends()) {
        const auto render = [&] {
            return Renderer(backend.options).render(shot.scene, shot.camera, shot.options);
        };
        std::future<Frame> other = std::async(std::launch::async, render);
        CHECK(first_difference(render(), expected) == kNoDifference);
        CHECK(first_difference(other.get(), expected) == kNoDifference);
    }
}

}  // namespace
}  // namespace rastrum::testing
