#include <rastrum/color_spaces.hpp>
#include <rastrum/error.hpp>

#include "tests/support/catch.hpp"

namespace rastrum {
namespace {

TEST_CASE("white and red have their published coordinates", "[color]") {
    CHECK(delta_e(to_lab({1, 1, 1}), {100, 0, 0}) < 1e-9);
    CHECK(delta_e(to_lab({1, 0, 0}), {53.24, 80.09, 67.20}) < 0.02);
    CHECK(to_xyz({1, 0, 0}).x == Approx(0.4124).margin(1e-4));
    CHECK(to_xyz({0, 1, 0}).y == Approx(0.7152).margin(1e-4));
    CHECK(to_luv({1, 0, 0}).u == Approx(175.01).margin(0.02));
    CHECK(to_luv({1, 0, 0}).v == Approx(37.76).margin(0.02));
    CHECK(delta_e(to_lab({0, 0, 0}), to_lab({1, 1, 1})) == Approx(100));
}

TEST_CASE("codes survive a trip through every space", "[color]") {
    const std::initializer_list<std::uint8_t> codes{0, 1, 10, 11, 128, 255};
    for (const auto r : codes) {
        for (const auto g : codes) {
            for (const auto b : codes) {
                const Rgba8 start{r, g, b};
                const Color color = to_color(start);
                CAPTURE(r, g, b);
                CHECK(to_rgba8(to_color(to_srgb(color))) == start);
                CHECK(to_rgba8(to_color(to_xyz(color))) == start);
                CHECK(to_rgba8(to_color(to_lab(color))) == start);
                CHECK(to_rgba8(to_color(to_luv(color))) == start);
            }
        }
    }
}

TEST_CASE("hexadecimal colours are read exactly or refused", "[color]") {
    CHECK(parse_hex_color("#0aFf80") == Rgba8{10, 255, 128, 255});
    CHECK(parse_hex_color("#01020304") == Rgba8{1, 2, 3, 4});
    for (const char* text : {"", "#fff", "0aff800", "#0aff8g", "#-aff80", "#0aff80 "}) {
        CHECK_THROWS_AS(parse_hex_color(text), InputError);
    }
}

}  // namespace
}  // namespace rastrum
