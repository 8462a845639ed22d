/// The stages that take a primitive from object space to the screen.

#include <cmath>
#include <random>

#include "common/prepare/frame_view.hpp"
#include "common/stages/assemble-inl.hpp"
#include "common/stages/bounds-inl.hpp"
#include "tests/support/catch.hpp"

namespace rastrum {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): the size is valid.
const View kView = view_of_image({8, 4}, 1);

std::array<float, 4> values_of(const Vector4<float>& v) { return {v.x, v.y, v.z, v.w}; }

ScreenTriangle<float> triangle_at(Subpixel<int> a, Subpixel<int> b, Subpixel<int> c) {
    return {{a, 0}, {b, 0}, {c, 0}};
}

TEST_CASE("transform applies each row to the point", "[transform]") {
    const Transform<float> matrix{{1, 2, 3, 4}, {0, -1, 0, 1}, {0, 0, 0, 0.5F}, {0, 0, -1, 0}};
    CHECK(values_of(to_clip(matrix, {1, 10, -100})) == std::array{-275.0F, -9.0F, 0.5F, 100.0F});
}

TEST_CASE("transform rounds once for each product", "[transform]") {
    // (1 + 2^-12)^2 - 1 keeps its 2^-24 only when the product is fused.
    constexpr float kNearOne = 1 + 0x1p-12F;
    CHECK(apply_row<float>({kNearOne, 0, 0, -1}, {kNearOne, 0, 0}) == 0x1p-11F + 0x1p-24F);
}

TEST_CASE("clip keeps what is inside, and a point on a plane is inside", "[clip]") {
    const ClipCorners corners{{{0, 0, 1, 1}, {1, 0, 0, 1}, {kView.band_x, 1, 0.5F, 1}}};
    const ClipPolygon polygon = clip_triangle(kView, corners);
    REQUIRE(polygon.count == 3);
    for (int index = 0; index < 3; ++index) {
        CHECK(needs_no_clipping(kView, corners[index]));
        CHECK(values_of(narrow(polygon.vertices[index])) == values_of(corners[index]));
    }
    CHECK_FALSE(needs_no_clipping<float>(kView, {0, 0, 0, 0}));
    CHECK_FALSE(needs_no_clipping<float>(kView, {NAN, 0, 0, 1}));
}

TEST_CASE("clip cuts a corner behind the near plane into two vertices on it", "[clip]") {
    const ClipPolygon polygon = clip_triangle(kView, {{{0, 0, 1, -1}, {4, 0, 1, 3}, {0, 8, 1, 3}}});
    REQUIRE(polygon.count == 4);
    CHECK(values_of(narrow(polygon.vertices[0])) == std::array{2.0F, 0.0F, 1.0F, 1.0F});
    CHECK(values_of(narrow(polygon.vertices[3])) == std::array{0.0F, 4.0F, 1.0F, 1.0F});
    CHECK(clip_triangle(kView, {{{0, 0, -1, 1}, {1, 0, -1, 1}, {0, 1, -1, 1}}}).count == 0);
}

TEST_CASE("clip gives a shared edge the same point from either side", "[clip]") {
    std::mt19937 random(1);
    const auto unit = [&] { return static_cast<float>(random() % 100000) / 100000; };
    for (int trial = 0; trial < 200; ++trial) {
        const Vector4<float> inside{unit(), unit(), 0.3F, 1 + unit()},
            outside{unit(), unit(), 0.3F, -unit()};
        const Vector4<float> other{unit(), unit(), 0.3F, 2};
        const ClipVertex one = clip_triangle(kView, {inside, outside, other}).vertices[1];
        const ClipVertex two = clip_triangle(kView, {outside, inside, other}).vertices[0];
        REQUIRE(std::array{one.x, one.y, one.z, one.w} == std::array{two.x, two.y, two.z, two.w});
    }
}

TEST_CASE("the viewport puts clip y up at the top of the image", "[viewport]") {
    const ScreenVertex<float> corner = to_screen<float>(kView, {-3, 3, 3, 3});
    CHECK(std::array{corner.at.x, corner.at.y} == std::array{0, 0});
    CHECK(corner.z == 1);
    const ScreenVertex<float> inner = to_screen<float>(kView, {1, -1, -0.0F, 2});
    CHECK(std::array{inner.at.x, inner.at.y} == std::array{6 * 256, 3 * 256});
    CHECK(bits_of(inner.z) == 0);
}

TEST_CASE("snapping rounds ties to even and stops at the guard band", "[viewport]") {
    CHECK(std::array{snap(0.5F), snap(1.5F), snap(2.5F), snap(-0.5F), snap(-1.5F), snap(0.51F)} ==
          std::array{0, 2, 2, 0, -2, 1});
    CHECK(snap(1e30F) == 1 << 24);
    CHECK(snap(NAN) == -(1 << 24));
}

