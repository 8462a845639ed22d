#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "scenes/readers/ply/header.hpp"

namespace rastrum::ply {

/// What a property means. The last two are lists.
enum class Role : std::uint8_t {
    ignored,
    x,
    y,
    z,
    nx,
    ny,
    nz,
    u,
    v,
    red,
    green,
    blue,
    alpha,
    texture,
    vertex1,
    vertex2,
    indices,
    corner_uvs,
};

struct Column {
    Role role{};
    Type type{};
    std::optional<Type> count_type;
    double scale = 1;  ///< Takes an integer colour to the range 0 to 1.
};

/// Recognises properties by the names that exporters give them.
std::vector<Column> columns_of(const Element& element);

inline bool has(const std::vector<Column>& columns, Role role) {
    return std::ranges::contains(columns, role, &Column::role);
}

/// The values of one row, by their role.
struct Row {
    std::array<double, static_cast<std::size_t>(Role::indices)> scalars{};
    std::vector<double> indices, corner_uvs;

    double& operator[](Role role) { return scalars[static_cast<std::size_t>(role)]; }
};

}  // namespace rastrum::ply
