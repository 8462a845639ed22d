#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scenes/lua/gr/meshes.hpp"
#include "scenes/lua/gr/sketch.hpp"

/// The scene format of the University of Waterloo's course CS488. docs/gr.md describes it.
namespace rastrum::lua {

struct GrNode {
    NodeId id;
};

struct GrLight {
    Vec3 position;
    Color color;
    Float3 falloff{1, 0, 0};
};

template <>
inline constexpr const char* kTypeName<GrNode> = "gr node";
template <>
inline constexpr const char* kTypeName<GrLight> = "gr light";

/// What one picture shows besides its nodes.
struct GrView {
    Presentation presentation;
    /// Unset, the camera is automatic and there is a headlight.
    std::optional<Perspective> lens;
    Vec3 eye, direction{0, 0, -1}, up{0, 1, 0};
    Color ambient;
    std::vector<GrLight> lights;
};

/// What a script has done with the `gr` table.
class Gr {
public:
    explicit Gr(Script& script) : meshes(script), script_(script) {}

    MaterialId add_material(Color diffuse, Color specular, float shininess);
    /// Takes a picture of the nodes as they are now.
    void render(NodeId top, GrView view, SourceLine at);
    /// Deals with a puppet, which is the script's result. Returns whether any picture was taken.
    bool finish(const Value& result);

    GrSketch sketch;
    GrMeshes meshes;
    /// As the form of the first `gr.mesh` call showed it.
    GrDialect mesh_dialect = GrDialect::automatic;
    bool uses_functional_notation = false;

private:
    struct Picture {
        NodeId node;
        Presentation presentation;
    };

    GrDialect dialect(GrDialect otherwise) const;
    Part copy(NodeId top, GrDialect order, SourceLine at);
    void add_picture(Part model, GrView view, SourceLine at);
    void add_puppet(NodeId top);
    void offer_as_animations();

    Script& script_;
    std::vector<Picture> pictures_;
};

/// Defines the `gr` table.
std::shared_ptr<Gr> bind_gr(Script& script);

}  // namespace rastrum::lua
