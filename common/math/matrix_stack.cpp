#include <utility>

#include <fmt/format.h>

#include <rastrum/matrix_stack.hpp>

namespace rastrum {
namespace {

template <class Matrix>
std::string rows_of(const Matrix& matrix, std::string label) {
    constexpr bool kPlanar = std::is_same_v<Matrix, Affine2>;
    std::string text;
    for (int row = 0; row < (kPlanar ? 2 : 4); ++row) {
        text += fmt::format("\n{:>5} |", std::exchange(label, ""));
        for (int column = 0; column < (kPlanar ? 3 : 4); ++column) {
            text += fmt::format(" {:8.4g}", matrix(row, column) + 0.0);  // Adding 0 clears -0.
        }
        text += " |";
    }
    return text;
}

/// Spells out a call, once it is asked to.
template <class... Numbers>
auto call(const char* name, Numbers... numbers) {
    return [=] { return fmt::format("{}({:g})", name, fmt::join(std::array{numbers...}, ", ")); };
}

}  // namespace

template <class Matrix>
void BasicMatrixStack<Matrix>::report(std::string_view operation) const {
    if (!trace_) return;
    std::string text = std::string(operation) + rows_of(top_, "top");
    for (std::size_t level = depth(); level-- > 0;) {
        text += rows_of(saved_[level].matrix, std::to_string(level));
    }
    trace_(text);
}

template <class Matrix>
void BasicMatrixStack<Matrix>::push(SourceLine at) {
    saved_.push_back({top_, at});
    report("push");
}

template <class Matrix>
void BasicMatrixStack<Matrix>::pop(SourceLine at) {
    if (saved_.empty()) throw SourceError(at, "pop on an empty stack: it has no matching push");
    pop_to(depth() - 1);
}

template <class Matrix>
void BasicMatrixStack<Matrix>::pop_to(std::size_t depth) {
    while (saved_.size() > depth) {
        top_ = saved_.back().matrix;
        saved_.pop_back();
        report("pop");
    }
}

template <class Matrix>
void BasicMatrixStack<Matrix>::require_balanced() const {
    if (saved_.empty()) return;
    throw SourceError(saved_.back().pushed_at, "unbalanced push: it has no matching pop");
}

template <class Matrix>
void BasicMatrixStack<Matrix>::load_identity() {
    top_ = {};
    report("load_identity");
}

template <class Matrix>
void BasicMatrixStack<Matrix>::load(const Matrix& matrix) {
    top_ = matrix;
    report("load");
}

template <class Matrix>
void BasicMatrixStack<Matrix>::multiply(const Matrix& matrix) {
    apply(matrix, [] { return "multiply"; });
}

template class BasicMatrixStack<Matrix4>;
template class BasicMatrixStack<Affine2>;

void MatrixStack::translate(Vec3 offset) {
    apply(translation(offset), call("translate", offset.x, offset.y, offset.z));
}

void MatrixStack::scale(Vec3 factors) {
    apply(scaling(factors), call("scale", factors.x, factors.y, factors.z));
}

void MatrixStack::rotate(Angle angle, Vec3 axis, SourceLine at) {
    apply(blaming(at, [&] { return rotation(angle, axis); }), [&] {
        return fmt::format("rotate({:g} degrees about {:g}, {:g}, {:g})", angle.in_degrees(),
                           axis.x, axis.y, axis.z);
    });
}

void MatrixStack::look_at(Vec3 eye, Vec3 target, Vec3 up, SourceLine at) {
    apply(blaming(at, [&] { return rastrum::look_at(eye, target, up); }),
          call("look_at", eye.x, eye.y, eye.z, target.x, target.y, target.z, up.x, up.y, up.z));
}

void MatrixStack::perspective(Angle fov_y, double aspect, double near, double far, SourceLine at) {
    apply(blaming(at, [&] { return rastrum::perspective(fov_y, aspect, near, far); }), [&] {
        return fmt::format("perspective({:g} degrees, {:g}, {:g}, {:g})", fov_y.in_degrees(),
                           aspect, near, far);
    });
}

void MatrixStack::frustum(double left, double right, double bottom, double top, double near,
                          double far, SourceLine at) {
    apply(blaming(at, [&] { return rastrum::frustum(left, right, bottom, top, near, far); }),
          call("frustum", left, right, bottom, top, near, far));
}

void MatrixStack::ortho(double left, double right, double bottom, double top, double near,
                        double far, SourceLine at) {
    apply(blaming(at, [&] { return rastrum::ortho(left, right, bottom, top, near, far); }),
          call("ortho", left, right, bottom, top, near, far));
}

void MatrixStack2D::translate(Vec2 offset) {
    apply({{1, 0, 0, 1, offset.x, offset.y}}, call("translate", offset.x, offset.y));
}

void MatrixStack2D::scale(Vec2 factors) {
    apply({{factors.x, 0, 0, factors.y, 0, 0}}, call("scale", factors.x, factors.y));
}

void MatrixStack2D::rotate(Angle angle) {
    apply(to_affine2(rotation(angle, {0, 0, 1})),
          [&] { return fmt::format("rotate({:g} degrees)", angle.in_degrees()); });
}

void MatrixStack2D::shear(Vec2 factors) {
    apply({{1, factors.y, factors.x, 1, 0, 0}}, call("shear", factors.x, factors.y));
}

}  // namespace rastrum
