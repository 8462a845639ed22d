#pragma once

#include <array>
#include <cstdint>

#include <rastrum/material.hpp>

/// The prepared scene as the stages read it: plain records that are the same on the host and on a
/// device. What a lane reads by its own index is kept in quads, which load in one instruction.
namespace rastrum {

template <class T>
struct Vector4 {
    T x, y, z, w;
};

template <class T>
struct alignas(16) Quad : Vector4<T> {};

inline constexpr int kClusterVertices = 64;
inline constexpr int kPrimitiveBits = 7;
inline constexpr int kClusterPrimitives = 1 << kPrimitiveBits;

/// A patch of a mesh: what the transform and scan conversion read.
struct alignas(64) Cluster {
    std::array<float, kClusterVertices> x, y, z;
    /// One byte for each of a primitive's three corners. Lines and points repeat their last one.
    std::array<std::int32_t, kClusterPrimitives> corners;
};

/// A box in object space. The reach is infinite when a position inside is not finite.
struct Bounds {
    Quad<float> center, reach;
};

struct ClusterSize {
    std::uint8_t vertices, primitives;
};

/// What shading reads. Cluster c owns the `kClusterVertices` from c * kClusterVertices.
struct Vertex {
    Quad<float> position_u, normal_v;
};

/// In `MeshRecord::attributes`, marks one that the mesh lacks.
inline constexpr std::int32_t kNoAttribute = INT32_MIN;

struct MeshRecord {
    Bounds bounds;
    /// What to add to a vertex's index to find its colour (x), second UV (y) and tangent (z) in
    /// `SceneData::extras`.
    Quad<std::int32_t> attributes;
    std::int32_t first_cluster, cluster_count;
};

/// Textures are filtered as channels of 15 bits in linear light, and stored in one of these ways.
enum class TexelFormat : std::uint8_t {
    wide,    ///< Two words: red and green, then blue and alpha, as they are filtered.
    packed,  ///< One word: the top 10 bits of red, green and blue. There is no alpha.
    roots,   ///< The same of their square roots, which tells apart every sRGB code.
};
inline constexpr int kTexelOne = 32767;
inline constexpr int kMaxMipLevels = 16;

/// Each level has a border one texel wide, filled as its wrap modes say, so that a filter never
/// has to wrap an index.
struct TextureRecord {
    std::array<std::int32_t, kMaxMipLevels> level_start;  ///< The index of a level's texel (0, 0).
    const std::int32_t* words;
    std::int32_t width, height, levels;
    float unit_scale;  ///< Takes the format's brightest value to 1.
    TexelFormat format;
};

struct MapRecord {
    std::int32_t texture = -1;  ///< Negative when the material has no such map.
    std::int32_t uv_set = 0;
    Sampler sampler;
    bool transformed = false;
    std::array<float, 6> uv_transform{};
};

/// The first five hold sRGB colours.
enum class MapKind : std::uint8_t {
    base_color,
    emissive,
    specular_glossiness,
    specular_tint,
    sheen,
    normal,
    metallic_roughness,
    occlusion,
    specular_weight,
    clearcoat,
    clearcoat_roughness,
    clearcoat_normal,
    sheen_roughness,
    transmission,
    thickness,
};
inline constexpr int kMapKinds = 15;

constexpr bool is_physical(Reflectance reflectance) {
    return reflectance == Reflectance::metallic_roughness ||
           reflectance == Reflectance::specular_glossiness;
}

using Rgb = std::array<float, 3>;

/// The factors of `Material` and `PhysicalMaterial`, by the same names.
struct MaterialRecord {
    Quad<float> base_color;
    Reflectance reflectance;
    float alpha_cutoff, line_width, point_size;
    Rgb emissive, specular;
    float shininess, normal_scale;

    float metallic, roughness, occlusion_strength, ior, specular_weight;
    Rgb dielectric_f0;  ///< From the index of refraction and the tint.
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    Rgb sheen;
    float sheen_roughness, transmission, thickness;
    Rgb absorption;  ///< log2 of what is left after a unit of distance.

    std::array<MapRecord, kMapKinds> maps;

    constexpr const MapRecord& map(MapKind kind) const { return maps[static_cast<int>(kind)]; }
    constexpr bool has(MapKind kind) const { return map(kind).texture >= 0; }
};

/// The bits of `Instance::style`: what scan conversion must know of the mesh and the material.
namespace style {
inline constexpr std::int32_t kDrawsClockwise = 1 << 0;  ///< As displayed.
inline constexpr std::int32_t kDrawsCounterClockwise = 1 << 1;
inline constexpr std::int32_t kMirrored = 1 << 2;
inline constexpr std::int32_t kMasked = 1 << 3;
inline constexpr std::int32_t kBlended = 1 << 4;
inline constexpr std::int32_t kLines = 1 << 5;
inline constexpr std::int32_t kPoints = 1 << 6;
inline constexpr std::int32_t kWireframe = 1 << 7;
inline constexpr std::int32_t kMapped = 1 << 8;   ///< The material reads a texture.
inline constexpr std::int32_t kColored = 1 << 9;  ///< The mesh has vertex colours.
/// The material needs a tangent, the second UV set or the instance's scale.
inline constexpr std::int32_t kDetailed = 1 << 10;
inline constexpr std::int32_t kTransmissive = 1 << 11;

inline constexpr std::int32_t kTwoSided = kDrawsClockwise | kDrawsCounterClockwise;
inline constexpr std::int32_t kSeeThrough = kMasked | kBlended;
inline constexpr std::int32_t kStroked = kLines | kPoints | kWireframe;
}  // namespace style

/// One drawing of a mesh in one view. Matrices are stored by rows.
struct alignas(64) Instance {
    std::array<Quad<float>, 4> clip_from_object;
    /// Of a transmissive instance, the first row's w is the mean scale.
    std::array<Quad<float>, 3> view_from_normal;
    Quad<std::int32_t> ids;

    constexpr std::int32_t mesh() const { return ids.x; }
    constexpr std::int32_t material() const { return ids.y; }
    constexpr std::int32_t style() const { return ids.z; }
    /// Among views that share a GPU's launch.
    constexpr std::int32_t view() const { return ids.w; }
};

struct SceneData {
    const Cluster* clusters;
    const Bounds* cluster_bounds;
    const ClusterSize* cluster_sizes;
    const Vertex* vertices;
    const Quad<float>* extras;
    const MeshRecord* meshes;
    const MaterialRecord* materials;
    const TextureRecord* textures;
};

}  // namespace rastrum
