#pragma once

#include "common/stages/transform-inl.hpp"
#include "common/stages/viewport-inl.hpp"

/// Stage 7: perspective-correct interpolation. The weights come from the homogeneous corners of
/// the original primitive (Olano and Greer, 1997), so a clipped one needs no special case.
RASTRUM_LANES_BEGIN

/// The weights of corners 1 and 2. Corner 0 has the rest.
template <class F>
struct Weights {
    F second, third;
};

template <class F>
struct Barycentrics {
    Weights<F> value;
    Weights<F> per_x, per_y;  ///< Their analytic change for one pixel.
    MaskOf<F> counter_clockwise;
};

/// A clip position, sheared so that the point being shaded lies on the w axis.
template <class F>
struct RelativeCorner {
    F x, y, w;
};

template <class F>
using RelativeCorners = std::array<RelativeCorner<F>, 3>;

/// Here and below, G is F or, where all lanes show one primitive, float.
template <class F, class G>
RASTRUM_STAGE RelativeCorner<F> relative_to(const Ndc<F>& at, const RelativeCorner<G>& clip) {
    return {fma(-at.x, F(clip.w), F(clip.x)), fma(-at.y, F(clip.w), F(clip.y)), F(clip.w)};
}

/// Snapping can put a covered sample just outside its primitive, so weights stop at 0. Where
/// nothing is left of them, corner 0 stands for the primitive.
template <class F>
RASTRUM_STAGE Weights<F> normalized_weights(F first, F second, F third) {
    const F zero(0.0F);
    const F sum = max(first, zero) + max(second, zero) + max(third, zero);
    const F scale = F(1.0F) / max(sum, F(kTiny));
    return {max(second * scale, zero), max(third * scale, zero)};
}

/// Twice the area that two corners make with the point being shaded: the third corner's raw weight.
template <class F>
RASTRUM_STAGE F opposite(const RelativeCorner<F>& p, const RelativeCorner<F>& q) {
    return difference_of_products(p.x, q.y, p.y, q.x);
}

/// Leaves out the derivatives, which only textures need.
template <class F>
RASTRUM_STAGE void find_weights(const RelativeCorners<F>& corners, Barycentrics<F>& result) {
    const auto& [a, b, c] = corners;
    const F first = opposite(b, c), second = opposite(c, a), third = opposite(a, b);
    result.counter_clockwise = first + second + third >= F(0.0F);
    const auto facing = [&](F weight) { return select(result.counter_clockwise, weight, -weight); };
    result.value = normalized_weights(facing(first), facing(second), facing(third));
}

template <class F>
RASTRUM_STAGE void find_derivatives(const View& view, const RelativeCorners<F>& corners,
                                    Barycentrics<F>& result) {
    // The rows of the adjugate: each corner's raw weight (z) and its slopes in NDC (x, y).
    const auto row = [](const RelativeCorner<F>& p, const RelativeCorner<F>& q) {
        return cross(Vector3<F>{p.x, p.y, p.w}, Vector3<F>{q.x, q.y, q.w});
    };
    const auto& [a, b, c] = corners;
    const Vector3<F> second = row(c, a), third = row(a, b), sum = row(b, c) + second + third;

    // The quotient rule.
    const F inverse =
        select(result.counter_clockwise, F(1.0F), F(-1.0F)) / max(abs(sum.z), F(kTiny));
    const F x_scale = inverse * (view.ndc_per_subpixel_x * kSubpixelsPerPixel);
    const F y_scale = inverse * (view.ndc_per_subpixel_y * -kSubpixelsPerPixel);
    const Weights<F>& value = result.value;
    result.per_x = {fma(-value.second, sum.x, second.x) * x_scale,
                    fma(-value.third, sum.x, third.x) * x_scale};
    result.per_y = {fma(-value.second, sum.y, second.y) * y_scale,
                    fma(-value.third, sum.y, third.y) * y_scale};
}

/// The weights at the point of a line that is nearest on the screen. A point is a line of no
/// length.
template <class F>
RASTRUM_STAGE Weights<F> line_weights(const View& view, const RelativeCorner<F>& a,
                                      const RelativeCorner<F>& b) {
    const F ax = a.x * view.half_width, ay = a.y * view.half_height;
    const F bx = b.x * view.half_width, by = b.y * view.half_height;
    const Vector3<F> along = rescale(Vector3<F>{difference_of_products(a.w, bx, b.w, ax),
                                                difference_of_products(a.w, by, b.w, ay), F(0.0F)});
    return normalized_weights(fma(bx, along.x, by * along.y), -fma(ax, along.x, ay * along.y),
                              F(0.0F));
}

template <class F>
RASTRUM_STAGE Weights<F> select(MaskOf<F> mask, const Weights<F>& a, const Weights<F>& b) {
    return {select(mask, a.second, b.second), select(mask, a.third, b.third)};
}

/// An attribute over a primitive. Held as differences, so that a constant stays exactly constant.
template <class T>
struct Gradient {
    T first, to_second, to_third;
};

template <class T>
RASTRUM_STAGE Gradient<T> gradient_of(const T& first, const T& second, const T& third) {
    return {first, second - first, third - first};
}

template <class F, class G>
RASTRUM_STAGE F interpolate(const Weights<F>& weights, const Gradient<G>& attribute) {
    return fma(weights.third, F(attribute.to_third),
               fma(weights.second, F(attribute.to_second), F(attribute.first)));
}

template <class F, class G>
RASTRUM_STAGE Vector3<F> interpolate(const Weights<F>& weights,
                                     const Gradient<Vector3<G>>& attribute) {
    const auto& [a, b, c] = attribute;
    return {interpolate(weights, Gradient<G>{a.x, b.x, c.x}),
            interpolate(weights, Gradient<G>{a.y, b.y, c.y}),
            interpolate(weights, Gradient<G>{a.z, b.z, c.z})};
}

/// An attribute and its change for one pixel.
template <class F>
struct Varying {
    F value, per_x, per_y;
};

template <class F, class G>
RASTRUM_STAGE Varying<F> interpolate(const Barycentrics<F>& at, const Gradient<G>& attribute) {
    const F second(attribute.to_second), third(attribute.to_third);
    return {interpolate(at.value, attribute), fma(at.per_x.third, third, at.per_x.second * second),
            fma(at.per_y.third, third, at.per_y.second * second)};
}

RASTRUM_LANES_END
