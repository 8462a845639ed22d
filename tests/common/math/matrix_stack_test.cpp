#include <random>

#include <rastrum/matrix_stack.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"

namespace rastrum::testing {
namespace {

std::string at_line(int line) { return SourceLine{__FILE__, line}.says(""); }

TEST_CASE("the composed matrix equals the transforms applied one by one", "[stack]") {
    std::mt19937 random(GENERATE(range(0U, 20U)));
    const auto number = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
    const auto turn = [](double& a, double& b, double angle) {
        std::tie(a, b) = std::pair(std::cos(angle) * a - std::sin(angle) * b,
                                   std::sin(angle) * a + std::cos(angle) * b);
    };
    MatrixStack stack;
    std::vector<std::function<void(Vec3&)>> steps;
    for (int i = 0; i < 4; ++i) {
        const Vec3 offset{number(), number(), number()}, factors{2 + number(), number() - 2, 1.5};
        const Vec3 angles{3 * number(), 3 * number(), 3 * number()};
        stack.translate(offset);
        stack.rotate_x(radians(angles.x));
        stack.rotate_y(radians(angles.y));
        stack.scale(factors);
        stack.rotate_z(radians(angles.z));
        stack.rotate(degrees(120), {1, 1, 1});
        steps.emplace_back([=](Vec3& p) {
            p = {p.z, p.x, p.y};
            turn(p.x, p.y, angles.z);
            p = {p.x * factors.x, p.y * factors.y, p.z * factors.z};
            turn(p.z, p.x, angles.y);
            turn(p.y, p.z, angles.x);
            p = p + offset;
        });
    }
    const Vec3 start{number(), number(), number()};
    Vec3 point = start;
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) (*step)(point);
    CHECK(near(transform_point(stack.top(), start), point, 1e-11));
}

TEST_CASE("the 2D stack multiplies on the right too", "[stack]") {
    MatrixStack2D stack;
    stack.translate({10, 20});
    stack.rotate(degrees(90));
    stack.scale({2, 3});
    stack.shear({1, 0});
    // (1, 1) is sheared to (2, 1), scaled to (4, 3) and turned to (-3, 4).
    CHECK(transform_point(stack.top(), {1, 1}) == Vec2{7, 24});
    stack.load_identity();
    CHECK(stack.top() == Affine2{});
}

TEST_CASE("views and projections multiply on the right", "[stack]") {
    MatrixStack stack;
    stack.perspective(degrees(90), 2, 1, 9);
    stack.look_at({0, 0, 5}, {}, {0, 1, 0});
    CHECK(stack.top() == perspective(degrees(90), 2, 1, 9) * translation({0, 0, -5}));
    stack.load(scaling({2, 2, 2}));
    stack.ortho(0, 4, 0, 2, 1, 3);
    stack.frustum(-1, 2, -3, 4, 5, 6);
    CHECK(stack.top() ==
          scaling({2, 2, 2}) * ortho(0, 4, 0, 2, 1, 3) * frustum(-1, 2, -3, 4, 5, 6));
}

TEST_CASE("a scope restores the stack, also when an exception leaves it", "[stack]") {
    MatrixStack stack;
    stack.translate({1, 2, 3});
    const auto fail_inside = [&] {
        const auto scope = stack.scoped();
        stack.scale({0, 0, 0});
        stack.push();
        stack.rotate(degrees(1), {});
    };
    CHECK_THROWS_AS(fail_inside(), SourceError);
    CHECK(stack.top() == translation({1, 2, 3}));
    CHECK(stack.depth() == 0);
}

TEST_CASE("a mistake on a stack names the caller's line", "[stack]") {
    MatrixStack stack;
    CHECK_CONTAINS(input_error_of([&] { stack.pop(); }), at_line(__LINE__) + "pop on an empty");
    CHECK_CONTAINS(input_error_of([&] { stack.look_at({}, {}, {0, 1, 0}); }), at_line(__LINE__));
    const int pushed_at = (stack.push(), __LINE__);
    CHECK_CONTAINS(input_error_of([&] { stack.require_balanced(); }),
                   at_line(pushed_at) + "unbalanced push");
    CHECK(stack.top() == Matrix4{});
}

TEST_CASE("a trace shows the whole stack after each operation", "[stack]") {
    MatrixStack2D stack;
    std::vector<std::string> shown;
    stack.set_trace([&](const std::string& text) { shown.push_back(text); });
    stack.push();
    stack.translate({2, 0.5});
    stack.pop();
    REQUIRE(shown.size() == 3);
    CHECK(shown[1] ==
          "translate(2, 0.5)\n"
          "  top |        1        0        2 |\n"
          "      |        0        1      0.5 |\n"
          "    0 |        1        0        0 |\n"
          "      |        0        1        0 |");
}

TEST_CASE("quarter turns are exact after many whole ones", "[math]") {
    for (int quarter = 0; quarter < 4000; ++quarter) {
        REQUIRE(rotation(degrees(90.0 * quarter), {0, 0, 1}) ==
                rotation(degrees(90.0 * (quarter % 4)), {0, 0, 1}));
    }
}

}  // namespace
}  // namespace rastrum::testing
