#pragma once

#include <functional>
#include <string>
#include <vector>

#include <rastrum/affine2.hpp>
#include <rastrum/math.hpp>
#include <rastrum/source_line.hpp>

/// Stacks as in classic OpenGL. Each operation multiplies the top on the right, so the one written
/// last acts on a vertex first. A mistake throws SourceError and changes nothing.
namespace rastrum {

/// What the 3D and the 2D stack share. It starts with the identity, which cannot be popped.
template <class Matrix>
class BasicMatrixStack {
public:
    using Trace = std::function<void(const std::string& text)>;

    /// Undoes its push, and any left above it, when it goes out of scope.
    class [[nodiscard]] Scope {
    public:
        Scope(BasicMatrixStack& stack, SourceLine at) : stack_(stack), depth_(stack.depth()) {
            stack.push(at);
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { stack_.pop_to(depth_); }

    private:
        BasicMatrixStack& stack_;
        std::size_t depth_;
    };

    const Matrix& top() const { return top_; }
    /// The pushes that have not been popped.
    std::size_t depth() const { return saved_.size(); }

    void push(SourceLine at = SourceLine::here());
    void pop(SourceLine at = SourceLine::here());
    /// Pops until `depth()` is at most `depth`.
    void pop_to(std::size_t depth);
    Scope scoped(SourceLine at = SourceLine::here()) { return Scope(*this, at); }
    /// Throws with the line of the latest push that has no pop.
    void require_balanced() const;

    void load_identity();
    void load(const Matrix& matrix);
    void multiply(const Matrix& matrix);

    /// After each operation, gives `trace` its name and the whole stack as lines of text.
    /// It must not throw. An empty function ends the tracing.
    void set_trace(Trace trace) { trace_ = std::move(trace); }

protected:
    /// `operation` is called only for a trace.
    template <class Describe>
    void apply(const Matrix& matrix, const Describe& operation) {
        top_ = top_ * matrix;
        if (trace_) report(operation());
    }

private:
    struct Saved {
        Matrix matrix;
        SourceLine pushed_at;
    };

    void report(std::string_view operation) const;

    Matrix top_;
    std::vector<Saved> saved_;
    Trace trace_;
};

extern template class BasicMatrixStack<Matrix4>;
extern template class BasicMatrixStack<Affine2>;

/// Its operations are those of math.hpp.
class MatrixStack : public BasicMatrixStack<Matrix4> {
public:
    void translate(Vec3 offset);
    void scale(Vec3 factors);
    void rotate(Angle angle, Vec3 axis, SourceLine at = SourceLine::here());
    void rotate_x(Angle angle) { rotate(angle, {1, 0, 0}); }
    void rotate_y(Angle angle) { rotate(angle, {0, 1, 0}); }
    void rotate_z(Angle angle) { rotate(angle, {0, 0, 1}); }
    void look_at(Vec3 eye, Vec3 target, Vec3 up, SourceLine at = SourceLine::here());

    void perspective(Angle fov_y, double aspect, double near, double far,
                     SourceLine at = SourceLine::here());
    void frustum(double left, double right, double bottom, double top, double near, double far,
                 SourceLine at = SourceLine::here());
    void ortho(double left, double right, double bottom, double top, double near, double far,
               SourceLine at = SourceLine::here());
};

class MatrixStack2D : public BasicMatrixStack<Affine2> {
public:
    void translate(Vec2 offset);
    void scale(Vec2 factors);
    /// From +X towards +Y.
    void rotate(Angle angle);
    /// x gains `factors.x * y`, and y gains `factors.y * x`.
    void shear(Vec2 factors);
};

}  // namespace rastrum
