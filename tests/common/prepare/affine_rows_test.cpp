#include "common/prepare/affine_rows.hpp"

#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

// Whole numbers, so that no order of the sums rounds.
constexpr Matrix4 kFirst{{2, -3, 5, 0, 7, 1, -4, 0, -6, 8, 9, 0, 11, -12, 13, 1}};
constexpr Matrix4 kSecond{{1, 4, -2, 3, 0, 5, 6, -1, -7, 2, 3, 8, 9, -5, 4, 2}};

TEST_CASE("rows multiply as matrices do", "[compose]") {
    const ProjectiveRows product = top_rows<4>(kSecond) * top_rows<3>(kFirst);
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column) {
            const double found = product[row].values[column];
            CHECK(found == (kSecond * kFirst)(row, column));
        }
    }
}

TEST_CASE("a matrix times its transposed cofactors is its determinant", "[compose]") {
    const AffineRows rows = top_rows<3>(kFirst), cofactors = cofactors_of(rows);
    for (int row = 0; row < 3; ++row) {
        for (int other = 0; other < 3; ++other) {
            const MatrixRow::Values terms = rows[row].values * cofactors[other].values;
            const double sum = terms[0] + terms[1] + terms[2] + terms[3];
            CHECK(sum == (row == other ? 509 : 0));
        }
    }
}

}  // namespace
}  // namespace rastrum::testing
