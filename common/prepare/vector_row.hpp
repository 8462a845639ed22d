#pragma once

#include <cstring>

#include "common/prepare/affine_rows.hpp"

namespace rastrum {

/// A `MatrixRow` in one register. It is twice as fast with AVX2, and slower than the plain form
/// where the compiler has to split it.
struct alignas(32) VectorRow {
    using Values [[gnu::vector_size(32)]] = double;
    Values values;

    RASTRUM_STAGE double operator[](int column) const { return values[column]; }
};

RASTRUM_STAGE VectorRow operator+(const VectorRow& a, const VectorRow& b) {
    return {a.values + b.values};
}
RASTRUM_STAGE VectorRow operator-(const VectorRow& a, const VectorRow& b) {
    return {a.values - b.values};
}
RASTRUM_STAGE VectorRow operator*(const VectorRow& a, const VectorRow& b) {
    return {a.values * b.values};
}
RASTRUM_STAGE VectorRow operator*(const VectorRow& row, double factor) {
    return {row.values * factor};
}
RASTRUM_STAGE VectorRow rolled(const VectorRow& row) {
    return {__builtin_shufflevector(row.values, VectorRow::Values{}, 1, 2, 0, 7)};
}
RASTRUM_STAGE VectorRow magnitudes(const VectorRow& row) {
    return {row.values < 0 ? -row.values : row.values};
}
RASTRUM_STAGE Quad<float> narrowed(const VectorRow& row) {
    using Floats [[gnu::vector_size(16)]] = float;
    const Floats floats = __builtin_convertvector(row.values, Floats);
    Quad<float> quad;
    std::memcpy(&quad, &floats, sizeof quad);
    return quad;
}

/// The same rows in either form.
template <class Row, std::size_t Count>
RASTRUM_STAGE std::array<Row, Count> rows_as(const std::array<MatrixRow, Count>& rows) {
    std::array<Row, Count> converted;
    RASTRUM_UNROLL
    for (std::size_t row = 0; row < Count; ++row)
        std::memcpy(&converted[row].values, &rows[row], sizeof(Row));
    return converted;
}

}  // namespace rastrum
