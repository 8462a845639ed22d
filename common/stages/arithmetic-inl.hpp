#pragma once

#include "common/stages/lanes-inl.hpp"

/// Small vectors and elementary functions, with one written order of operations.
RASTRUM_LANES_BEGIN

/// NaN gives `low`.
template <class T>
RASTRUM_STAGE T clamp(T value, T low, T high) {
    return min(max(value, low), high);
}

template <class F>
RASTRUM_STAGE F saturate(F value) {
    return clamp(value, F(0.0F), F(1.0F));
}

template <class T>
RASTRUM_STAGE T min(T a, T b, T c) {
    return min(min(a, b), c);
}
template <class T>
RASTRUM_STAGE T max(T a, T b, T c) {
    return max(max(a, b), c);
}

template <class I>
RASTRUM_STAGE auto has_any(I flags, std::int32_t bits) {
    return (flags & bits) != I(0);
}

/// a * b - c * d.
template <class F>
RASTRUM_STAGE F difference_of_products(F a, F b, F c, F d) {
    return fma(a, b, -(c * d));
}

template <class F>
struct Vector3 {
    F x, y, z;
};

template <class F>
RASTRUM_STAGE Vector3<F> broadcast(const std::array<float, 3>& v) {
    return {F(v[0]), F(v[1]), F(v[2])};
}
template <class F>
RASTRUM_STAGE Vector4<F> broadcast(const Vector4<float>& v) {
    return {F(v.x), F(v.y), F(v.z), F(v.w)};
}
template <class F>
RASTRUM_STAGE Vector3<F> xyz(const Vector4<F>& v) {
    return {v.x, v.y, v.z};
}

template <class F>
RASTRUM_STAGE Vector3<F> operator+(const Vector3<F>& a, const Vector3<F>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class F>
RASTRUM_STAGE Vector3<F> operator-(const Vector3<F>& a, const Vector3<F>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class F>
RASTRUM_STAGE Vector3<F> operator*(const Vector3<F>& a, const Vector3<F>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class F>
RASTRUM_STAGE Vector3<F> operator*(const Vector3<F>& v, F scale) {
    return {v.x * scale, v.y * scale, v.z * scale};
}
template <class F>
RASTRUM_STAGE Vector3<F> fma(const Vector3<F>& v, F scale, const Vector3<F>& sum) {
    return {fma(v.x, scale, sum.x), fma(v.y, scale, sum.y), fma(v.z, scale, sum.z)};
}
template <class F>
RASTRUM_STAGE Vector3<F> fma(const Vector3<F>& a, const Vector3<F>& b, const Vector3<F>& sum) {
    return {fma(a.x, b.x, sum.x), fma(a.y, b.y, sum.y), fma(a.z, b.z, sum.z)};
}
template <class F>
RASTRUM_STAGE Vector3<F> abs(const Vector3<F>& v) {
    return {abs(v.x), abs(v.y), abs(v.z)};
}
template <class F>
RASTRUM_STAGE Vector3<F> select(MaskOf<F> mask, const Vector3<F>& a, const Vector3<F>& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

template <class F>
RASTRUM_STAGE Vector4<F> operator-(const Vector4<F>& a, const Vector4<F>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}
template <class F>
RASTRUM_STAGE Vector4<F> operator+(const Vector4<F>& a, const Vector4<F>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
template <class F>
RASTRUM_STAGE Vector4<F> operator*(const Vector4<F>& a, const Vector4<F>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}
template <class F>
RASTRUM_STAGE Vector4<F> operator*(const Vector4<F>& v, F scale) {
    return {v.x * scale, v.y * scale, v.z * scale, v.w * scale};
}
template <class F>
RASTRUM_STAGE Vector4<F> fma(const Vector4<F>& v, F scale, const Vector4<F>& sum) {
    return {fma(v.x, scale, sum.x), fma(v.y, scale, sum.y), fma(v.z, scale, sum.z),
            fma(v.w, scale, sum.w)};
}
template <class F>
RASTRUM_STAGE Vector4<F> select(MaskOf<F> mask, const Vector4<F>& a, const Vector4<F>& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z),
            select(mask, a.w, b.w)};
}

template <class F>
RASTRUM_STAGE F dot(const Vector3<F>& a, const Vector3<F>& b) {
    return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x));
}

template <class F>
RASTRUM_STAGE Vector3<F> cross(const Vector3<F>& a, const Vector3<F>& b) {
    return {difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
            difference_of_products(a.x, b.y, a.y, b.x)};
}

template <class F>
RASTRUM_STAGE Vector3<F> splat(F value) {
    return {value, value, value};
}

template <class F>
RASTRUM_STAGE F largest(const Vector3<F>& v) {
    return max(v.x, v.y, v.z);
}

/// Calls `apply` on each component.
template <class F, class Apply>
RASTRUM_STAGE Vector3<F> each_of(const Vector3<F>& v, Apply apply) {
    return {apply(v.x), apply(v.y), apply(v.z)};
}

template <class T, class F>
RASTRUM_STAGE T mix(const T& from, const T& to, F share) {
    return fma(to - from, share, from);
}

/// A matrix by rows.
template <class F>
RASTRUM_STAGE Vector3<F> multiply(const std::array<std::array<float, 3>, 3>& rows,
                                  const Vector3<F>& v) {
    return {dot(broadcast<F>(rows[0]), v), dot(broadcast<F>(rows[1]), v),
            dot(broadcast<F>(rows[2]), v)};
}

/// The least normal float. Dividing by it cannot overflow a unit value.
inline constexpr float kTiny = 0x1p-126F;

/// A zero vector stays zero.
template <class F>
RASTRUM_STAGE Vector3<F> normalize(const Vector3<F>& v) {
    return v * (F(1.0F) / sqrt(max(dot(v, v), F(kTiny))));
}

/// The same direction with a largest component of 1, so that products of it stay in range.
template <class F>
RASTRUM_STAGE Vector3<F> rescale(const Vector3<F>& v) {
    return v * (F(1.0F) / max(largest(abs(v)), F(kTiny)));
}

/// Horner's rule. The constant term comes first.
template <class F, class... Higher>
RASTRUM_STAGE F polynomial(F x, float constant, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return F(constant);
    } else {
        return fma(polynomial(x, higher...), x, F(constant));
    }
}

