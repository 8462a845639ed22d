#pragma once

#include <map>
#include <string>

#include "scenes/lua/gr/sketch.hpp"
#include "scenes/lua/script.hpp"

namespace rastrum::lua {

/// The meshes of `gr` nodes, each stored once.
class GrMeshes {
public:
    explicit GrMeshes(Script& script) : script_(script) {}

    /// Of radius 1, and coarse until `round_spheres`.
    MeshId sphere() { return sphere(kLeastSegments); }
    /// From -0.5 to 0.5.
    MeshId cube();
    /// Of radius 1, from y = -0.5 to 0.5.
    MeshId cylinder();
    /// The triangles of a file and nothing else, so they are flat shaded.
    MeshId flat_model(const std::string& file);
    /// What a puppet calls `shape`: a file with its own normals, or a built-in stand-in.
    MeshId puppet_shape(const std::string& shape, SourceLine at);

    /// Gives each sphere under `top`, whose parent is the world, as many segments as make it look
    /// round from `eye`. `focal_pixels` is the distance at which one unit spans one pixel.
    void round_spheres(NodeId top, Vec3 eye, double focal_pixels);

private:
    static constexpr int kLeastSegments = 32, kMostSegments = 1024;

    MeshId sphere(int segments);
    MeshId stored(const std::string& key, const std::function<Mesh()>& make);
    Mesh read_model(const std::string& file) const;

    Script& script_;
    std::map<std::string, MeshId> meshes_;
};

}  // namespace rastrum::lua
