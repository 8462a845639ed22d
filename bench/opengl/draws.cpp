#include "bench/opengl/draws.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <tuple>

#include <Eigen/LU>
#include <tbb/parallel_for_each.h>

#include <rastrum/eigen.hpp>
#include <rastrum/scene_queries.hpp>

namespace rastrum::bench {
namespace {

struct Placement {
    Eigen::Matrix<float, 3, 4, Eigen::RowMajor | Eigen::DontAlign> world_from_object;
    Eigen::Matrix<float, 3, 3, Eigen::RowMajor> world_from_normal;
};

/// Blended, material, mesh, mirrored: the order in which groups are drawn.
using GroupKey = std::tuple<bool, MaterialId, MeshId, bool>;

std::map<GroupKey, std::vector<Placement>> group_instances(const Scene& scene) {
    std::map<GroupKey, std::vector<Placement>> groups;
    for_each_path(scene, [&](NodeId node, const Matrix4& placement) {
        const Eigen::Matrix<double, 3, 4> world = to_eigen(placement).topRows<3>();
        const Eigen::Matrix3d linear = world.leftCols<3>();
        for (const auto& [mesh, material] : scene.node(node).drawables) {
            const bool blended = scene.material(material).alpha_mode == AlphaMode::blend;
            groups[{blended, material, mesh, linear.determinant() < 0}].push_back(
                {world.cast<float>(), linear.inverse().transpose().normalized().cast<float>()});
        }
    });
    return groups;
}

template <class T>
GLuint upload(const std::vector<T>& values) {
    GLuint buffer = 0;
    if (values.empty()) return buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, values.size() * sizeof(T), values.data(), 0);
    return buffer;
}

struct MeshBuffers {
    GLuint positions, normals, colors, indices;
    std::array<GLuint, 2> uvs;
};

GLuint make_vertex_array(const MeshBuffers& mesh, int uv_set, GLuint placements) {
    GLuint array = 0;
    glCreateVertexArrays(1, &array);
    const auto bind = [&](GLuint location, GLuint buffer, GLint floats, std::size_t stride,
                          std::size_t offset) {
        if (buffer == 0) return;
        glEnableVertexArrayAttrib(array, location);
        glVertexArrayAttribFormat(array, location, floats, GL_FLOAT, GL_FALSE, 0);
        glVertexArrayVertexBuffer(array, location, buffer, static_cast<GLintptr>(offset),
                                  static_cast<GLsizei>(stride));
        glVertexArrayBindingDivisor(array, location, buffer == placements ? 1 : 0);
    };
    bind(attribute::kPosition, mesh.positions, 3, sizeof(Float3), 0);
    bind(attribute::kNormal, mesh.normals, 3, sizeof(Float3), 0);
    bind(attribute::kUv, mesh.uvs[uv_set], 2, sizeof(Float2), 0);
    bind(attribute::kColor, mesh.colors, 4, sizeof(Float4), 0);
    for (GLuint row = 0; row < 3; ++row) {
        bind(attribute::kWorldFromObject + row, placements, 4, sizeof(Placement),
             row * sizeof(Float4));
        bind(attribute::kWorldFromNormal + row, placements, 3, sizeof(Placement),
             3 * sizeof(Float4) + row * sizeof(Float3));
    }
    glVertexArrayElementBuffer(array, mesh.indices);
    return array;
}

/// Decodes in parallel, as our backends do.
std::map<TextureId, GLuint> upload_textures(const Scene& scene, std::span<const GlDraw> draws) {
    std::map<TextureId, Image> images;
    for (const GlDraw& draw : draws) {
        if (const auto& map = draw.material->base_color_map) images[map->texture];
    }
    tbb::parallel_for_each(
        images, [&](auto& entry) { entry.second = scene.texture(entry.first).decode(); });
    std::map<TextureId, GLuint> textures;
    for (auto& [id, image] : images) {
        const auto [width, height] = image.size;
        GLuint& texture = textures[id];
        glCreateTextures(GL_TEXTURE_2D, 1, &texture);
        glTextureStorage2D(
            texture,
            static_cast<GLsizei>(std::bit_width(static_cast<unsigned>(std::max(width, height)))),
            GL_SRGB8_ALPHA8, width, height);
        glTextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                            image.pixels.data());
        glGenerateTextureMipmap(texture);
        image = {};
    }
    return textures;
}

