#include "scenes/readers/ply/body.hpp"

#include <limits>

#include "scenes/readers/parallel.hpp"
#include "scenes/readers/ply/columns.hpp"
#include "scenes/readers/ply/sources.hpp"
#include "scenes/readers/primitives.hpp"

namespace rastrum::ply {
namespace {

using Columns = std::vector<Column>;

bool fits_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

float narrowed(double value) {
    if (!fits_float(value)) throw InputError(fmt::format("{} is not a finite number", value));
    return static_cast<float>(value);
}

Float4 color_of(Row& row) {
    return {narrowed(row[Role::red]), narrowed(row[Role::green]), narrowed(row[Role::blue]),
            narrowed(row[Role::alpha])};
}

template <class Source>
class BodyReader {
public:
    BodyReader(const TextFile& file, const Header& header, Import& import)
        : file_(file), header_(header), import_(import), source_(file, header) {}

    Body read() {
        const auto vertices = std::ranges::find(header_.elements, "vertex", &Element::name);
        if (vertices == header_.elements.end())
            throw InputError("the header has no vertex element");
        vertex_count_ = static_cast<double>(vertices->count);
        for (const Element& element : header_.elements) {
            const Columns columns = columns_of(element);
            if (&element == &*vertices) {
                read_vertices(element, columns);
            } else if (element.name == "face" || element.name == "tristrips") {
                read_faces(element, columns);
            } else if (element.name == "edge" && has(columns, Role::vertex2)) {
                for_each_row(element, columns, [&](Row& row) {
                    body_.edges.push_back(vertex_index(row[Role::vertex1]));
                    body_.edges.push_back(vertex_index(row[Role::vertex2]));
                });
            } else {
                for_each_row(element, columns, [](Row&) {});
            }
        }
        if (!trimmed(source_.rest()).empty()) {
            import_.warn(source_.place(),
                         "there is more data than the header counts; it is ignored");
        }
        return std::move(body_);
    }

private:
    void read_list(const Column& column, Row& row) {
        const double count = source_.next_whole(*column.count_type);
        if (!(count >= 0 && count <= static_cast<double>(source_.rest().size()))) {
            throw InputError(fmt::format("a list of {} values does not fit in the file", count));
        }
        const auto size = static_cast<std::size_t>(count);
        if (column.role == Role::indices) {
            row.indices.clear();
            for (std::size_t i = 0; i < size; ++i)
                row.indices.push_back(source_.next_whole(column.type));
        } else if (column.role == Role::corner_uvs) {
            row.corner_uvs.clear();
            for (std::size_t i = 0; i < size; ++i)
                row.corner_uvs.push_back(source_.next(column.type));
        } else {
            for (std::size_t i = 0; i < size; ++i) source_.next(column.type);
        }
    }

    void read_row(const Columns& columns, Row& row) {
        for (const Column& column : columns) {
            if (column.count_type) {
                read_list(column, row);
            } else {
                row[column.role] = source_.next(column.type) * column.scale;
            }
        }
        if (source_.end_row()) warn_once(overlong_, "a row has more values than the header names");
    }

    void for_each_row(const Element& element, const Columns& columns, const auto& use) {
        Row row;
        row[Role::alpha] = -1;
        const char* evicted = source_.rest().begin();
        std::size_t number = 0;
        try {
            for (; number < element.count; ++number) {
                read_row(columns, row);
                use(row);
                if (number % kBlockSize != kBlockSize - 1) continue;
                file_.bytes.evict({evicted, source_.rest().begin()});
                evicted = source_.rest().begin();
            }
        } catch (const FileError&) {
            throw;
        } catch (const InputError& error) {
            throw FileError(fmt::format("{}: {} {} of {}: {}", source_.place(), element.name,
                                        number + 1, element.count, error.what()));
        }
    }

    void warn_once(bool& warned, const char* cause) {
        if (!std::exchange(warned, true)) import_.warn(source_.place(), cause);
    }

    Float3 normal_of(Row& row) {
        const double x = row[Role::nx], y = row[Role::ny], z = row[Role::nz];
        if (fits_float(x) && fits_float(y) && fits_float(z))
            return {narrowed(x), narrowed(y), narrowed(z)};
        warn_once(bad_normal_, "a normal is not a finite number, and is left out");
        return {};
    }

