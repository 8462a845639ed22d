#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <rastrum/matrix_stack.hpp>
#include <rastrum/scene.hpp>

namespace rastrum {

enum class Primitive : std::uint8_t {
    points,
    lines,
    line_strip,
    line_loop,
    triangles,
    triangle_strip,
    triangle_fan,
};

/// The part of the plane z = 0 that a 2D scene shows. Y runs down where `top < bottom`.
struct WorldWindow {
    double left = -1, right = 1, bottom = -1, top = 1;
};

class Recording;
struct Finish;

/// Immediate drawing, as in classic OpenGL. Each draw becomes a child of the scene's root, under
/// `model_view.top() * stack_2d.top()`. Equal geometry is stored once. A mistake throws
/// SourceError.
class Drawing {
public:
    /// The scene must outlive the drawing.
    explicit Drawing(Scene& scene);
    ~Drawing();

    MatrixStack model_view;
    /// Unless it is left as the identity, it becomes a camera of the scene at the origin. A frame
    /// has one projection.
    MatrixStack projection;
    MatrixStack2D stack_2d;

    /// Makes the whole scene 2D: seen head-on, unlit, and painted in the order written. An image
    /// of another shape than the window shows more of the plane.
    void window(WorldWindow shown, SourceLine at = SourceLine::here());

    /// These hold until they are set again. The colour multiplies the material's, and blends where
    /// its alpha is below 1. The material is at first white and two-sided.
    void use(MaterialId material);
    void color(Color color, SourceLine at = SourceLine::here());
    /// Zero, as it is at first, shades triangles flat and leaves lines and points unlit.
    void normal(Vec3 normal) { style_.normal = normal; }
    /// In pixels. Until they are set, they are the material's.
    void line_width(float width, SourceLine at = SourceLine::here());
    void point_size(float size, SourceLine at = SourceLine::here());

    /// Primitives that follow each other under one matrix and material become one instance.
    void begin(Primitive kind, SourceLine at = SourceLine::here());
    void vertex(Vec3 position, SourceLine at = SourceLine::here());
    void end(SourceLine at = SourceLine::here());

    /// A stored mesh is prepared and uploaded once, however often it is drawn.
    void draw(MeshId mesh, SourceLine at = SourceLine::here());
    /// A part of the scene graph, with its own materials.
    void draw(NodeId node, SourceLine at = SourceLine::here());

    /// Every frame must end with this. It refuses a push or a begin that is still open, stores the
    /// last primitives and sets the scene's camera.
    void finish(SourceLine at = SourceLine::here());

    /// Keeps what has been drawn so far in every frame.
    void mark();
    /// Starts another frame from the state at `mark`, or from the first state. It reuses the last
    /// frame's nodes, so where the same things are drawn again only matrices change.
    void rewind();

private:
    struct Style {
        std::optional<MaterialId> material;
        Float4 color{1, 1, 1, 1};
        Vec3 normal;
        std::optional<float> line_width, point_size;
    };
    struct OpenPrimitive {
        Primitive kind;
        SourceLine begun_at;
        Matrix4 model_view;
        Affine2 matrix_2d;
        Mesh mesh;
    };
    struct Marked {
        Style style;
        Matrix4 model_view, projection, frame_projection;
        Affine2 matrix_2d;
    };

    void require_closed(SourceLine at) const;
    Matrix4 placement(SourceLine at);
    Finish finish_for(Topology topology) const;
    void place_camera();
    void flatten_materials();

    Scene& scene_;
    std::unique_ptr<Recording> recording_;
    Style style_;
    std::optional<OpenPrimitive> open_;
    Marked marked_;
    Matrix4 frame_projection_;
    std::optional<std::size_t> camera_;
    bool is_2d_ = false;
};

}  // namespace rastrum
