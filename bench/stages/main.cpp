/// Times one stage at a time on each backend. The fast backends fuse their stages, so each is
/// isolated by a scene that gives the others next to nothing to do, and is read from the backend's
/// own clock for that part of the frame.

#include <algorithm>
#include <array>
#include <cmath>

#include <benchmark/benchmark.h>

#include <rastrum/rastrum.hpp>

#include "bench/suite/parts.hpp"
#include "common/math/narrow.hpp"

namespace rastrum::bench {
namespace {

constexpr Size kSize{1024, 1024};
/// Clip x and y are the vertex's own, w is its z, and the near plane is at w = 0.5.
constexpr Matrix4 kClipFromView{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0.5, 0}};

struct Workload {
    Scene scene;
    std::size_t items;
};

Workload drawn(Mesh mesh, std::size_t items, const Material& material = {.sides = Sides::both}) {
    Scene scene;
    scene.add_drawable(Scene::root(),
                       {scene.add_mesh(std::move(mesh)), scene.add_material(material)});
    return {std::move(scene), items};
}

/// Vertices of triangles that have no area, so that nothing is scan-converted.
Workload transform() {
    Mesh mesh = surface(700, 700, [](double u, double v) { return Vec3{2 * u - 1, 2 * v - 1, 1}; });
    mesh.indices.clear();
    for (std::uint32_t vertex = 0; vertex + 1 < mesh.positions.size(); vertex += 2) {
        mesh.indices.insert(mesh.indices.end(), {vertex, vertex + 1, vertex + 1});
    }
    const std::size_t vertices = mesh.positions.size();
    return drawn(std::move(mesh), vertices);
}

/// Triangles smaller than a pixel that cross the near plane.
Workload clip() {
    Random random;
    Mesh mesh;
    constexpr int kAcross = 300;
    for (int index = 0; index < kAcross * kAcross; ++index) {
        const int row = index / kAcross;
        const Vec3 ray{2.0 * (index % kAcross) / kAcross - 1, 2.0 * row / kAcross - 1, 1};
        for (const double w : {0.4999, 0.5001, 0.5002}) {
            mesh.positions.push_back(
                to_float3((ray + Vec3{random.between(0, 1e-3), random.between(0, 1e-3), 0}) * w));
        }
    }
    return drawn(std::move(mesh), std::size_t{kAcross} * kAcross);
}

/// Samples of triangles 16 pixels wide that tile the image.
Workload scan() {
    return drawn(surface(64, 64, [](double u, double v) { return Vec3{2 * u - 1, 2 * v - 1, 1}; }),
                 kSize.pixel_count());
}

/// Pixels of those triangles, with a trilinear texture and Blinn-Phong.
Workload shade() {
    Random random;
    Workload work = scan();
    const TextureMap bricks{work.scene.add_texture(brick_texture({200, 120, 90}, random)),
                            {},
                            0,
                            {1.5F, 0, 0, 0, 1.5F, 0}};
    work.scene.set_material(MaterialId{0}, {.base_color_map = bricks, .sides = Sides::both});
    return work;
}

struct Stage {
    const char* name;
    Workload (*make)();
    std::vector<std::string> clocks;  ///< The CPU's name for it, and the GPU's.
};

void run(benchmark::State& state, const Stage& stage, const RendererOptions& backend) {
    const Workload work = stage.make();
    const Camera camera{{}, ProjectionMatrix{kClipFromView}};
    const RenderOptions options{.size = kSize, .samples = 1, .shading = Shading::phong};
    Renderer renderer(backend);
    renderer.render(work.scene, camera, options);
    while (state.KeepRunning()) {
        double milliseconds = 0;
        for (const StageTime& time : renderer.render(work.scene, camera, options).stage_times) {
            if (std::ranges::contains(stage.clocks, time.name)) milliseconds += time.milliseconds;
        }
        state.SetIterationTime(milliseconds / 1000);
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(work.items));
}

std::vector<std::pair<std::string, RendererOptions>> backends() {
    std::vector<std::pair<std::string, RendererOptions>> list{
        {"reference", {.backend = BackendKind::reference}}};
    for (const Simd simd : supported_simd()) {
        list.emplace_back("cpu/" + std::string(name_of(simd)),
                          RendererOptions{BackendKind::cpu, 1, simd});
    }
    for (const BackendStatus& status : backend_statuses()) {
        if (status.backend == BackendKind::cuda && status.available)
            list.emplace_back("cuda", RendererOptions{BackendKind::cuda});
    }
    return list;
}

}  // namespace
}  // namespace rastrum::bench

int main(int argc, char** argv) {
    using namespace rastrum::bench;
    const std::vector<std::string> rasterizing{"rasterize", "clusters", "large"};
    const std::array<Stage, 4> stages{{{"transform", transform, rasterizing},
                                       {"clip", clip, rasterizing},
                                       {"scan", scan, rasterizing},
                                       {"shade", shade, {"shade"}}}};
    for (const Stage& stage : stages) {
        for (const auto& [name, options] : backends()) {
            benchmark::RegisterBenchmark((stage.name + ("/" + name)).c_str(), run, stage, options)
                ->UseManualTime()
                ->Iterations(20)
                ->Unit(benchmark::kMillisecond);
        }
    }
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