    void read_vertices(const Element& element, const Columns& columns) {
        if (!has(columns, Role::x) || !has(columns, Role::y)) {
            throw InputError("the vertex element has no properties x and y");
        }
        const bool normals = has(columns, Role::nx), colors = has(columns, Role::green);
        const bool uvs = has(columns, Role::u) && has(columns, Role::v);
        if (normals) reserve_large(body_.normals, element.count);
        if (colors) reserve_large(body_.vertex_colors, element.count);
        if (uvs) reserve_large(body_.vertex_uvs, element.count);
        PositionBlocks& blocks = body_.positions;
        for_each_row(element, columns, [&](Row& row) {
            if (blocks.empty() || blocks.back().size() == kBlockSize)
                blocks.emplace_back().reserve(kBlockSize);
            blocks.back().push_back({row[Role::x], row[Role::y], row[Role::z]});
            for (const Role axis : {Role::x, Role::y, Role::z}) narrowed(row[axis]);
            if (normals) body_.normals.push_back(normal_of(row));
            if (colors) body_.vertex_colors.push_back(color_of(row));
            if (uvs)
                body_.vertex_uvs.push_back({narrowed(row[Role::u]), 1 - narrowed(row[Role::v])});
        });
    }

    std::uint32_t vertex_index(double index) const {
        if (!(index >= 0 && index < vertex_count_)) {
            throw InputError(
                fmt::format("vertex {} is used, but the file has {}", index, vertex_count_));
        }
        return static_cast<std::uint32_t>(index);
    }

    Polygons& current_piece() {
        if (body_.faces.empty() || body_.faces.back().sizes.size() >= kBlockSize) {
            body_.faces.emplace_back().corners.positions.reserve(3 * kBlockSize);
        }
        return body_.faces.back();
    }

    void add_face(Row& row, bool colored) {
        const std::size_t size = row.indices.size();
        if (size < 3) return warn_once(short_face_, "a face with fewer than 3 corners is left out");
        Polygons& piece = current_piece();
        const bool mapped = row.corner_uvs.size() == 2 * size;
        for (std::size_t corner = 0; corner < size; ++corner) {
            piece.corners.positions.push_back(vertex_index(row.indices[corner]));
            if (colored) piece.corners.set_last(&Corners::colors, body_.face_colors.size());
            if (!mapped) continue;
            piece.corners.set_last(&Corners::uvs, body_.corner_uvs.size());
            body_.corner_uvs.push_back({narrowed(row.corner_uvs[2 * corner]),
                                        1 - narrowed(row.corner_uvs[2 * corner + 1])});
        }
        piece.sizes.push_back(static_cast<std::uint32_t>(size));
        if (colored) body_.face_colors.push_back(color_of(row));
        const auto textures = static_cast<double>(header_.texture_files.size());
        const double texture = row[Role::texture];
        extend_runs(
            body_.runs,
            static_cast<std::size_t>(texture >= 0 && texture < textures ? texture : textures),
            size - 2);
    }

    /// An index of -1, or its unsigned twin, starts a new strip.
    void add_strips(const Row& row) {
        Polygons& piece = current_piece();
        Indices& triangles = piece.corners.positions;
        const std::size_t before = triangles.size();
        Indices strip;
        for (const double index : row.indices) {
            if (index == -1 || index == kNoIndex) {
                append_triangle_strip(strip, triangles);
                strip.clear();
            } else {
                strip.push_back(vertex_index(index));
            }
        }
        append_triangle_strip(strip, triangles);
        const std::size_t added = (triangles.size() - before) / 3;
        piece.sizes.resize(piece.sizes.size() + added, 3);
        extend_runs(body_.runs, 0, added);
    }

    void read_faces(const Element& element, const Columns& columns) {
        if (element.count > 0 && !has(columns, Role::indices)) {
            throw InputError(
                fmt::format("the {} element has no list vertex_indices", element.name));
        }
        if (element.name == "tristrips") {
            for_each_row(element, columns, [&](Row& row) { add_strips(row); });
        } else {
            const bool colored = has(columns, Role::green);
            for_each_row(element, columns, [&](Row& row) { add_face(row, colored); });
        }
    }

    const TextFile& file_;
    const Header& header_;
    Import& import_;
    Source source_;
    Body body_;
    double vertex_count_ = 0;
    bool overlong_ = false, bad_normal_ = false, short_face_ = false;
};

}  // namespace

Body read_body(const TextFile& file, const Header& header, Import& import) {
    if (header.format == Format::text) return BodyReader<TextSource>(file, header, import).read();
    return BodyReader<BinarySource>(file, header, import).read();
}

}  // namespace rastrum::ply
