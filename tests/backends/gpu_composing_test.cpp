/// A GPU composes the matrices of a large scene from its own copy of the hierarchy.

#include <rastrum/rastrum.hpp>

#include "api/backends.hpp"
#include "bench/suite/parts.hpp"
#include "bench/suite/suite.hpp"
#include "common/render/frame_routine.hpp"
#include "tests/backends/random_scene.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

TEST_CASE("matrices composed on a GPU give the host's bits", "[determinism][kernels]") {
    const std::uint32_t seed = GENERATE(range(400U, 412U));
    CAPTURE(seed);
    auto [scene, camera, options] = random_shot(seed);
    options.size = Size{61, 43};
    options.look.ground = false;
    if (seed % 2 == 0) options.surfaces = SurfaceOutput::none;
    CHECK_NOTHROW(render_everywhere(scene, camera, options, {.gpu_composes_from = 1}));
}

TEST_CASE("a GPU's hierarchy follows each change to the scene", "[determinism][kernels]") {
    constexpr int kSide = 70;
    Scene scene;
    const Drawable cube{scene.add_mesh(bench::cube()), scene.add_material({})};
    const auto placement = [](std::uint32_t node, double size) {
        const std::uint32_t row = node / kSide;
        return translation({1.0 * (node % kSide), 1.0 * row, 0}) * scaling({size, size, size});
    };
    for (std::uint32_t node = 1; node < kSide * kSide; ++node)
        bench::place(scene, Scene::root(), cube, placement(node, 0.2));
    const Scene original = scene;
    const RenderOptions options{.size = Size{100, 100}, .samples = 1, .shading = Shading::normals};
    const Camera camera = default_camera(scene, *options.size);

    Frame previous = render_everywhere(scene, camera, options);
    const auto check_changed = [&](const Scene& changed) {
        Frame frame = render_everywhere(changed, camera, options);
        CHECK(frame.color != previous.color);
        previous = std::move(frame);
    };
    // Neighbours share an upload, and the others have their own.
    for (const std::uint32_t node : {1, 300, 301, 2000, kSide * kSide - 1})
        scene.set_transform(NodeId{node}, placement(node, 3));
    check_changed(scene);
    scene.set_transform(Scene::root(), translation({5, 0, 0}));
    check_changed(scene);
    check_changed(original);
    scene.remove_child(Scene::root(), NodeId{2000});
    check_changed(scene);
}

/// Notes how many matrices the host composed for the emulated GPU.
class Watched final : public Backend {
public:
    explicit Watched(std::size_t& composed) : composed_(composed) {}

    void upload(const PreparedScene& scene) override { gpu_->upload(scene); }
    bool composes(const PreparedHierarchy& hierarchy) const override {
        return gpu_->composes(hierarchy);
    }
    void draw(const DrawCall& call) override {
        composed_ += call.batch.instances.size();
        gpu_->draw(call);
    }

private:
    std::size_t& composed_;
    std::unique_ptr<Backend> gpu_ = make_backend(BackendKind::cuda_emulated, {});
};

std::size_t composed_on_host(const Scene& scene, const Tuning& tuning = {}) {
    const RenderOptions options{.size = Size{48, 32}, .samples = 1, .shading = Shading::phong};
    const Camera camera = default_camera(scene, *options.size);
    PreparedScene prepared;
    prepared.update(scene, options);
    std::size_t composed = 0;
    FrameRoutine routine(std::make_unique<Watched>(composed), tuning);
    routine.upload(prepared);
    CHECK(routine.draw(scene.presentation, {&camera, 1}, options).front().color ==
          Renderer().render(scene, camera, options).color);
    return composed;
}

TEST_CASE("the host composes nothing for a GPU's frame of many instances", "[compose]") {
    const Scene scene = bench::find_in_suite("confetti")->build(0.01);
    CHECK(composed_on_host(scene) == 0);
    CHECK(composed_on_host(scene, {.batch_instances = 2000}) == 0);
}

TEST_CASE("the host composes a small scene, and a very deep one", "[compose]") {
    CHECK(composed_on_host(bench::find_in_suite("confetti")->build(0.001)) == 500);

    Scene scene;
    const Drawable cube{scene.add_mesh(bench::cube()), scene.add_material({})};
    NodeId parent = Scene::root();
    for (int level = 0; level < 5000; ++level) {
        const NodeId node = scene.add_node({}, translation({0.01, 0, 0}));
        scene.add_drawable(node, cube);
        scene.add_child(std::exchange(parent, node), node);
    }
    CHECK(composed_on_host(scene) == 5000);
}

}  // namespace
}  // namespace rastrum::testing
