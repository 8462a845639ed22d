#include <algorithm>
#include <numeric>
#include <optional>

#include <tbb/parallel_invoke.h>

#include "scenes/readers/parallel.hpp"
#include "scenes/readers/surface/normals.hpp"
#include "scenes/readers/surface/surface.hpp"
#include "scenes/readers/surface/weld.hpp"

namespace rastrum {
namespace {

/// The value of one attribute at each corner.
template <class Value>
struct Attribute {
    std::span<const Value> pool;
    std::span<const std::uint32_t> indices;
    Value otherwise;

    Attribute(const std::vector<Value>& values, const Indices& chosen, Value absent = {})
        : pool(values), indices(chosen), otherwise(absent) {}

    bool present() const { return !pool.empty() && !indices.empty(); }
    const Value& operator[](std::uint32_t corner) const {
        return indices.empty() || indices[corner] >= pool.size() ? otherwise
                                                                 : pool[indices[corner]];
    }
};

/// The corners, sorted by the place where they stand.
class Junctions {
public:
    Junctions() = default;
    Junctions(std::span<const Float3> positions, const Indices& corners) {
        const Indices place = first_equal_points(positions);
        starts_ = large_array<std::uint32_t>(positions.size() + 2);
        corners_ = large_array<std::uint32_t>(corners.size());
        for (const std::uint32_t position : corners) ++starts_[place[position] + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
            corners_[starts_[place[corners[corner]] + 1]++] = corner;
        }
    }

    /// The corners at the positions from `first` up to `last`.
    std::span<const std::uint32_t> at(std::size_t first, std::size_t last) const {
        return {corners_.data() + starts_[first], corners_.data() + starts_[last]};
    }

private:
    Indices starts_, corners_;
};

/// The vertices of a block of positions. Each takes all but its normal from one of its corners.
struct Vertices {
    Indices corners;
    std::vector<Float3> normals;
};

class Builder {
public:
    Builder(const VertexPools& pools, const Corners& corners)
        : corners_(corners),
          positions_(pools.positions, corners.positions),
          normals_(pools.normals, pools.normals_per_position ? corners.positions : corners.normals),
          uvs_(pools.uvs, pools.uvs_per_position ? corners.positions : corners.uvs),
          colors_(pools.colors, pools.colors_per_position ? corners.positions : corners.colors,
                  {1, 1, 1, 1}) {}

    Mesh build() {
        Mesh mesh;
        std::vector<Vertices> blocks = find_vertices(mesh.indices);
        const Indices sources = concatenate(blocks, &Vertices::corners);
        mesh.normals = concatenate(blocks, &Vertices::normals);
        mesh.positions = gather(positions_, sources);
        mesh.uvs[0] = gather(uvs_, sources);
        mesh.colors = gather(colors_, sources);
        return mesh;
    }

private:
    template <class Value>
    static std::vector<Value> gather(const Attribute<Value>& attribute, const Indices& corners) {
        auto values = large_array<Value>(attribute.present() ? corners.size() : 0);
        run_blocks(values.size(), [&](std::size_t, std::size_t first, std::size_t last) {
            for (std::size_t i = first; i < last; ++i) values[i] = attribute[corners[i]];
        });
        return values;
    }

    bool lacks_normals() const {
        for (std::uint32_t corner = 0; corner < corners_.positions.size(); ++corner) {
            if (normals_[corner] == Float3{}) return true;
        }
        return false;
    }

    std::vector<Vertices> find_vertices(Indices& indices) {
        Junctions junctions;
        tbb::parallel_invoke(
            [&] { junctions = Junctions(positions_.pool, corners_.positions); },
            [&] {
                if (lacks_normals()) maker_.emplace(positions_.pool, corners_);
            },
            [&] { indices = large_array<std::uint32_t>(corners_.positions.size()); });
        const std::size_t places = positions_.pool.size();
        std::vector<Vertices> blocks(block_count(places));
        run_blocks(places, [&](std::size_t block, std::size_t first, std::size_t last) {
            std::vector<Float3> normals;
            Vertices found;
            for (std::size_t place = first; place < last; ++place) {
                add_junction(junctions.at(place, place + 1), normals, found, indices);
            }
            blocks[block] = found;  // The copy has no spare capacity.
        });
        maker_.reset();

        Indices offsets{0};
        for (const Vertices& block : blocks)
            offsets.push_back(offsets.back() + block.corners.size());
        run_blocks(places, [&](std::size_t block, std::size_t first, std::size_t last) {
            for (const std::uint32_t corner : junctions.at(first, last))
                indices[corner] += offsets[block];
        });
        return blocks;
    }

    /// Says whether all the corners are known to share one normal.
    bool find_normals(std::span<const std::uint32_t> corners, std::vector<Float3>& normals) const {
        normals.resize(corners.size());
        const bool shared = maker_ && maker_->normals_at(corners, normals);
        if (!normals_.present()) return shared;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            if (normals_[corners[i]] != Float3{}) normals[i] = normals_[corners[i]];
        }
        return false;
    }

    void add_junction(std::span<const std::uint32_t> corners, std::vector<Float3>& normals,
                      Vertices& vertices, Indices& indices) const {
        if (corners.empty()) return;
        // Looking back only this far keeps the hub of a large fan linear.
        constexpr std::size_t kMostCandidates = 16;
        const bool one_vertex =
            find_normals(corners, normals) && !uvs_.present() && !colors_.present();
        const std::size_t first = vertices.corners.size();
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const std::uint32_t corner = corners[i];
            const auto differs = [&](std::size_t vertex) {
                const std::uint32_t other = vertices.corners[vertex];
                return vertices.normals[vertex] != normals[i] || uvs_[other] != uvs_[corner] ||
                       colors_[other] != colors_[corner];
            };
            const std::size_t end = vertices.corners.size();
            std::size_t vertex = end - std::min(end - first, kMostCandidates);
            while (vertex < end && !one_vertex && differs(vertex)) ++vertex;
            if (vertex == end) {
                vertices.corners.push_back(corner);
                vertices.normals.push_back(normals[i]);
            }
            indices[corner] = static_cast<std::uint32_t>(vertex);
        }
    }

    const Corners& corners_;
    Attribute<Float3> positions_, normals_;
    Attribute<Float2> uvs_;
    Attribute<Float4> colors_;
    std::optional<NormalMaker> maker_;
};

}  // namespace

Mesh build_triangles(const VertexPools& pools, const Corners& corners) {
    if (corners.positions.empty()) return {};

    return Builder(pools, corners).build();
}

}  // namespace rastrum
