#include "scenes/readers/formats.hpp"
#include "scenes/readers/obj/material_library.hpp"
#include "scenes/readers/obj/statements.hpp"
#include "scenes/readers/parallel.hpp"
#include "scenes/readers/surface/colors.hpp"
#include "scenes/readers/surface/recentre.hpp"
#include "scenes/readers/text_encoding.hpp"

namespace rastrum {
namespace obj {
namespace {

/// What is drawn of one group in one material.
struct Part {
    std::string_view object, group;
    std::optional<std::string_view> material;
    friend auto operator<=>(const Part&, const Part&) = default;
};

/// The parts in their order of first use, and the primitives of each topology that they own.
class Layout {
public:
    Layout(const std::vector<Piece>& pieces, MaterialLibrary& library) {
        for (const Piece& piece : pieces) {
            done_ = {};
            for (const Directive& directive : piece.directives) {
                advance_to(directive.before);
                follow(directive, library);
            }
            advance_to(piece.counts);
        }
        release(numbers_);
    }

    std::vector<Part> parts;
    std::array<std::vector<PartRun>, 3> runs;
    Part current;

private:
    void advance_to(const PrimitiveCounts& counts) {
        if (counts == done_) return;
        const auto [entry, is_new] = numbers_.try_emplace(current, parts.size());
        if (is_new) parts.push_back(current);
        for (std::size_t kind = 0; kind < counts.size(); ++kind) {
            extend_runs(runs[kind], entry->second, counts[kind] - done_[kind]);
        }
        done_ = counts;
    }

    void follow(const Directive& directive, MaterialLibrary& library) {
        switch (directive.kind) {
            case Directive::Kind::object:
                current = {directive.text, {}, current.material};
                break;
            case Directive::Kind::group:
                current.group = directive.text;
                break;
            case Directive::Kind::material:
                current.material = directive.text;
                break;
            case Directive::Kind::library:
                library.open(directive.text);
                break;
        }
    }

    std::map<Part, std::size_t> numbers_;
    PrimitiveCounts done_{};
};

VertexPools take_vertices(std::vector<Piece>& pieces, Import& import) {
    const bool colored =
        std::ranges::any_of(pieces, [](const Piece& p) { return !p.colors.empty(); });
    PositionBlocks blocks;
    for (Piece& piece : pieces) {
        if (colored) piece.colors.resize(piece.positions.size(), kNoColor);
        blocks.push_back(std::move(piece.positions));
    }
    VertexPools pools{.positions = recentre_model(std::move(blocks), import),
                      .normals = concatenate(pieces, &Piece::normals),
                      .uvs = concatenate(pieces, &Piece::uvs),
                      .colors = concatenate(pieces, &Piece::colors),
                      .colors_per_position = true};
    linearize_colors(pools.colors);
    return pools;
}

/// The points, the lines and the triangles of the whole file, so that normals are smooth across
/// the borders of its parts.
std::array<Mesh, 3> build_meshes(std::vector<Piece> pieces, Import& import) {
    const VertexPools pools = take_vertices(pieces, import);
    std::vector<Polygons> faces;
    faces.reserve(pieces.size());
    for (Piece& piece : pieces) faces.push_back(std::move(piece.faces));

    return {build_strokes(pools, Topology::points, concatenate(pieces, &Piece::points)),
            build_strokes(pools, Topology::lines, concatenate(pieces, &Piece::lines)),
            build_triangles(pools, triangulated(std::move(faces), pools.positions))};
}

void draw_parts(std::array<Mesh, 3> wholes, const Layout& layout, MaterialLibrary& library,
                Import& import) {
    std::array<std::vector<Mesh>, 3> meshes;
    for (std::size_t kind = 0; kind < meshes.size(); ++kind) {
        if (layout.runs[kind].empty()) continue;
        meshes[kind] = split_mesh(std::move(wholes[kind]), layout.runs[kind], layout.parts.size());
    }
    import.scene().make_room(layout.parts.size(), layout.parts.size());
    std::map<std::pair<NodeId, std::string_view>, NodeId> nodes;
    const auto child_named = [&](NodeId parent, std::string_view name) {
        if (name.empty()) return parent;
        const auto [entry, is_new] = nodes.try_emplace({parent, name});
        if (is_new) entry->second = import.add_child(parent, std::string(name));
        return entry->second;
    };
    for (std::size_t number = 0; number < layout.parts.size(); ++number) {
        const Part& part = layout.parts[number];
        const NodeId node = child_named(child_named(import.top(), part.object), part.group);
        for (auto kind = meshes.rbegin(); kind != meshes.rend(); ++kind) {
            if (kind->empty() || (*kind)[number].positions.empty()) continue;
            Mesh& mesh = (*kind)[number];
            mesh.name = part.group.empty() ? part.object : part.group;
            const MaterialId material = library.resolve(part.material, mesh);
            import.draw(node, {import.scene().add_mesh(std::move(mesh)), material});
        }
    }
}

void draw_point_cloud(std::vector<Piece> pieces, const Part& part, MaterialLibrary& library,
                      Import& import) {
    VertexPools pools = take_vertices(pieces, import);
    if (pools.positions.empty()) return;
    if (!pools.uvs.empty() || part.material) {
        import.warn("there are no faces, so the vertices are drawn as points; is it cut short?");
    }
    pools.normals_per_position = pools.normals.size() == pools.positions.size();
    Mesh cloud = build_point_cloud(std::move(pools));
    const MaterialId material = library.resolve(std::nullopt, cloud);
    import.draw(import.top(), {import.scene().add_mesh(std::move(cloud)), material});
}

void report_complaints(const std::vector<Piece>& pieces, const TextFile& file, Import& import) {
    std::set<std::string_view> causes;
    for (const Piece& piece : pieces) {
        for (const Complaint& complaint : piece.complaints) {
            if (import.has_enough_warnings() || !causes.insert(complaint.cause).second) continue;
            import.warn(file.place(complaint.position), complaint.cause);
        }
    }
}

}  // namespace
}  // namespace obj

void read_obj(Import& import) {
    const TextFile file{import.path(), as_utf8(import.file())};
    std::vector<obj::Piece> pieces = obj::read_pieces(file);
    obj::report_complaints(pieces, file, import);
    obj::MaterialLibrary library(file, import);
    const obj::Layout layout(pieces, library);
    if (layout.parts.empty()) {
        obj::draw_point_cloud(std::move(pieces), layout.current, library, import);
    } else {
        obj::draw_parts(obj::build_meshes(std::move(pieces), import), layout, library, import);
    }
    library.reveal_if_invisible();
}

}  // namespace rastrum
