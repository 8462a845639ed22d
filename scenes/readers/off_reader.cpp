#include <fmt/core.h>

#include "scenes/readers/formats.hpp"
#include "scenes/readers/surface/colors.hpp"
#include "scenes/readers/surface/materials.hpp"
#include "scenes/readers/surface/recentre.hpp"
#include "scenes/readers/surface/surface.hpp"
#include "scenes/readers/text_encoding.hpp"
#include "scenes/readers/tokenizer.hpp"

namespace rastrum {
namespace {

struct Header {
    bool has_uvs = false, has_normals = false;
    std::size_t vertices = 0, faces = 0;
};

std::size_t read_count(Tokenizer& text, std::size_t file_size) {
    text.seek_word();
    const std::int64_t count = text.integer();
    if (count < 0 || std::cmp_greater(count, file_size / 2)) {
        text.fail(
            fmt::format("a count of {} does not fit in a file of {} bytes", count, file_size));
    }
    return count;
}

/// The keyword is `[ST][C][N]OFF`. It may be absent, or run into the first count.
Header read_header(Tokenizer& text, std::size_t file_size) {
    const auto consume = [&](std::string_view letters) {
        return std::ranges::all_of(letters, [&](char letter) {
            return text.consume(letter) || text.consume(to_lower(letter));
        });
    };
    Header header;
    text.seek_word();
    header.has_uvs = consume("ST");
    consume("C");
    header.has_normals = consume("N");
    consume("OFF");
    header.vertices = read_count(text, file_size);
    header.faces = read_count(text, file_size);
    return header;
}

std::vector<float> read_rest(Tokenizer& text) {
    std::vector<float> numbers;
    while (text.has_word()) numbers.push_back(text.float_number());
    return numbers;
}

/// A single number would be an index into a colour table that the file does not hold.
Float4 color_of(std::span<const float> numbers) {
    Float4 color = kNoColor;
    if (numbers.size() == 3 || numbers.size() == 4) std::ranges::copy(numbers, color.begin());
    return color;
}

void start_row(Tokenizer& text, const char* kind, std::size_t row, std::size_t count) {
    text.skip_line();
    if (!text.seek_word())
        text.fail(fmt::format("the file ends after {} of {} {}", row, count, kind));
}

VertexPools read_vertices(Tokenizer& text, const Header& header, Import& import) {
    VertexPools pools{.normals_per_position = true, .colors_per_position = true};
    PositionBlocks positions(1);
    for (std::size_t row = 0; row < header.vertices; ++row) {
        start_row(text, "vertices", row, header.vertices);
        positions[0].push_back({text.number(), text.number(), text.number()});
        if (header.has_normals) {
            pools.normals.push_back(
                {text.float_number(), text.float_number(), text.float_number()});
        }
        std::vector<float> rest = read_rest(text);
        if (header.has_uvs && rest.size() >= 2) rest.resize(rest.size() - 2);
        if (const Float4 color = color_of(rest); color != kNoColor) {
            pools.colors.resize(header.vertices, kNoColor);
            pools.colors[row] = color;
        }
    }
    pools.positions = recentre_model(std::move(positions), import);
    return pools;
}

/// Faces' colours go in `colors`.
Polygons read_faces(Tokenizer& text, const Header& header, std::vector<Float4>& colors) {
    Polygons faces;
    Corners& corners = faces.corners;
    for (std::size_t row = 0; row < header.faces; ++row) {
        start_row(text, "faces", row, header.faces);
        const std::size_t first = corners.positions.size();
        const std::int64_t size = text.integer();
        if (size < 3) text.fail(fmt::format("a face has {} corners, but needs 3", size));
        for (std::int64_t corner = 0; corner < size; ++corner) {
            text.has_word();
            const std::int64_t index = text.integer();
            if (index < 0 || std::cmp_greater_equal(index, header.vertices)) {
                text.fail(
                    fmt::format("vertex {} is used, but the file has {}", index, header.vertices));
            }
            corners.positions.push_back(static_cast<std::uint32_t>(index));
        }
        faces.sizes.push_back(static_cast<std::uint32_t>(size));
        if (const Float4 color = color_of(read_rest(text)); color != kNoColor) {
            corners.colors.resize(first, kNoIndex);
            corners.colors.resize(first + size, static_cast<std::uint32_t>(colors.size()));
            colors.push_back(color);
        }
    }
    return faces;
}

}  // namespace

void read_off(Import& import) {
    const TextFile file{import.path(), as_utf8(import.file())};
    Tokenizer text(file, file.bytes.text());
    const Header header = read_header(text, file.bytes.size());
    VertexPools pools = read_vertices(text, header, import);
    std::vector<Float4> face_colors;
    std::vector<Polygons> faces(1);
    faces[0] = read_faces(text, header, face_colors);
    text.skip_line();
    if (text.seek_word())
        import.warn(file.place(text.position()),
                    "there is more data than the header counts; it is ignored");
    if (!face_colors.empty()) {
        pools.colors = std::move(face_colors);
        pools.colors_per_position = false;
    }
    linearize_colors(pools.colors);

    Mesh mesh = header.faces == 0
                    ? build_point_cloud(std::move(pools))
                    : build_triangles(pools, triangulated(std::move(faces), pools.positions));
    const Material material = plain_material(mesh);
    import.draw(import.top(), std::move(mesh), material);
}

}  // namespace rastrum
