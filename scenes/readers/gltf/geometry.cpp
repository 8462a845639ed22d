#include "scenes/readers/gltf/geometry.hpp"

#include <limits>

#include <meshoptimizer.h>

#include "scenes/readers/gltf/accessor.hpp"
#include "scenes/readers/primitives.hpp"

namespace rastrum::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

/// A primitive's attributes, whether Draco or accessors hold them.
class Attributes {
public:
    Attributes(const Document& document, const std::map<std::string, int>& accessors,
               std::map<std::string, Accessor> decoded = {})
        : document_(document), accessors_(accessors), decoded_(std::move(decoded)) {}

    bool has(const std::string& name) const { return accessors_.contains(name); }

    Accessor open(const std::string& name) const {
        const auto found = decoded_.find(name);
        return found == decoded_.end() ? open_accessor(document_, accessors_.at(name))
                                       : found->second;
    }

    /// Empty where the primitive has no such attribute.
    template <std::size_t Width>
    std::vector<std::array<float, Width>> read(const std::string& name, Rows rows,
                                               int least = Width) const {
        if (!has(name)) return {};
        return open(name).vectors<Width>(rows, least);
    }

private:
    const Document& document_;
    const std::map<std::string, int>& accessors_;
    std::map<std::string, Accessor> decoded_;
};

Topology topology_of(int mode) {
    if (mode < TINYGLTF_MODE_POINTS || mode > TINYGLTF_MODE_TRIANGLE_FAN) {
        throw InputError(fmt::format("unknown mode {}", mode));
    }
    if (mode == TINYGLTF_MODE_POINTS) return Topology::points;
    return mode < TINYGLTF_MODE_TRIANGLES ? Topology::lines : Topology::triangles;
}

Indices as_list(Indices indices, int mode) {
    Indices list;
    if (mode == TINYGLTF_MODE_LINE_LOOP && !indices.empty()) indices.push_back(indices.front());
    if (mode == TINYGLTF_MODE_LINE_LOOP || mode == TINYGLTF_MODE_LINE_STRIP) {
        append_line_strip(indices, list);
    } else if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
        append_triangle_strip(indices, list);
    } else if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
        append_triangle_fan(indices, list);
    } else if (const auto corners = static_cast<std::size_t>(topology_of(mode));
               indices.size() % corners != 0) {
        throw InputError(
            fmt::format("{} corners are not a multiple of {}", indices.size(), corners));
    } else {
        return indices;
    }
    return list;
}

void check_indices(const Indices& indices, std::size_t vertex_count) {
    const auto bad =
        std::ranges::find_if(indices, [&](auto index) { return index >= vertex_count; });
    if (bad == indices.end()) return;
    throw InputError(fmt::format("index {} is {}, but there are {} vertices", bad - indices.begin(),
                                 *bad, vertex_count));
}

/// Makes vertices one where all their attributes and morph targets agree.
void weld(Indices& indices, const Document& document, const tinygltf::Primitive& primitive,
          std::size_t vertex_count) {
    std::vector<Accessor> accessors;
    const auto open_all = [&](const std::map<std::string, int>& named) {
        for (const auto& entry : named) accessors.push_back(open_accessor(document, entry.second));
    };
    open_all(primitive.attributes);
    std::ranges::for_each(primitive.targets, open_all);
    constexpr std::size_t kMostStreams = 16;  // meshoptimizer's limit
    if (accessors.size() > kMostStreams) return;

    std::vector<meshopt_Stream> streams;
    for (const Accessor& accessor : accessors) {
        const std::size_t size =
            accessor.components * tinygltf::GetComponentSizeInBytes(accessor.component_type);
        if (accessor.count < vertex_count || accessor.stride < size) return;
        streams.push_back({accessor.bytes.data(), size, accessor.stride});
    }
    meshopt_generateShadowIndexBufferMulti(indices.data(), indices.data(), indices.size(),
                                           vertex_count, streams.data(), streams.size());
}

std::vector<Influences> read_influences(const Attributes& attributes, Rows rows) {
    std::vector<Influences> sets;
    for (int set = 0;; ++set) {
        const auto joints = attributes.read<4>(fmt::format("JOINTS_{}", set), rows);
        Influences influences{{}, attributes.read<4>(fmt::format("WEIGHTS_{}", set), rows)};
        if (joints.empty() || influences.weights.empty()) return sets;
        influences.joints.resize(joints.size());
        for (std::size_t vertex = 0; vertex < joints.size(); ++vertex) {
            std::ranges::transform(
                joints[vertex], influences.joints[vertex].begin(), [](float joint) {
                    return static_cast<std::uint16_t>(std::clamp(joint, 0.0F, 65535.0F));
                });
        }
        sets.push_back(std::move(influences));
    }
}

void read_vertices(Mesh& mesh, const Attributes& attributes, Rows rows,
                   std::span<const int> uv_sets) {
    mesh.positions = attributes.read<3>("POSITION", rows);
    mesh.normals = attributes.read<3>("NORMAL", rows);
    if (!mesh.normals.empty()) mesh.tangents = attributes.read<4>("TANGENT", rows);
    mesh.colors = attributes.read<4>("COLOR_0", rows, 3);
    for (std::size_t slot = 0; slot < uv_sets.size(); ++slot) {
        mesh.uvs.at(slot) = attributes.read<2>(fmt::format("TEXCOORD_{}", uv_sets[slot]), rows);
    }
}

}  // namespace

Geometry read_geometry(const Document& document, const tinygltf::Primitive& primitive,
                       std::span<const int> uv_sets) {
    Geometry geometry;
    if (!primitive.attributes.contains("POSITION")) return geometry;
    DracoMesh draco = decode_draco(document, primitive);
    const Attributes attributes(document, primitive.attributes, std::move(draco.attributes));
    const std::size_t vertex_count = attributes.open("POSITION").count;

    Mesh& mesh = geometry.mesh;
    mesh.topology = topology_of(primitive.mode);
    if (!draco.triangles.empty()) {
        mesh.topology = Topology::triangles;
        mesh.indices = std::move(draco.triangles);
    } else if (primitive.indices != -1) {
        Indices indices = open_accessor(document, primitive.indices).indices();
        check_indices(indices, vertex_count);
        mesh.indices = as_list(std::move(indices), primitive.mode);
    } else {
        mesh.indices = as_list(all_rows(vertex_count), primitive.mode);
        if (mesh.topology == Topology::triangles && !mesh.indices.empty()) {
            weld(mesh.indices, document, primitive, vertex_count);
        }
    }
    const Indices rows = compact_indices(mesh.indices);
    read_vertices(mesh, attributes, rows, uv_sets);
    geometry.influences = read_influences(attributes, rows);
    for (const auto& target : primitive.targets) {
        const Attributes moves(document, target);
        geometry.targets.push_back(
            {moves.read<3>("POSITION", rows), moves.read<3>("NORMAL", rows)});
    }
    return geometry;
}

}  // namespace rastrum::gltf
