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
RASTRUM_STAGE RelativeCorner<F> relative_to(const Ndc<F>& at, const Vector4<F>& clip) {
    return {fma(-at.x, clip.w, clip.x), fma(-at.y, clip.w, clip.y), clip.w};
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

template <class F>
RASTRUM_STAGE Barycentrics<F> triangle_barycentrics(const View& view, const RelativeCorner<F>& a,
                                                    const RelativeCorner<F>& b,
                                                    const RelativeCorner<F>& c) {
    // The rows of the adjugate: each corner's raw weight (z) and its slopes in NDC (x, y).
    const auto opposite = [](const RelativeCorner<F>& p, const RelativeCorner<F>& q) {
        return cross(Vector3<F>{p.x, p.y, p.w}, Vector3<F>{q.x, q.y, q.w});
    };
    const Vector3<F> first = opposite(b, c), second = opposite(c, a), third = opposite(a, b);
    const Vector3<F> sum = first + second + third;
    const MaskOf<F> counter_clockwise = sum.z >= F(0.0F);
    const F sign = select(counter_clockwise, F(1.0F), F(-1.0F));
    const Weights<F> value = normalized_weights(first.z * sign, second.z * sign, third.z * sign);

    // The quotient rule.
    const F inverse = sign / max(abs(sum.z), F(kTiny));
    const F x_scale = inverse * (view.ndc_per_subpixel_x * kSubpixelsPerPixel);
    const F y_scale = inverse * (view.ndc_per_subpixel_y * -kSubpixelsPerPixel);
    return {value,
            {fma(-value.second, sum.x, second.x) * x_scale,
             fma(-value.third, sum.x, third.x) * x_scale},
            {fma(-value.second, sum.y, second.y) * y_scale,
             fma(-value.third, sum.y, third.y) * y_scale},
            counter_clockwise};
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

/// Written on differences, so that a constant stays exactly constant.
template <class F>
RASTRUM_STAGE F interpolate(const Weights<F>& weights, F a, F b, F c) {
    return fma(weights.third, c - a, fma(weights.second, b - a, a));
}

template <class F>
RASTRUM_STAGE Vector4<F> interpolate(const Weights<F>& weights, const Vector4<F>& a,
                                     const Vector4<F>& b, const Vector4<F>& c) {
    return {interpolate(weights, a.x, b.x, c.x), interpolate(weights, a.y, b.y, c.y),
            interpolate(weights, a.z, b.z, c.z), interpolate(weights, a.w, b.w, c.w)};
}

/// An attribute and its change for one pixel.
template <class F>
struct Varying {
    F value, per_x, per_y;
};

template <class F>
RASTRUM_STAGE Varying<F> interpolate(const Barycentrics<F>& at, F a, F b, F c) {
    return {interpolate(at.value, a, b, c), fma(at.per_x.third, c - a, at.per_x.second * (b - a)),
            fma(at.per_y.third, c - a, at.per_y.second * (b - a))};
}

RASTRUM_LANES_END
