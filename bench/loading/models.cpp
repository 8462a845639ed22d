#include "bench/loading/models.hpp"

#include <array>
#include <cmath>
#include <cstdint>

#include <fmt/os.h>

#include <rastrum/math.hpp>

namespace rastrum::bench {
namespace {

using Path = std::filesystem::path;
using Triangle = std::array<std::uint32_t, 3>;

Float3 position(const Terrain& terrain, std::size_t vertex) {
    const std::size_t row = vertex / (terrain.cells + 1), column = vertex % (terrain.cells + 1);
    const float x = static_cast<float>(column) / 10, z = static_cast<float>(row) / 10;
    return {x, std::sin(x) * std::cos(z * 0.7F), z};
}

Float3 normal(const Float3& p) {
    const float x = -std::cos(p[0]) * std::cos(p[2] * 0.7F);
    const float z = 0.7F * std::sin(p[0]) * std::sin(p[2] * 0.7F);
    const float length = std::hypot(x, 1.0F, z);
    return {x / length, 1 / length, z / length};
}

void for_each_vertex(const Terrain& terrain, const auto& visit) {
    for (std::size_t vertex = 0; vertex < terrain.vertex_count(); ++vertex)
        visit(position(terrain, vertex));
}

void for_each_triangle(const Terrain& terrain, const auto& visit) {
    const std::uint32_t cells = terrain.cells, side = cells + 1;
    for (std::uint32_t cell = 0; cell < cells * cells; ++cell) {
        const std::uint32_t corner = cell / cells * side + cell % cells;
        visit(Triangle{corner, corner + side, corner + 1});
        visit(Triangle{corner + 1, corner + side, corner + side + 1});
    }
}

void print_triple(fmt::ostream& file, std::string_view prefix, const Float3& v) {
    file.print("{}{:.6f} {:.6f} {:.6f}\n", prefix, v[0], v[1], v[2]);
}

void print_bytes(fmt::ostream& file, const auto& value) {
    file.print("{}", std::string_view(reinterpret_cast<const char*>(&value), sizeof value));
}

void write_plain_obj(const Terrain& terrain, const Path& path) {
    auto file = fmt::output_file(path.string());
    for_each_vertex(terrain, [&](const Float3& p) { print_triple(file, "v ", p); });
    for_each_triangle(
        terrain, [&](Triangle t) { file.print("f {} {} {}\n", t[0] + 1, t[1] + 1, t[2] + 1); });
}

void write_full_obj(const Terrain& terrain, const Path& path) {
    auto file = fmt::output_file(path.string());
    for_each_vertex(terrain, [&](const Float3& p) { print_triple(file, "v ", p); });
    for_each_vertex(terrain, [&](const Float3& p) {
        file.print("vt {:.6f} {:.6f}\n", p[0] / 100, p[2] / 100);
    });
    for_each_vertex(terrain, [&](const Float3& p) { print_triple(file, "vn ", normal(p)); });
    for_each_triangle(terrain, [&](Triangle t) {
        file.print("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", t[0] + 1, t[1] + 1, t[2] + 1);
    });
}

void write_text_stl(const Terrain& terrain, const Path& path) {
    auto file = fmt::output_file(path.string());
    file.print("solid terrain\n");
    for_each_triangle(terrain, [&](Triangle triangle) {
        print_triple(file, "facet normal ", normal(position(terrain, triangle[0])));
        file.print(" outer loop\n");
        for (const auto vertex : triangle)
            print_triple(file, "  vertex ", position(terrain, vertex));
        file.print(" endloop\nendfacet\n");
    });
    file.print("endsolid terrain\n");
}

void write_binary_stl(const Terrain& terrain, const Path& path) {
    auto file = fmt::output_file(path.string());
    file.print("{:80}", "terrain");
    print_bytes(file, static_cast<std::uint32_t>(terrain.triangle_count()));
    for_each_triangle(terrain, [&](Triangle triangle) {
        print_bytes(file, normal(position(terrain, triangle[0])));
        for (const auto vertex : triangle) print_bytes(file, position(terrain, vertex));
        print_bytes(file, std::uint16_t{0});
    });
}

void print_ply_header(fmt::ostream& file, const Terrain& terrain, std::string_view format) {
    file.print(
        "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
        "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
        format, terrain.vertex_count(), terrain.triangle_count());
}

void write_text_ply(const Terrain& terrain, const Path& path) {
    auto file = fmt::output_file(path.string());
    print_ply_header(file, terrain, "ascii");
    for_each_vertex(terrain, [&](const Float3& p) { print_triple(file, "", p); });
    for_each_triangle(terrain, [&](Triangle t) { file.print("3 {} {} {}\n", t[0], t[1], t[2]); });
}

void write_binary_ply(const Terrain& terrain, const Path& path) {
    auto file = fmt::output_file(path.string());
    print_ply_header(file, terrain, "binary_little_endian");
    for_each_vertex(terrain, [&](const Float3& p) { print_bytes(file, p); });
    for_each_triangle(terrain, [&](Triangle triangle) {
        print_bytes(file, std::uint8_t{3});
        print_bytes(file, triangle);
    });
}

}  // namespace

std::vector<ModelKind> model_kinds() {
    return {{"obj", ".obj", write_plain_obj},     {"obj-uv-normals", ".obj", write_full_obj},
            {"stl-text", ".stl", write_text_stl}, {"stl-binary", ".stl", write_binary_stl},
            {"ply-text", ".ply", write_text_ply}, {"ply-binary", ".ply", write_binary_ply}};
}

}  // namespace rastrum::bench
