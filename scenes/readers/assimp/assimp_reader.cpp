#include <cmath>
#include <span>

#include <fmt/core.h>

#include "scenes/readers/assimp/materials.hpp"
#include "scenes/readers/formats.hpp"
#include "scenes/readers/surface/colors.hpp"
#include "scenes/readers/surface/surface.hpp"

namespace rastrum {
namespace assimp {
namespace {

bool is_finite(const aiVector3D& v) { return std::isfinite(double{v.x} + v.y + v.z); }

VertexPools read_vertices(const aiMesh& mesh, unsigned uv_set) {
    VertexPools pools{
        .normals_per_position = true, .uvs_per_position = true, .colors_per_position = true};
    const aiVector3D* const uvs = mesh.mTextureCoords[mesh.HasTextureCoords(uv_set) ? uv_set : 0];
    for (unsigned i = 0; mesh.HasPositions() && i < mesh.mNumVertices; ++i) {
        const aiVector3D& position = mesh.mVertices[i];
        if (!is_finite(position) || (uvs != nullptr && !is_finite(uvs[i]))) {
            throw InputError(
                fmt::format("mesh '{}': vertex {} is not a finite number", mesh.mName.C_Str(), i));
        }
        pools.positions.push_back({position.x, position.y, position.z});
        if (mesh.HasNormals()) {
            const aiVector3D normal = is_finite(mesh.mNormals[i]) ? mesh.mNormals[i] : aiVector3D();
            pools.normals.push_back({normal.x, normal.y, normal.z});
        }
        if (uvs != nullptr) pools.uvs.push_back({uvs[i].x, 1 - uvs[i].y});
        if (mesh.HasVertexColors(0)) {
            const aiColor4D& c = mesh.mColors[0][i];
            pools.colors.push_back(std::isfinite(c.r + c.g + c.b) ? Float4{c.r, c.g, c.b, 1}
                                                                  : kNoColor);
        }
    }
    linearize_colors(pools.colors);
    return pools;
}

/// Triangles, lines and points, some of them empty.
std::array<Mesh, 3> read_mesh(const aiMesh& mesh, unsigned uv_set) {
    const VertexPools pools = read_vertices(mesh, uv_set);
    std::vector<Polygons> faces(1);
    Indices lines, points;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
        const unsigned size = face.mNumIndices;
        Indices& list = size == 1 ? points : size == 2 ? lines : faces[0].corners.positions;
        for (const unsigned index : std::span(face.mIndices, size)) {
            if (index >= pools.positions.size()) {
                throw InputError(fmt::format("mesh '{}': vertex {} is used, but there are {}",
                                             mesh.mName.C_Str(), index, pools.positions.size()));
            }
            list.push_back(index);
        }
        if (size >= 3) faces[0].sizes.push_back(size);
    }
    return {build_triangles(pools, triangulated(std::move(faces), pools.positions)),
            build_strokes(pools, Topology::lines, std::move(lines)),
            build_strokes(pools, Topology::points, std::move(points))};
}

Matrix4 to_matrix(const aiMatrix4x4& source) {
    Matrix4 matrix;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) matrix(row, column) = source[row][column];
    }
    return matrix;
}

/// FBX names its up axis. Assimp turns COLLADA so that Y is up.
void read_up_axis(const aiScene& source, ModelInfo& info) {
    std::int32_t axis = 0, sign = 1;
    if (source.mMetaData == nullptr || !source.mMetaData->Get("UpAxis", axis)) return;
    source.mMetaData->Get("UpAxisSign", sign);
    info.up = (axis == 0   ? Vec3{1, 0, 0}
               : axis == 2 ? Vec3{0, 0, 1}
                           : Vec3{0, 1, 0}) *
              (sign < 0 ? -1 : 1);
}

class Reader {
public:
    Reader(const aiScene& source, Import& import)
        : source_(source), import_(import), materials_(source, import) {}

    void read() {
        std::vector<std::pair<const aiNode*, NodeId>> pending{{source_.mRootNode, import_.top()}};
        for (std::size_t next = 0; next < pending.size(); ++next) {
            const auto [node, parent] = pending[next];
            const NodeId id =
                import_.add_child(parent, node->mName.C_Str(), to_matrix(node->mTransformation));
            for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
                for (const Drawable& drawable : drawables_of(mesh)) import_.draw(id, drawable);
            }
            for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
                pending.emplace_back(child, id);
        }
    }

private:
    const std::vector<Drawable>& drawables_of(unsigned index) {
        if (index >= source_.mNumMeshes)
            throw InputError(fmt::format("there is no mesh {}", index));
        const auto [entry, is_new] = drawables_.try_emplace(index);
        if (!is_new) return entry->second;
        const aiMesh& source = *source_.mMeshes[index];
        for (Mesh& mesh : read_mesh(source, materials_.uv_set_of(source.mMaterialIndex))) {
            if (mesh.positions.empty()) continue;
            mesh.name = source.mName.C_Str();
            const MaterialId material = materials_.of(source.mMaterialIndex, mesh);
            entry->second.push_back({import_.scene().add_mesh(std::move(mesh)), material});
        }
        return entry->second;
    }

    const aiScene& source_;
    Import& import_;
    Materials materials_;
    std::map<unsigned, std::vector<Drawable>> drawables_;
};

}  // namespace
}  // namespace assimp

void read_with_assimp(Import& import) {
    const assimp::ScenePointer source = assimp::parse(import);
    // For a file without meshes, Assimp makes up a skeleton and marks the scene incomplete.
    if (source->mRootNode == nullptr || (source->mFlags & AI_SCENE_FLAGS_INCOMPLETE) != 0) return;
    assimp::read_up_axis(*source, import.info);
    assimp::Reader(*source, import).read();
}

}  // namespace rastrum
