#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include <rastrum/math.hpp>

#include "common/stages/records.hpp"

/// Matrices as a frame composes them: by rows, as instances hold them, and a row at a time. Each
/// sum has one order, so the width of the host's vectors changes no bit.
namespace rastrum {

struct alignas(32) MatrixRow {
    using Values [[gnu::vector_size(32)]] = double;
    Values values;
};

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

template <std::size_t Count>
std::array<MatrixRow, Count> operator*(const std::array<MatrixRow, Count>& left,
                                       const AffineRows& right) {
    constexpr MatrixRow::Values kLastRow{0, 0, 0, 1};
    std::array<MatrixRow, Count> product;
    for (std::size_t row = 0; row < Count; ++row) {
        const MatrixRow::Values& by = left[row].values;
        product[row].values = (by[0] * right[0].values + by[1] * right[1].values) +
                              (by[2] * right[2].values + by * kLastRow);
    }
    return product;
}

template <std::size_t Count>
std::array<Quad<float>, Count> narrowed(const std::array<MatrixRow, Count>& rows) {
    using FloatRow [[gnu::vector_size(16)]] = float;
    std::array<Quad<float>, Count> quads;
    for (std::size_t row = 0; row < Count; ++row) {
        const FloatRow floats = __builtin_convertvector(rows[row].values, FloatRow);
        std::memcpy(&quads[row], &floats, sizeof floats);
    }
    return quads;
}

/// Of the left three columns. They are the inverse transpose up to a factor, and survive a
/// singular scale.
inline AffineRows cofactors_of(const AffineRows& matrix) {
    AffineRows cofactors;
    for (int row = 0; row < 3; ++row) {
        const MatrixRow::Values &a = matrix[(row + 1) % 3].values,
                                &b = matrix[(row + 2) % 3].values;
        constexpr MatrixRow::Values kZero{};
        cofactors[row].values = __builtin_shufflevector(a, kZero, 1, 2, 0, 7) *
                                    __builtin_shufflevector(b, kZero, 2, 0, 1, 7) -
                                __builtin_shufflevector(a, kZero, 2, 0, 1, 7) *
                                    __builtin_shufflevector(b, kZero, 1, 2, 0, 7);
    }
    return cofactors;
}

}  // namespace rastrum
