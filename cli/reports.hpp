#pragma once

#include <string>
#include <vector>

#include <rastrum/scene.hpp>

/// What `rastrum info` prints.
namespace rastrum::cli {

std::string machine_as_text();
std::string machine_as_json();

/// A shared subtree is described once, so the cost is that of the unexpanded hierarchy.
std::string scene_as_text(const Scene& scene);
std::string scene_as_json(const Scene& scene, const std::vector<std::string>& warnings);

/// The vertices of all meshes, each mesh counted once.
std::size_t stored_vertices(const Scene& scene);
/// "perspective", "orthographic" or "matrix".
std::string_view kind_of(const Lens& lens);
/// "points", "lines" or "triangles".
std::string_view kind_of(const Mesh& mesh);

}  // namespace rastrum::cli
