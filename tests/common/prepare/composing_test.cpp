#include <cmath>

#include "common/prepare/make_instance.hpp"
#include "common/prepare/vector_row.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

// Whole numbers, so that no order of the sums rounds.
constexpr Matrix4 kFirst{{2, -3, 5, 0, 7, 1, -4, 0, -6, 8, 9, 0, 11, -12, 13, 1}};
constexpr Matrix4 kSecond{{1, 4, -2, 3, 0, 5, 6, -1, -7, 2, 3, 8, 9, -5, 4, 2}};

TEST_CASE("rows multiply as matrices do", "[compose]") {
    const ProjectiveRows rows = product(top_rows<4>(kSecond), top_rows<3>(kFirst));
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column)
            CHECK(rows[row][column] == (kSecond * kFirst)(row, column));
    }
}

TEST_CASE("a matrix times its transposed cofactors is its determinant", "[compose]") {
    const AffineRows rows = top_rows<3>(kFirst), cofactors = cofactors_of(rows);
    CHECK(determinant_of(rows) == 509);
    for (int row = 0; row < 3; ++row) {
        for (int other = 0; other < 3; ++other) {
            const MatrixRow terms = rows[row] * cofactors[other];
            CHECK(terms[0] + terms[1] + terms[2] + terms[3] == (row == other ? 509 : 0));
        }
    }
}

TEST_CASE("a cube root is right to the last place of a float", "[compose]") {
    CHECK(cube_root(0) == 0);
    for (const double root : {1e-30, 0.001, 0.3, 0.5, 1.0, 1.1, 1.26, 1.59, 1.99, 3.0, 777.0, 1e30})
        CHECK(cube_root(root * root * root) == static_cast<float>(root));
}

template <class Row>
auto instance_bytes(const Matrix4& view_from_object) {
    Instance instance{};
    write_instance(rows_as<Row>(top_rows<4>(perspective(degrees(40), 1.5, 0.1, 90))),
                   rows_as<Row>(top_rows<3>(view_from_object)),
                   {.style = style::kDrawsClockwise | style::kTransmissive}, {}, instance);
    return std::bit_cast<std::array<std::uint32_t, sizeof(Instance) / 4>>(instance);
}

TEST_CASE("vector rows give the bits of plain ones", "[compose]") {
    const int turn = GENERATE(range(0, 30));
    const double width = GENERATE(-0.7, 0.0, 1e-9, 3.0);
    const Matrix4 matrix = translation({0.1 * turn, -1e6, 3}) *
                           rotation(degrees(15.0 * turn), {1, turn % 3 * 2.0, 0}) *
                           scaling({width, 1.3, 0.9});
    CHECK(instance_bytes<VectorRow>(matrix) == instance_bytes<MatrixRow>(matrix));
}

}  // namespace
}  // namespace rastrum::testing
