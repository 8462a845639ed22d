#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "scenes/readers/surface/surface.hpp"
#include "scenes/readers/tokenizer.hpp"

namespace rastrum::obj {

/// The primitives of each topology, indexed by its number of corners less one.
using PrimitiveCounts = std::array<std::size_t, 3>;

/// A statement that affects the primitives after it.
struct Directive {
    enum class Kind : std::uint8_t { object, group, material, library };
    Kind kind{};
    std::string_view text;
    PrimitiveCounts before{};  ///< In its piece.
};

struct Complaint {
    const char* position;
    std::string cause;
};

/// A piece of an OBJ file. Its indices count from 0 through the whole file, and are in range.
struct Piece {
    std::vector<Vec3> positions;
    std::vector<Float3> normals;
    std::vector<Float2> uvs;
    std::vector<Float4> colors;  ///< As written. May stop short of `positions`.
    Polygons faces;
    Indices lines, points;
    PrimitiveCounts counts{};
    std::vector<Directive> directives;
    std::vector<Complaint> complaints;
};

/// Reads the pieces of a file in parallel.
std::vector<Piece> read_pieces(const TextFile& file);

}  // namespace rastrum::obj
