#include "scenes/readers/formats.hpp"
#include "scenes/readers/parallel.hpp"
#include "scenes/readers/ply/body.hpp"
#include "scenes/readers/surface/colors.hpp"
#include "scenes/readers/surface/materials.hpp"
#include "scenes/readers/text_encoding.hpp"

namespace rastrum {
namespace ply {
namespace {

using Textures = std::vector<std::optional<TextureId>>;

/// One for each texture file, then an empty one for faces that have none.
Textures open_textures(const TextFile& file, const Header& header, const Body& body,
                       Import& import) {
    Textures textures(header.texture_files.size() + 1);
    for (const std::string_view name : header.texture_files)
        import.mention(std::string(name), file.path.parent_path());
    if (body.runs.empty() || (body.vertex_uvs.empty() && body.corner_uvs.empty())) return textures;
    for (std::size_t number = 0; number < header.texture_files.size(); ++number) {
        const std::string_view name = header.texture_files[number];
        textures[number] = import.texture_file(std::string(name), file.path.parent_path(),
                                               [&] { return file.place(name.begin()); });
    }
    return textures;
}

/// Editors write every kind of colour that they can hold, and fill the unused with one grey. So a
/// texture comes first, then the vertices' colours if they vary, then the faces'.
VertexPools take_vertices(Body& body, const Textures& textures, Import& import) {
    VertexPools pools{.positions = recentre_model(std::move(body.positions), import),
                      .normals = std::move(body.normals),
                      .normals_per_position = true,
                      .uvs_per_position = body.corner_uvs.empty()};
    pools.uvs = std::move(pools.uvs_per_position ? body.vertex_uvs : body.corner_uvs);
    if (!textures.front()) {
        const bool varied = std::ranges::adjacent_find(body.vertex_colors, std::not_equal_to()) !=
                            body.vertex_colors.end();
        pools.colors_per_position = varied || body.face_colors.empty();
        pools.colors = std::move(pools.colors_per_position ? body.vertex_colors : body.face_colors);
        linearize_colors(pools.colors);
    }
    release(body.vertex_colors);
    release(body.face_colors);
    return pools;
}

Mesh build_mesh(Body& body, const Textures& textures, Import& import) {
    VertexPools pools = take_vertices(body, textures, import);
    if (!body.runs.empty()) {
        return build_triangles(pools, triangulated(std::move(body.faces), pools.positions));
    }
    if (!body.edges.empty()) return build_strokes(pools, Topology::lines, std::move(body.edges));
    return build_point_cloud(std::move(pools));
}

void draw(Mesh mesh, std::optional<TextureId> texture, Import& import) {
    Material material = plain_material(mesh);
    if (texture) {
        material.base_color = {1, 1, 1};
        material.base_color_map = TextureMap{*texture};
    }
    import.draw(import.top(), std::move(mesh), material);
}

}  // namespace
}  // namespace ply

void read_ply(Import& import) {
    const TextFile file{import.path(), as_utf8(import.file())};
    const ply::Header header = ply::read_header(file);
    ply::Body body = ply::read_body(file, header, import);
    const ply::Textures textures = ply::open_textures(file, header, body, import);
    Mesh whole = ply::build_mesh(body, textures, import);
    if (body.runs.empty()) return ply::draw(std::move(whole), std::nullopt, import);
    std::vector<Mesh> parts = split_mesh(std::move(whole), body.runs, textures.size());
    for (std::size_t part = 0; part < parts.size(); ++part) {
        ply::draw(std::move(parts[part]), textures[part], import);
    }
}

}  // namespace rastrum