GLuint make_sampler(const Sampler& wanted) {
    // In the order of our enumerators.
    constexpr std::array kWraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    constexpr std::array kFilters{GL_NEAREST,
                                  GL_LINEAR,
                                  GL_NEAREST_MIPMAP_NEAREST,
                                  GL_LINEAR_MIPMAP_NEAREST,
                                  GL_NEAREST_MIPMAP_LINEAR,
                                  GL_LINEAR_MIPMAP_LINEAR};
    GLuint sampler = 0;
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, kWraps[static_cast<int>(wanted.wrap_u)]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, kWraps[static_cast<int>(wanted.wrap_v)]);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, kFilters[static_cast<int>(wanted.magnify)]);
    glSamplerParameteri(
        sampler, GL_TEXTURE_MIN_FILTER,
        kFilters[2 * static_cast<int>(wanted.mip) + static_cast<int>(wanted.minify)]);
    return sampler;
}

ProgramFeatures features_of(const Mesh& mesh, const Material& material, Shading shading) {
    const bool has_normals = !mesh.normals.empty();
    return {shading != Shading::unlit && (has_normals || mesh.topology == Topology::triangles),
            has_normals,
            material.base_color_map.has_value(),
            !mesh.colors.empty(),
            material.alpha_mode == AlphaMode::mask,
            material.alpha_mode == AlphaMode::blend,
            material.sides != Sides::front};
}

void set_enabled(GLenum capability, bool enabled) { (enabled ? glEnable : glDisable)(capability); }

}  // namespace

std::vector<GlDraw> upload_draws(const Scene& scene, Shading shading) {
    std::vector<GlDraw> draws;
    std::map<MeshId, MeshBuffers> buffers;
    std::map<ProgramFeatures, GLuint> programs;
    for (const auto& [key, placements] : group_instances(scene)) {
        const auto& [blended, material_id, mesh_id, mirrored] = key;
        const Mesh& mesh = scene.mesh(mesh_id);
        const Material& material = scene.material(material_id);
        if (!buffers.contains(mesh_id)) {
            buffers[mesh_id] = {upload(mesh.positions),
                                upload(mesh.normals),
                                upload(mesh.colors),
                                upload(mesh.indices),
                                {upload(mesh.uvs[0]), upload(mesh.uvs[1])}};
        }
        const ProgramFeatures features = features_of(mesh, material, shading);
        if (!programs.contains(features)) programs[features] = compile_program(features);
        const int uv_set = material.base_color_map ? material.base_color_map->uv_set : 0;
        draws.push_back({&mesh, &material, mirrored, static_cast<GLsizei>(placements.size()),
                         programs[features],
                         make_vertex_array(buffers[mesh_id], uv_set, upload(placements))});
    }
    const std::map<TextureId, GLuint> textures = upload_textures(scene, draws);
    for (GlDraw& draw : draws) {
        if (const auto& map = draw.material->base_color_map) {
            draw.texture = textures.at(map->texture);
            draw.sampler = make_sampler(map->sampler);
        }
    }
    return draws;
}

void issue(const GlDraw& draw) {
    const Material& material = *draw.material;
    const Color& color = material.base_color;
    glUseProgram(draw.program);
    glUniform4f(uniform::kBaseColor, color.r, color.g, color.b, color.a);
    if (material.alpha_mode == AlphaMode::mask)
        glUniform1f(uniform::kCutoff, material.alpha_cutoff);
    glBindVertexArray(draw.vertex_array);
    glBindTextureUnit(0, draw.texture);
    glBindSampler(0, draw.sampler);
    // Clip y is negated so that rows are read top down, which reverses the winding.
    glFrontFace(draw.mirrored ? GL_CCW : GL_CW);
    glCullFace(material.sides == Sides::back ? GL_FRONT : GL_BACK);
    set_enabled(GL_CULL_FACE, material.sides != Sides::both);
    set_enabled(GL_BLEND, material.alpha_mode == AlphaMode::blend);
    glDepthMask(material.alpha_mode == AlphaMode::blend ? GL_FALSE : GL_TRUE);

    constexpr std::array<GLenum, 3> kModes{GL_POINTS, GL_LINES, GL_TRIANGLES};
    const Mesh& mesh = *draw.mesh;
    const GLenum mode = kModes[static_cast<int>(mesh.topology) - 1];
    if (mesh.indices.empty()) {
        glDrawArraysInstanced(mode, 0, static_cast<GLsizei>(mesh.positions.size()), draw.instances);
    } else {
        glDrawElementsInstanced(mode, static_cast<GLsizei>(mesh.indices.size()), GL_UNSIGNED_INT,
                                nullptr, draw.instances);
    }
}

}  // namespace rastrum::bench