TEST_CASE("cull goes by the winding as displayed", "[cull]") {
    const auto area = doubled_area<std::int64_t>(triangle_at({0, 0}, {0, 10}, {10, 10}));
    CHECK(area == -100);  // Down, then right: counter-clockwise with y down.
    CHECK_FALSE(is_culled(area, style::kDrawsCounterClockwise));
    CHECK(is_culled(area, style::kDrawsClockwise));
    CHECK(is_culled(-area, style::kDrawsCounterClockwise));
    CHECK_FALSE(is_culled(-area, style::kTwoSided));
    CHECK(is_culled(std::int64_t{0}, style::kTwoSided));
}

TEST_CASE("setup faces the edges inward for either winding", "[setup]") {
    const Subpixel<int> a{-5, 3}, b{900, 40}, c{100, 700};
    for (const auto& triangle : {triangle_at(a, b, c), triangle_at(a, c, b)}) {
        const auto setup =
            set_up(triangle, static_cast<float>(doubled_area<std::int64_t>(triangle)));
        for (const Edge<int>& edge : setup.edges)
            CHECK(side_of<std::int64_t>(edge, {300, 200}) > 0);
        CHECK(std::array{setup.box.low.x, setup.box.low.y, setup.box.high.x, setup.box.high.y} ==
              std::array{-5, 3, 900, 700});
    }
}

TEST_CASE("coverage gives ties to top and left edges", "[coverage]") {
    const auto triangle = triangle_at(center_of(0, 0), center_of(3, 0), center_of(0, 3));
    const auto edges = set_up(triangle, 1.0F).edges;
    std::string mask;
    for (int pixel = 0; pixel < 16; ++pixel) {
        mask += covers<std::int64_t>(edges, center_of(pixel % 4, pixel / 4)) ? '#' : '.';
    }
    CHECK(mask == "###.##..#.......");
}

TEST_CASE("coverage finds no sample in a box that lies between centres", "[coverage]") {
    const PixelRect<int> window{0, 0, 7, 3};
    CHECK(sample_span<int>(offsets_of(kView, 1), {{129, 0}, {383, 900}}, window) == 0);
    CHECK(sample_span<int>(offsets_of(kView, 1), {{128, 128}, {384, 383}}, window) == 2);
    CHECK(sample_span<int>(offsets_of(kView, 1), {{-9000, 128}, {128, 128}}, window) == 1);
}

TEST_CASE("depth is linear on the screen and stays in the vertices' range", "[depth]") {
    const auto plane =
        depth_plane<float>({{0, 0}, 0.5F}, {{512, 0}, 0.25F}, {{0, 512}, 1}, 512 * 512);
    CHECK(plane.anchor.z == 0.25F);
    CHECK(depth_at(plane, {256, 0}) == 0.375F);
    CHECK(depth_at(plane, {128, 128}) == 0.5625F);
    CHECK(depth_at(plane, {9000, 0}) == 0.25F);
    CHECK(depth_at(plane, {0, 9000}) == 1);
}

TEST_CASE("a nearer key wins, and then a later one", "[depth]") {
    CHECK(make_key(0.5F, 1) > make_key(std::nextafter(0.5F, 0.0F), 0xFFFFFFFF));
    CHECK(make_key(0.5F, make_id(2, 0)) > make_key(0.5F, make_id(1, kClusterPrimitives - 1)));
    CHECK(make_key(0, make_id(1, 0)) > 0);
}

TEST_CASE("projected bounds hold every vertex, whatever the rounding", "[bounds]") {
    const View view = view_of_image({4000, 3000}, 1);
    const PixelRect<int> window{0, 0, 3999, 2999};
    std::mt19937 random(2);
    const auto around = [&](float reach) {
        return reach * (static_cast<float>(random() % 2001) / 1000 - 1);
    };
    int checked = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        // Far from its own origin, so that the transform cancels and rounds badly.
        const ObjectBox<float> box{{around(1e4F), around(1e4F), around(1e4F)},
                                   {0.25F, 0.25F, 0.25F}};
        const auto row = [&](float at_center) {
            const Vector3<float> linear{around(1), around(1), around(1)};
            return Vector4<float>{linear.x, linear.y, linear.z,
                                  at_center - dot(linear, box.center)};
        };
        const Transform<float> matrix{row(0), row(0), {0, 0, 0, 0.1F}, row(3)};
        const ScreenBounds<float> bounds = project_bounds(view, matrix, box, window);
        const Vector3<float> corner =
            box.center + Vector3<float>{0.25F, -0.25F, trial % 2 == 0 ? 0.25F : -0.25F};
        const ScreenVertex<float> vertex = to_screen(view, to_clip(matrix, corner));
        checked += vertex.z <= bounds.nearest &&
                   center_of(bounds.pixels.x0 - 1, 0).x < vertex.at.x &&
                   center_of(bounds.pixels.x1 + 1, 0).x > vertex.at.x &&
                   center_of(0, bounds.pixels.y0 - 1).y < vertex.at.y &&
                   center_of(0, bounds.pixels.y1 + 1).y > vertex.at.y &&
                   bounds.pixels.x1 - bounds.pixels.x0 < 2500;
    }
    CHECK(checked == 2000);
}

}  // namespace
}  // namespace rastrum
