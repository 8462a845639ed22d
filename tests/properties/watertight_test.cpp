#include <algorithm>
#include <numbers>

#include "tests/properties/harness.hpp"

namespace rastrum::testing {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// Quads between `(cells + 1)^2` vertices, each cut along a random diagonal. They face the side
/// from which i grows to the right and j upwards.
Mesh grid(int cells, Random& random, const std::function<Float3(int i, int j)>& position) {
    Mesh mesh;
    for (int j = 0; j <= cells; ++j) {
        for (int i = 0; i <= cells; ++i) mesh.positions.push_back(position(i, j));
    }
    for (int cell = 0; cell < cells * cells; ++cell) {
        const std::uint32_t a = cell + cell / cells, b = a + 1, d = b + cells, c = d + 1;
        const auto corners =
            random.integer(0, 1) ? std::array{a, b, c, a, c, d} : std::array{a, b, d, b, c, d};
        mesh.indices.append_range(corners);
    }
    return mesh;
}

/// Triangle k lies between spokes k and k + 1.
Mesh fan(Float3 hub, std::uint32_t spokes, const std::function<Float3(std::uint32_t)>& rim) {
    Mesh mesh{.positions = {hub}};
    for (std::uint32_t k = 0; k < spokes; ++k) {
        mesh.positions.push_back(rim(k));
        mesh.indices.insert(mesh.indices.end(), {0, 1 + k, 1 + (k + 1) % spokes});
    }
    return mesh;
}

void require_hit_once(const Mesh& mesh, const RenderOptions& options) {
    const Frame layered = render_everywhere(scene_of(mesh, blended()), flat_camera(), options);
    const Frame solid = render_everywhere(scene_of(mesh), flat_camera(), options);
    require_at_every_sample(options, [&](const Sample& sample) {
        return layered.surfaces.layers[sample.index] == 1 &&
               solid.surfaces.instance[sample.index] == 1;
    });
}

void require_signed_hits(int expected, const Mesh& mesh, const Camera& camera,
                         const RenderOptions& options) {
    const std::vector<int> hits = signed_hits(mesh, camera, options);
    require_at_every_sample(options, [&](const Sample& at) { return hits[at.index] == expected; });
    if (expected == 0) return;
    const Frame solid = render_everywhere(scene_of(mesh), camera, options);
    require_at_every_sample(
        options, [&](const Sample& at) { return solid.surfaces.instance[at.index] == 1; });
}

TEST_CASE("3. a jittered grid hits every sample once", "[watertight]") {
    const int samples = GENERATE(1, 4, 8);
    const auto [cells, pitch] = GENERATE(table<int, int>({{34, 256}, {6, 2048}}));
    const Size size{31, 29};
    Random random(samples);
    // Less than a quarter of a cell cannot fold the grid. Sixteenths often land on samples.
    const int jitter = pitch / 64 - 1;
    const Mesh mesh = grid(cells, random, [&, step = pitch](int i, int j) {
        const Point regular{i * step - 128 - step / 4, j * step - 128 - step / 4};
        return position_of(regular + random.point(-jitter, jitter) * 16, size);
    });
    require_hit_once(mesh, options_for(size, samples));
}

TEST_CASE("3. a fan whose hub is a sample hits every sample once", "[watertight]") {
    const int samples = GENERATE(1, 4, 8);
    const Size size{31, 29};
    const Point hub = corner_of(13, 11) + oracle::sample_offsets(samples).back();
    const Mesh mesh = fan(position_of(hub, size), 160, [&](std::uint32_t k) {
        // Round a square in steps of one pixel, so that spokes run through samples.
        Point spoke{20, static_cast<int>(k % 40) - 20};
        for (std::uint32_t side = 0; side < k / 40; ++side) spoke = {-spoke.y, spoke.x};
        return position_of(hub + spoke * 256, size);
    });
    require_hit_once(mesh, options_for(size, samples));
}

TEST_CASE("4. a grid of varied w that crosses the guard band hits every sample once", "[clip]") {
    const unsigned seed = GENERATE(range(0U, 4U));
    CAPTURE(seed);
    Random random(seed);
    // Only the middle vertex is in view. The band ends at 4096.
    const std::array<float, 5> stops{-1e6F, -5000, 0, 5000, 1e6F};
    const Mesh mesh = grid(4, random, [&](int i, int j) {
        const float w = random.real(1, 50);
        const auto near_stop = [&](int index) {
            const float stretch = random.real(0.7, 1.3);
            return (stops[index] * stretch + random.real(-0.9, 0.9)) * w;
        };
        return Float3{near_stop(i), near_stop(j), -w};
    });
    require_signed_hits(1, mesh, deep_camera(), options_for({32, 32}, 4));
}

TEST_CASE("4. neighbours agree on where a very long edge is cut", "[clip]") {
    // Interpolating from the outer end of such an edge loses every digit, even in double.
    const float length = GENERATE(1e6F, 1e18F, 1e24F);
    // In front of the eye the band cuts the spokes. Behind it, the near plane does.
    const float rim_z = GENERATE_COPY(-4.0F, length / 16);
    CAPTURE(length, rim_z);
    constexpr std::uint32_t kSpokes = 23;
    const Mesh mesh = fan({0, 0, -4}, kSpokes, [&](std::uint32_t k) {
        const double angle = kTurn * k / kSpokes;
        return Float3{static_cast<float>(length * std::cos(angle)),
                      static_cast<float>(length * std::sin(angle)), rim_z};
    });
    const RenderOptions options = options_for({32, 32}, 4);
    require_signed_hits(1, mesh, deep_camera(), options);
    const Frame frame = render_everywhere(scene_of(mesh), deep_camera(), options);
    require_at_every_sample(options, [&](const Sample& sample) {
        const double sector =
            (std::atan2(sample.y() - 16, 16 - sample.x()) / kTurn + 0.5) * kSpokes;
        return std::abs(sector - std::round(sector)) < 1e-3 ||
               frame.surfaces.primitive[sample.index] == static_cast<std::uint32_t>(sector);
    });
}

TEST_CASE("4. a plane through the near plane, the far plane and w = 0 has no cracks", "[clip]") {
    const unsigned seed = GENERATE(range(0U, 4U));
    CAPTURE(seed);
    Random random(seed);
    // The plane y = x / 2 - 1, in cells that range from a few pixels to far beyond the band.
    const auto spread = [&](int index) { return std::sinh(index - 12 + random.real(-0.1, 0.1)); };
    const Mesh mesh = grid(24, random, [&](int i, int j) {
        const float x = spread(i);
        return Float3{x, x / 2 - 1, j == 12 ? 0 : -spread(j)};
    });
    constexpr double kNear = 1.5, kFar = 7;
    const Camera camera{{}, Perspective{degrees(90), {kNear, kFar}}};
    const RenderOptions options = options_for({40, 40}, 4);
    const std::vector<int> hits = signed_hits(mesh, camera, options);
    require_at_every_sample(options, [&](const Sample& sample) {
        const double inverse_depth = (sample.x() / 20 - 1) / 2 - (1 - sample.y() / 20);
        const double inside = std::min(1 / kNear - inverse_depth, inverse_depth - 1 / kFar);
        // A fiftieth of a pixel either side of a cut is left to snapping.
        if (std::abs(inside) < 1e-3) return hits[sample.index] == 0 || hits[sample.index] == 1;
        return hits[sample.index] == (inside > 0 ? 1 : 0);
    });
}

/// A closed, dented ball that faces outwards, with radii from 0.7 to 1.3.
Mesh dented_ball(int cells, Random& random) {
    std::vector<float> radii(cells * (cells + 1));
    for (float& radius : radii) radius = random.real(0.7, 1.3);
    return grid(cells, random, [&](int i, int j) {
        if (j % cells == 0) return Float3{0, j == 0 ? -1.0F : 1.0F, 0};
        const double around = kTurn * (i % cells) / cells, up = kTurn * j / (2 * cells);
        const double radius = radii[j * cells + i % cells];
        return Float3{static_cast<float>(radius * std::sin(up) * std::sin(around)),
                      static_cast<float>(-radius * std::cos(up)),
                      static_cast<float>(radius * std::sin(up) * std::cos(around))};
    });
}

TEST_CASE("5. a closed mesh balances from outside, and shows one back from inside",
          "[watertight]") {
    const auto [cells, samples] = GENERATE(table<int, int>({{5, 8}, {12, 4}, {36, 1}}));
    CAPTURE(cells);
    Random random(cells);
    const Mesh ball = dented_ball(cells, random);
    const RenderOptions options = options_for({37, 33}, samples);

    const Camera outside{look_at({1, 2, 3}, {0.3, 0, 0}, {0, 1, 0}), Perspective{degrees(35)}};
    require_signed_hits(0, ball, outside, options);
    CHECK(render_everywhere(scene_of(ball), outside, options).color.at(18, 16).g == 255);

    const Matrix4 within = look_at({0.02, 0.01, -0.03}, {1, 2, 3}, {0, 1, 0});
    require_signed_hits(-1, ball, {within, Perspective{degrees(140), {1e-4, 10}}}, options);
    require_signed_hits(-1, ball, {within, Perspective{degrees(100)}}, options);
}

}  // namespace
}  // namespace rastrum::testing
