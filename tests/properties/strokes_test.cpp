#include <algorithm>
#include <numeric>

#include "tests/properties/harness.hpp"
#include "tests/properties/oracles/diamond.hpp"

namespace rastrum::testing {
namespace {

Mesh strokes(Topology topology, const std::vector<Point>& vertices, Size size) {
    Mesh mesh{.topology = topology, .order = PrimitiveOrder::given};
    for (const Point vertex : vertices) mesh.positions.push_back(position_of(vertex, size));
    return mesh;
}

bool diamond_rule(const Point* ends, Point sample) {
    return oracle::lights(ends[0], ends[1], sample);
}

/// The parallelogram from `from` to `to` that reaches `side` either way.
bool in_band(Point from, Point to, Point side, Point sample) {
    return oracle::covers({from - side, from + side, to + side}, sample) ||
           oracle::covers({from - side, to + side, to - side}, sample);
}

TEST_CASE("16. short lines between all quarter-pixel positions obey the diamond rule", "[lines]") {
    std::vector<Point> ends;
    for (int i = 0; i < 16 * 256; ++i) {
        const Point cell = corner_of(i % 64 * 4, i / 64 * 4);
        ends.push_back(cell + corner_of(1, 1) + Point{i & 3, i >> 2 & 3} * 64);
        ends.push_back(cell + Point{i >> 4 & 15, i >> 8} * 64);
    }
    const Size size{256, 256};
    require_coverage(strokes(Topology::lines, ends, size), options_for(size), diamond_rule);
}

TEST_CASE("16. long lines in every octant obey the diamond rule beyond the border", "[lines]") {
    const auto [step, reach] = GENERATE(table<int, int>({{128, 100}, {1, 12000}, {128, 100000}}));
    Random random(reach);
    std::vector<Point> ends;
    for (int i = 0; i < 100; ++i) {
        const Point through = random.point(0, 64) * 128, half = random.point(-reach, reach) * step;
        ends.insert(ends.end(), {through - half, through + half});
    }
    const Size size{32, 32};
    require_coverage(strokes(Topology::lines, ends, size), options_for(size), diamond_rule);
}

TEST_CASE("16. a straight strip has no gap or repeat at its joints", "[lines]") {
    const Size size{40, 40};
    const Point step =
        GENERATE(Point{64, 0}, Point{0, -64}, Point{64, 64}, Point{-48, 16}, Point{7, 61});
    const Point start = center_of(20, 20) - step * 60;
    Random random(16);
    std::vector<Point> ends{start};
    for (std::int64_t at = 1; at < 120; at += random.integer(1, 9)) {
        ends.insert(ends.end(), 2, start + step * at);
    }
    ends.push_back(start + step * 120);
    const auto hits_of = [&](const std::vector<Point>& vertices) {
        return require_coverage(strokes(Topology::lines, vertices, size), options_for(size),
                                diamond_rule);
    };
    const std::vector<std::uint32_t> whole = hits_of({ends.front(), ends.back()});
    CHECK(std::ranges::count(whole, 1U) >= 22);
    CHECK((hits_of(ends) == whole));
}

TEST_CASE("16. wide and multisampled lines are rectangles without caps", "[lines]") {
    const auto [width, samples] = GENERATE(table<int, int>({{5, 1}, {5, 4}, {10, 8}}));
    // Directions of length 5, so that the rectangles' corners are whole subpixels.
    std::vector<Point> ends;
    for (const Point direction : {Point{5, 0}, Point{0, -5}, Point{3, 4}, Point{-4, 3}}) {
        ends.insert(ends.end(),
                    {center_of(16, 16) - direction * 256, center_of(16, 16) + direction * 512});
    }
    const auto rule = [half_width = 128 * width](const Point* v, Point sample) {
        const Point along = v[1] - v[0];
        constexpr int kLength = 15 * 256;
        return in_band(v[0], v[1],
                       {-along.y * half_width / kLength, along.x * half_width / kLength}, sample);
    };
    Material material = opaque();
    material.line_width = static_cast<float>(width);
    require_coverage(strokes(Topology::lines, ends, {32, 32}), options_for({32, 32}, samples), rule,
                     material);
}

TEST_CASE("16. along a line depth is linear and colour follows perspective", "[lines]") {
    const Size size{16, 1};
    // From the left border at w = 1 to the right one at w = 4, whole or cut by the near plane.
    const double near = GENERATE(1.0, 2.0);
    const Mesh line{.topology = Topology::lines,
                    .positions = {{-1, 0, -1}, {4, 0, -4}},
                    .colors = {{0, 0, 0, 1}, {1, 1, 1, 1}}};
    const Frame frame = render_everywhere(scene_of(line), deep_camera(near), options_for(size));
    require_at_every_sample(options_for(size), [&](const Sample& sample) {
        const double t = sample.x() / 16, inverse_w = 1 - t + t / 4, z = near * inverse_w;
        if (z > 1) return sample.column == 10 || frame.surfaces.instance[sample.index] == 0;
        return std::abs(frame.surfaces.z_buffer[sample.index] - z) < 1e-3 &&
               std::abs(oracle::decode_srgb(frame.color.pixels[sample.index].g) -
                        t / 4 / inverse_w) < 0.005;
    });
}

TEST_CASE("16. a point of size n is a square that covers n times n centres", "[points]") {
    const int side = GENERATE(1, 2, 3, 6);
    const int samples = GENERATE(1, 4);
    const Size size{40, 40};
    std::vector<Point> centers(16);
    for (int i = 0; i < 16; ++i) {
        centers[i] = corner_of(i % 4 * 8 + 8, i / 4 * 8 + 8) + Point{i % 4, i / 4} * 64;
    }
    const auto rule = [half = 128 * side](const Point* center, Point sample) {
        return in_band(*center - Point{half, 0}, *center + Point{half, 0}, {0, half}, sample);
    };
    Material material = opaque();
    material.point_size = static_cast<float>(side);
    material.sides = Sides::back;  // Points have no facing.
    const auto hits_of = [&](const std::vector<Point>& points) {
        const auto hits = require_coverage(strokes(Topology::points, points, size),
                                           options_for(size, samples), rule, material);
        return std::accumulate(hits.begin(), hits.end(), std::int64_t{0});
    };
    CHECK(hits_of(centers) == 16 * side * side * samples);
    // A centre beyond the border still shows the part of its square that is inside.
    if (side == 6) CHECK(hits_of({corner_of(-1, 20), corner_of(41, 41)}) == (12 + 4) * samples);
}

TEST_CASE("16. a point beyond the depth range is dropped", "[points]") {
    const Mesh points{
        .topology = Topology::points,
        .positions = {{-0.75F, 0, -0.01F}, {-0.25F, 0, 0}, {0.25F, 0, 1}, {0.75F, 0, 1.01F}}};
    const Surfaces seen =
        render_everywhere(scene_of(points), flat_camera(), options_for({4, 1})).surfaces;
    CHECK(std::vector(seen.instance.begin(), seen.instance.end()) ==
          std::vector<std::uint32_t>{0, 1, 1, 0});
}

}  // namespace
}  // namespace rastrum::testing
