#pragma once

#include <vector>

#include "scenes/readers/import.hpp"
#include "scenes/readers/ply/header.hpp"
#include "scenes/readers/surface/recentre.hpp"
#include "scenes/readers/surface/surface.hpp"

namespace rastrum::ply {

/// What the elements hold. Indices are in range; colours are sRGB.
struct Body {
    PositionBlocks positions;
    std::vector<Float3> normals;
    std::vector<Float2> vertex_uvs, corner_uvs;
    std::vector<Float4> vertex_colors, face_colors;
    std::vector<Polygons> faces;
    /// A triangle's part is the number of its texture file; one more than the last means none.
    std::vector<PartRun> runs;
    Indices edges;
};

Body read_body(const TextFile& file, const Header& header, Import& import);

}  // namespace rastrum::ply