/// For x from `kTiny` up. Exact at powers of two, and within 8e-6 of the result near 1.
template <class F>
RASTRUM_STAGE F log2(F x) {
    // Splits x into 2^exponent * (1 + m), with 1 + m between sqrt(1/2) and sqrt(2).
    constexpr std::int32_t kBitsOfSqrtHalf = 0x3F3504F3;
    const IntOf<F> exponent = (bits_of(x) - kBitsOfSqrtHalf) >> 23;
    const F m = from_bits(bits_of(x) - (exponent << 23)) - 1.0F;
    // The minimax fit of log2(1 + m) / m.
    return fma(polynomial(m, 1.44270162F, -0.721206361F, 0.479811608F, -0.36649227F, 0.318203477F,
                          -0.206193034F),
               m, to_float(exponent));
}

/// Exact at integers, and within 3e-6 of the result. It stops at 2^-60 and 2^60, so that a product
/// with it never becomes subnormal, which is slow.
template <class F>
RASTRUM_STAGE F exp2(F x) {
    const F bounded = clamp(x, F(-60.0F), F(60.0F));
    const IntOf<F> whole = round_to_int(bounded);
    const F fraction = bounded - to_float(whole);
    // The minimax fit of 2^f from -1/2 to 1/2.
    return polynomial(fraction, 1.0F, 0.693124187F, 0.240240986F, 0.0559064813F, 0.00958287326F) *
           from_bits((whole + 127) << 23);
}

/// A negative base counts as 0, and 0^0 is 1.
template <class F>
RASTRUM_STAGE F pow(F base, F exponent) {
    return exp2(exponent * log2(max(base, F(kTiny))));
}

/// Turned half round a unit axis, as a mirror turns the direction to the eye round its normal.
template <class F>
RASTRUM_STAGE Vector3<F> mirrored(const Vector3<F>& direction, const Vector3<F>& axis) {
    return axis * (dot(axis, direction) * 2.0F) - direction;
}

RASTRUM_LANES_END
