#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace rastrum::bench {

/// A square of rolling terrain, two triangles a cell.
struct Terrain {
    int cells = 0;  ///< Along a side.

    std::size_t triangle_count() const { return std::size_t{2} * cells * cells; }
    std::size_t vertex_count() const { return std::size_t{1} * (cells + 1) * (cells + 1); }
};

struct ModelKind {
    std::string name, suffix;
    void (*write)(const Terrain&, const std::filesystem::path&);
};

/// OBJ with and without normals and UVs, and STL and PLY as text and binary.
std::vector<ModelKind> model_kinds();

}  // namespace rastrum::bench
