#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include <rastrum/math.hpp>

#include "common/stages/portable.hpp"
#include "common/stages/records.hpp"

/// Matrices as a frame composes them: by rows, as instances hold them, and a row at a time. Each
/// sum has one order, so a GPU and the host's vectors give the same bits.
namespace rastrum {

/// The plain form of a row. `VectorRow` has the same operations.
struct alignas(16) MatrixRow {
    std::array<double, 4> values;

    constexpr double operator[](int column) const { return values[column]; }
};

RASTRUM_STAGE MatrixRow operator+(const MatrixRow& a, const MatrixRow& b) {
    return {{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}};
}
RASTRUM_STAGE MatrixRow operator-(const MatrixRow& a, const MatrixRow& b) {
    return {{a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}};
}
RASTRUM_STAGE MatrixRow operator*(const MatrixRow& a, const MatrixRow& b) {
    return {{a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}};
}
RASTRUM_STAGE MatrixRow operator*(const MatrixRow& row, double factor) {
    return row * MatrixRow{{factor, factor, factor, factor}};
}
/// (y, z, x, 0).
RASTRUM_STAGE MatrixRow rolled(const MatrixRow& row) { return {{row[1], row[2], row[0], 0}}; }
RASTRUM_STAGE MatrixRow magnitudes(const MatrixRow& row) {
    return {{std::fabs(row[0]), std::fabs(row[1]), std::fabs(row[2]), std::fabs(row[3])}};
}
RASTRUM_STAGE Quad<float> narrowed(const MatrixRow& row) {
    return {{static_cast<float>(row[0]), static_cast<float>(row[1]), static_cast<float>(row[2]),
             static_cast<float>(row[3])}};
}

/// The top three rows of an affine matrix.
using AffineRows = std::array<MatrixRow, 3>;
using ProjectiveRows = std::array<MatrixRow, 4>;

template <std::size_t Count>
std::array<MatrixRow, Count> top_rows(const Matrix4& matrix) {
    std::array<MatrixRow, Count> rows{};
    for (int row = 0; row < static_cast<int>(Count); ++row) {
        for (int column = 0; column < 4; ++column) rows[row].values[column] = matrix(row, column);
    }
    return rows;
}

template <class Row, std::size_t Count>
RASTRUM_STAGE std::array<Row, Count> product(const std::array<Row, Count>& left,
                                             const std::array<Row, 3>& right) {
    const Row last_row{{0, 0, 0, 1}};
    std::array<Row, Count> rows;
    RASTRUM_UNROLL
    for (std::size_t row = 0; row < Count; ++row) {
        const Row& by = left[row];
        rows[row] = (right[0] * by[0] + right[1] * by[1]) + (right[2] * by[2] + by * last_row);
    }
    return rows;
}

template <class Row>
RASTRUM_STAGE Row cross_of_rows(const Row& a, const Row& b) {
    return rolled(a * rolled(b) - rolled(a) * b);
}

/// Of the left three columns. They are the inverse transpose up to a factor, and survive a
/// singular scale.
template <class Row>
RASTRUM_STAGE std::array<Row, 3> cofactors_of(const std::array<Row, 3>& rows) {
    return {cross_of_rows(rows[1], rows[2]), cross_of_rows(rows[2], rows[0]),
            cross_of_rows(rows[0], rows[1])};
}

template <class Row>
RASTRUM_STAGE double determinant_of(const std::array<Row, 3>& rows) {
    const Row terms = cross_of_rows(rows[1], rows[2]) * rows[0];
    return terms[0] + terms[1] + terms[2];
}

}  // namespace rastrum
