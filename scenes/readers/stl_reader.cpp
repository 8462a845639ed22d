#include <cstring>

#include <fmt/core.h>

#include "common/support/refusals.hpp"
#include "scenes/readers/formats.hpp"
#include "scenes/readers/parallel.hpp"
#include "scenes/readers/surface/materials.hpp"
#include "scenes/readers/surface/recentre.hpp"
#include "scenes/readers/surface/weld.hpp"
#include "scenes/readers/text_encoding.hpp"
#include "scenes/readers/tokenizer.hpp"

namespace rastrum {
namespace {

// A binary file has 80 bytes of comment and a count; a facet has a normal, three corners and two
// spare bytes. Normals are never read: they are often zero or stale, and always flat.
constexpr std::size_t kCommentSize = 80, kHeaderSize = 84, kFacetSize = 50, kNormalSize = 12;

struct Solid {
    std::string_view name;
    std::size_t triangles_before = 0;  ///< In its piece.
};

/// Consecutive facets, with indices into their own positions.
struct Piece {
    std::vector<Vec3> positions;
    Polygons facets;
    std::size_t triangles = 0;
    std::vector<Solid> solids;
    bool ends_solid = false;
};

/// STL repeats each vertex about six times. Welding each piece while it is in cache removes most.
void weld(const std::vector<Vec3>& corners, Piece& piece) {
    Indices& indices = piece.facets.corners.positions = first_equal_points(std::span(corners));
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        if (indices[corner] == corner) {
            indices[corner] = static_cast<std::uint32_t>(piece.positions.size());
            piece.positions.push_back(corners[corner]);
        } else {
            indices[corner] = indices[indices[corner]];
        }
    }
    piece.positions.shrink_to_fit();
}

std::size_t declared_facets(const Bytes& file) {
    std::uint32_t count = 0;
    std::memcpy(&count, file.data() + kCommentSize, sizeof count);
    return count;
}

/// Many binary files start with "solid" too, so the size decides first, and then the content.
bool is_binary(const Bytes& file) {
    if (file.size() < kHeaderSize) return false;
    if (file.size() == kHeaderSize + declared_facets(file) * kFacetSize) return true;
    if (is_utf16(file)) return false;
    const std::string_view start = file.text().substr(0, 1024);
    return start.contains('\0') && !to_lower(start).contains("outer loop");
}

std::size_t count_binary_facets(Import& import) {
    const std::size_t declared = declared_facets(import.file());
    const std::size_t present = (import.file().size() - kHeaderSize) / kFacetSize;
    if (declared > present) {
        throw InputError(fmt::format("byte {}: the file is truncated: it holds {} of {} triangles",
                                     import.file().size(), present, declared));
    }
    if (declared == present) return declared;
    // A writer that streams leaves the count at zero.
    const std::size_t count = declared == 0 ? present : declared;
    import.warn(
        fmt::format("the header counts {} triangles, but there is room for {}; {} are drawn",
                    declared, present, count));
    return count;
}

std::vector<Piece> read_binary(Import& import) {
    const Bytes& file = import.file();
    const std::size_t count = count_binary_facets(import);
    require_at_most(static_cast<double>(count), kMaxPrimitives, "triangles");
    std::vector<Piece> pieces(block_count(count));
    run_blocks(count, [&](std::size_t block, std::size_t first, std::size_t last) {
        std::vector<Vec3> corners;
        corners.reserve(3 * (last - first));
        for (std::size_t facet = first; facet < last; ++facet) {
            const std::size_t offset = kHeaderSize + facet * kFacetSize + kNormalSize;
            std::array<Float3, 3> stored{};
            std::memcpy(stored.data(), file.data() + offset, sizeof stored);
            for (const auto& [x, y, z] : stored) {
                corners.push_back({x, y, z});
                if (std::isfinite(double{x} + y + z)) continue;
                throw InputError(fmt::format("byte {}: triangle {} has a corner that is not finite",
                                             offset, facet + 1));
            }
        }
        file.evict(
            file.text().substr(kHeaderSize + first * kFacetSize, (last - first) * kFacetSize));
        weld(corners, pieces[block]);
        pieces[block].triangles = last - first;
        pieces[block].facets.sizes.assign(last - first, 3);
    });
    return pieces;
}

/// Reads from after "facet" to after "endfacet", and returns the number of corners.
std::size_t read_facet(Tokenizer& text, std::vector<Vec3>& corners) {
    const std::size_t first = corners.size();
    for (int normal_words = 4;; --normal_words) {
        if (!text.seek_word()) text.fail("the file ends inside a facet");
        const std::string_view word = text.word();
        if (is_keyword(word, "vertex")) {
            corners.push_back({text.number(), text.number(), text.number()});
        } else if (is_keyword(word, "endfacet")) {
            break;
        } else if (normal_words <= 0 && !is_keyword(word, "outer") && !is_keyword(word, "loop") &&
                   !is_keyword(word, "endloop")) {
            text.fail(fmt::format("expected vertex, endloop or endfacet, not {}", quote(word)));
        }
    }
    const std::size_t size = corners.size() - first;
    if (size < 3) text.fail(fmt::format("a facet has {} vertices, not 3", size));
    return size;
}

Piece read_text_piece(Tokenizer text) {
    Piece piece;
    std::vector<Vec3> corners;
    while (text.seek_word()) {
        const std::string_view word = text.word();
        piece.ends_solid = is_keyword(word.substr(0, 3), "end");
        if (is_keyword(word, "facet")) {
            const std::size_t size = read_facet(text, corners);
            piece.facets.sizes.push_back(static_cast<std::uint32_t>(size));
            piece.triangles += size - 2;
            continue;
        }
        if (is_keyword(word, "solid")) {
            piece.solids.push_back({text.rest_of_line(), piece.triangles});
        } else if (!piece.ends_solid && !is_keyword(word, "color")) {
            text.fail(fmt::format("expected solid, facet or endsolid, not {}", quote(word)));
        }
        text.skip_line();
    }
    weld(corners, piece);
    return piece;
}

std::vector<Piece> read_text(const TextFile& file, Import& import) {
    const auto texts =
        file.split([](std::string_view line) { return is_keyword(trimmed(line), "endfacet"); });
    std::vector<Piece> pieces(texts.size());
    run_jobs(texts.size(), [&](std::size_t piece) {
        pieces[piece] = read_text_piece({file, texts[piece]});
        file.bytes.evict(texts[piece]);
    });
    if (!pieces.empty() && !pieces.back().ends_solid) {
        import.warn(file.place(trimmed(texts.back()).end()),
                    "the file ends without endsolid, so it may be cut short");
    }
    return pieces;
}

Mesh build_whole(std::vector<Piece> pieces, Import& import) {
    PositionBlocks blocks;
    std::vector<Polygons> facets;
    std::uint32_t offset = 0;
    for (Piece& piece : pieces) {
        for (std::uint32_t& index : piece.facets.corners.positions) index += offset;
        offset += static_cast<std::uint32_t>(piece.positions.size());
        blocks.push_back(std::move(piece.positions));
        facets.push_back(std::move(piece.facets));
    }
    const VertexPools pools{recentre_model(std::move(blocks), import)};

    return build_triangles(pools, triangulated(std::move(facets), pools.positions));
}

void draw_solids(std::vector<Piece> pieces, Import& import) {
    std::vector<std::string> names{""};  // Binary facets belong to no named solid.
    std::vector<PartRun> runs;
    for (const Piece& piece : pieces) {
        std::size_t done = 0;
        for (const Solid& solid : piece.solids) {
            extend_runs(runs, names.size() - 1, solid.triangles_before - done);
            done = solid.triangles_before;
            names.emplace_back(solid.name);
        }
        extend_runs(runs, names.size() - 1, piece.triangles - done);
    }
    std::vector<Mesh> meshes =
        split_mesh(build_whole(std::move(pieces), import), runs, names.size());
    const MaterialId material = import.scene().add_material(plain_material({}));
    for (const PartRun& run : runs) {
        meshes[run.part].name = names[run.part];
        const NodeId node =
            run.part == 0 ? import.top() : import.add_child(import.top(), names[run.part]);
        import.draw(node, {import.scene().add_mesh(std::move(meshes[run.part])), material});
    }
}

}  // namespace

void read_stl(Import& import) {
    if (is_binary(import.file())) return draw_solids(read_binary(import), import);
    const TextFile file{import.path(), as_utf8(import.file())};
    draw_solids(read_text(file, import), import);
}

}  // namespace rastrum
