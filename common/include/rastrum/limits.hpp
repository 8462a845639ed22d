#pragma once

#include <cstddef>
#include <cstdint>

/// How large an input may be. Past any of these it is an InputError; see docs/limits.md.
namespace rastrum {

inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{1} << 36;
/// Of JSON, and of the formats that Assimp reads. Their parsers count in 32 bits.
inline constexpr std::uint64_t kMaxDocumentBytes = 0xFFFF'FFFF;
/// Of a group or a material in OBJ. Each part of the group holds a copy.
inline constexpr std::size_t kMaxNameBytes = 4096;
/// Copying and writing JSON recurse. A hierarchy of nodes may be of any depth.
inline constexpr int kMaxJsonDepth = 100;

/// Triangles, lines and points that a model stores. Their corners are numbered in 32 bits.
inline constexpr std::uint64_t kMaxPrimitives = 1 << 30;
/// Those that it draws, with shared parts counted each time.
inline constexpr std::uint64_t kMaxDrawnPrimitives = std::uint64_t{1} << 38;
/// Tests of a corner in cutting one concave polygon into triangles: about a second's worth.
inline constexpr std::uint64_t kMaxPolygonTests = 1 << 27;

inline constexpr std::uint64_t kMaxMeshes = 1 << 22;
inline constexpr std::uint64_t kMaxNodes = 1 << 26;
/// Instances are numbered from 1 in 32 bits.
inline constexpr std::uint64_t kMaxInstances = 0xFFFF'FFFF;
inline constexpr std::size_t kMaxLights = 4096;

/// The longest side of a frame, a texture or a panorama, in pixels.
inline constexpr int kMaxImageSide = 32768;
/// Of all the textures that a scene draws.
inline constexpr std::uint64_t kMaxTexels = std::uint64_t{1} << 33;

/// `ScriptOptions` can raise these two.
inline constexpr double kDefaultScriptSeconds = 10;
inline constexpr std::size_t kDefaultScriptMegabytes = 1024;

}  // namespace rastrum
