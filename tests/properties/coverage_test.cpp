#include <algorithm>

#include "tests/properties/harness.hpp"

namespace rastrum::testing {
namespace {

TEST_CASE("1. triangles with corners on pixel centres match hand-drawn masks", "[coverage]") {
    const std::vector<Triangle> in_pixels{
        {{{0, 0}, {4, 0}, {0, 4}}}, {{{4, 0}, {4, 4}, {0, 4}}}, {{{0, 0}, {4, 0}, {4, 4}}},
        {{{0, 0}, {4, 4}, {0, 4}}}, {{{2, 0}, {4, 4}, {0, 4}}}, {{{0, 0}, {4, 0}, {2, 4}}},
        {{{0, 2}, {4, 0}, {4, 4}}}, {{{0, 0}, {4, 2}, {0, 4}}}, {{{0, 0}, {2, 2}, {4, 4}}}};
    // clang-format off
    const std::vector<std::string> mask{
        "####. ..... ####. ..... ..... ####. ..... ..... .....",
        "###.. ...#. .###. #.... ..#.. .###. ..##. ##... .....",
        "##... ..##. ..##. ##... .##.. .##.. ####. ####. .....",
        "#.... .###. ...#. ###.. .###. ..#.. ..##. ##... .....",
        "..... ..... ..... ..... ..... ..... ..... ..... ....."};
    // clang-format on
    const bool reversed = GENERATE(false, true);
    std::vector<Triangle> triangles;
    for (Triangle triangle : in_pixels) {
        const Point origin = center_of(6 * static_cast<int>(triangles.size()), 0);
        for (Point& corner : triangle) corner = origin + corner * 256;
        if (reversed) std::swap(triangle[0], triangle[1]);
        triangles.push_back(triangle);
    }
    const Size size{53, 5};
    const Frame frame =
        render_everywhere(scene_of(mesh_of(triangles, size)), flat_camera(), options_for(size));
    require_at_every_sample(options_for(size), [&](const Sample& sample) {
        const int code = mask[sample.row][sample.column] == '#' ? 255 : 0;
        return frame.color.pixels[sample.index].g == code;
    });
}

TEST_CASE("2. every triangle of a small grid matches the exact oracle", "[coverage]") {
    const std::array<std::int64_t, 4> stops{128, 256, 384, 640};
    const auto grid_point = [&](int index) {
        return Point{stops[index & 3], stops[index >> 2 & 3]};
    };
    std::vector<Triangle> triangles;
    for (int i = 0; i < 16 * 16 * 16; ++i) {
        const Point cell = corner_of(i % 64 * 3, i / 64 * 3);
        triangles.push_back(
            {cell + grid_point(i), cell + grid_point(i >> 4), cell + grid_point(i >> 8)});
    }
    const Size size{192, 192};
    require_coverage(mesh_of(triangles, size), options_for(size));
}

TEST_CASE("2. triangles of every size up to the guard band match the exact oracle", "[coverage]") {
    const int samples = GENERATE(1, 2, 4, 8);
    const Size size{32, 32};  // A power of two, so that the whole band is exact in float.
    const std::vector<Point> offsets = oracle::sample_offsets(samples);
    Random random(samples);
    for (const int bits : {9, 12, 15, 19, 24}) {
        CAPTURE(bits);
        const std::int64_t reach = (std::int64_t{1} << bits) - (bits == 24 ? 4096 : 0);
        std::vector<Triangle> triangles(24);
        for (Triangle& triangle : triangles) {
            // The first edge runs exactly through a sample.
            const Point pixel = random.point(0, 31) * 256;
            const Point sample = pixel + offsets[random.integer(0, samples - 1)];
            const std::int64_t longest_step = reach >> random.integer(2, bits - 2);
            const Point step = random.point(-longest_step, longest_step);
            triangle = {sample + step * random.integer(1, reach / longest_step),
                        sample - step * random.integer(1, reach / longest_step),
                        sample + random.point(-reach, reach)};
        }
        require_coverage(mesh_of(triangles, size), options_for(size, samples));
    }
}

/// Twelve triangles, one to a row. Each has a vertex on a snapping tie near the centre of `column`,
/// or one float from it, and covers that centre only if the vertex is rounded down.
Mesh ties_near(int column, Size size) {
    Mesh mesh{.order = PrimitiveOrder::given};
    for (int row = 0; row < 12; ++row) {
        const Point center = center_of(column, row);
        const int below = row / 3 - 2;
        // This keeps the edge a top or left one when the picture is transposed.
        const int along = below < 0 ? 100 : -100;
        Float3 tie = position_of(center + Point{below, along}, size);
        tie[0] = static_cast<float>((center.x + below + 0.5) / (128 * size.width) - 1);
        if (row % 3 != 0) tie[0] = std::nextafter(tie[0], row % 3 == 1 ? -2.0F : 2.0F);
        mesh.positions.insert(mesh.positions.end(),
                              {tie, position_of(center + Point{-below, -along}, size),
                               position_of(center + Point{100, 0}, size)});
    }
    return mesh;
}

TEST_CASE("6. vertices snap to the nearest subpixel, and ties to the even one", "[snap]") {
    const auto [side, at] = GENERATE(table<int, int>(
        {{1, 0}, {37, 2}, {37, 35}, {32768, 0}, {32768, 16383}, {32768, 16384}, {32768, 32767}}));
    const bool vertical = GENERATE(false, true);
    CAPTURE(side, at, vertical);
    Mesh mesh = ties_near(at, {side, 12});
    RenderOptions options = options_for({side, 12});
    options.region = Region{at, 0, {1, 12}};
    if (vertical) {
        for (Float3& position : mesh.positions)
            position = {-position[1], -position[0], position[2]};
        options.size = Size{12, side};
        options.region = Region{0, at, {12, 1}};
    }
    const std::vector<std::uint32_t> hits = require_coverage(mesh, options);
    if (side != 37) CHECK(hits == std::vector<std::uint32_t>{1, 1, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0});
}

TEST_CASE("6. an edge that moves by subpixels uncovers a centre just after passing it", "[snap]") {
    const Size size{3, 256};
    Scene scene;
    for (int row = 0; row < 256; ++row) {
        add(scene, rectangle(corner_of(1, row) + Point{row, 0}, corner_of(3, row + 1), size),
            opaque());
    }
    const Frame frame = render_everywhere(scene, flat_camera(), options_for(size));
    require_at_every_sample(options_for(size), [&](const Sample& sample) {
        const bool covered = sample.column == 2 || (sample.column == 1 && sample.row <= 128);
        return (frame.surfaces.instance[sample.index] != 0) == covered;
    });
}

TEST_CASE("7. the order of a triangle's vertices does not change its coverage", "[coverage]") {
    const Size size{45, 43};
    Random random(7);
    const std::vector<Triangle> triangles = scattered_triangles(random, 100, 256 * 48);
    std::array<int, 3> order{0, 1, 2};
    do {
        std::vector<Triangle> permuted = triangles;
        for (Triangle& t : permuted) t = {t[order[0]], t[order[1]], t[order[2]]};
        require_coverage(mesh_of(permuted, size), options_for(size));
    } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("7. counter-clockwise triangles are the front ones, and the rest the back",
          "[coverage]") {
    const Size size{45, 43};
    Random random(77);
    const Mesh mesh = mesh_of(scattered_triangles(random, 200, 256 * 48), size);
    const Sides sides = GENERATE(Sides::front, Sides::back);
    const auto rule = [&](const Point* v, Point sample) {
        return oracle::is_counter_clockwise({v[0], v[1], v[2]}) == (sides == Sides::front) &&
               triangle_rule(v, sample);
    };
    require_coverage(mesh, options_for(size, 2), rule, {.sides = sides});
}

TEST_CASE("14. tiny triangles find each sample at its standard location", "[samples]") {
    const int samples = GENERATE(1, 2, 4, 8);
    std::vector<Triangle> triangles;
    for (int i = 0; i < 256; ++i) {
        // Pixel (x, y) probes the location (x, y) / 16.
        const Point probe = corner_of(i % 16, i / 16) + Point{i % 16, i / 16} * 16;
        triangles.push_back({probe + Point{-1, -1}, probe + Point{1, 0}, probe + Point{0, 1}});
    }
    const auto hits =
        require_coverage(mesh_of(triangles, {16, 16}), options_for({16, 16}, samples));
    CHECK(std::ranges::count(hits, 1U) == samples);
}

TEST_CASE("14. half-covered white on black resolves to code 188", "[samples]") {
    const int samples = GENERATE(2, 4, 8);
    const Size size{3, 1};
    const Frame frame = render_everywhere(scene_of(rectangle({0, 0}, {384, 256}, size)),
                                          flat_camera(), options_for(size, samples));
    CHECK(frame.color.at(0, 0) == Rgba8{255, 255, 255, 255});
    CHECK(frame.color.at(1, 0) == Rgba8{188, 188, 188, 255});
    CHECK(frame.color.at(2, 0) == Rgba8{0, 0, 0, 255});
}

}  // namespace
}  // namespace rastrum::testing
