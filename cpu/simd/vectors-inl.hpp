#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

#include <hwy/highway.h>

#include "common/stages/key.hpp"
#include "common/stages/lanes-inl.hpp"

/// The operations of common/stages/lanes-inl.hpp on AVX-512 and AVX2 vectors. This header and
/// vector_memory-inl.hpp are the only code of the stages that knows an instruction set.
RASTRUM_LANES_BEGIN

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloatTag;
inline constexpr hn::ScalableTag<std::int32_t> kIntTag;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kIntTag));

struct Mask {
    hn::Mask<decltype(kIntTag)> raw;
};

/// Only a scalar of exactly the lane's type converts, to every lane.
struct Floats {
    Floats() = default;
    RASTRUM_STAGE Floats(hn::Vec<decltype(kFloatTag)> vector) : raw(vector) {}
    RASTRUM_STAGE Floats(std::same_as<float> auto value) : raw(hn::Set(kFloatTag, value)) {}
    hn::Vec<decltype(kFloatTag)> raw;
};

struct Ints {
    Ints() = default;
    RASTRUM_STAGE Ints(hn::Vec<decltype(kIntTag)> vector) : raw(vector) {}
    RASTRUM_STAGE Ints(std::same_as<std::int32_t> auto value) : raw(hn::Set(kIntTag, value)) {}
    hn::Vec<decltype(kIntTag)> raw;
};

RASTRUM_STAGE Mask operator&&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
RASTRUM_STAGE Mask operator||(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
RASTRUM_STAGE Mask operator!(Mask mask) { return {hn::Not(mask.raw)}; }
RASTRUM_STAGE bool any(Mask mask) { return !hn::AllFalse(kIntTag, mask.raw); }
RASTRUM_STAGE bool all(Mask mask) { return hn::AllTrue(kIntTag, mask.raw); }

/// Bit i is lane i.
RASTRUM_STAGE std::uint32_t lane_bits(Mask mask) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kIntTag, mask.raw, reinterpret_cast<std::uint8_t*>(&bits));
    return static_cast<std::uint32_t>(bits);
}

RASTRUM_STAGE Floats operator+(Floats a, Floats b) { return hn::Add(a.raw, b.raw); }
RASTRUM_STAGE Floats operator-(Floats a, Floats b) { return hn::Sub(a.raw, b.raw); }
RASTRUM_STAGE Floats operator*(Floats a, Floats b) { return hn::Mul(a.raw, b.raw); }
RASTRUM_STAGE Floats operator/(Floats a, Floats b) { return hn::Div(a.raw, b.raw); }
/// The compiler's own negation, which it folds into a fused multiply-add.
RASTRUM_STAGE Floats operator-(Floats value) { return decltype(value.raw){-value.raw.raw}; }
RASTRUM_STAGE Mask operator<(Floats a, Floats b) {
    return {hn::RebindMask(kIntTag, hn::Lt(a.raw, b.raw))};
}
RASTRUM_STAGE Mask operator<=(Floats a, Floats b) {
    return {hn::RebindMask(kIntTag, hn::Le(a.raw, b.raw))};
}
RASTRUM_STAGE Mask operator==(Floats a, Floats b) {
    return {hn::RebindMask(kIntTag, hn::Eq(a.raw, b.raw))};
}
RASTRUM_STAGE Mask operator>(Floats a, Floats b) { return b < a; }
RASTRUM_STAGE Mask operator>=(Floats a, Floats b) { return b <= a; }

RASTRUM_STAGE Floats select(Mask mask, Floats if_true, Floats if_false) {
    return hn::IfThenElse(hn::RebindMask(kFloatTag, mask.raw), if_true.raw, if_false.raw);
}
RASTRUM_STAGE Floats min(Floats a, Floats b) { return hn::Min(a.raw, b.raw); }
RASTRUM_STAGE Floats max(Floats a, Floats b) { return hn::Max(a.raw, b.raw); }
RASTRUM_STAGE Floats fma(Floats a, Floats b, Floats c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
RASTRUM_STAGE Floats sqrt(Floats value) { return hn::Sqrt(value.raw); }
RASTRUM_STAGE Floats abs(Floats value) { return hn::Abs(value.raw); }
RASTRUM_STAGE Floats floor(Floats value) { return hn::Floor(value.raw); }

RASTRUM_STAGE Ints operator+(Ints a, Ints b) { return hn::Add(a.raw, b.raw); }
RASTRUM_STAGE Ints operator-(Ints a, Ints b) { return hn::Sub(a.raw, b.raw); }
RASTRUM_STAGE Ints operator*(Ints a, Ints b) { return hn::Mul(a.raw, b.raw); }
RASTRUM_STAGE Ints operator&(Ints a, Ints b) { return hn::And(a.raw, b.raw); }
RASTRUM_STAGE Ints operator|(Ints a, Ints b) { return hn::Or(a.raw, b.raw); }
RASTRUM_STAGE Ints operator-(Ints value) { return hn::Neg(value.raw); }
RASTRUM_STAGE Ints operator<<(Ints value, int bits) { return hn::ShiftLeftSame(value.raw, bits); }
RASTRUM_STAGE Ints operator>>(Ints value, int bits) { return hn::ShiftRightSame(value.raw, bits); }
RASTRUM_STAGE Ints operator>>(Ints value, Ints bits) { return hn::Shr(value.raw, bits.raw); }
RASTRUM_STAGE Mask operator<(Ints a, Ints b) { return {hn::Lt(a.raw, b.raw)}; }
RASTRUM_STAGE Mask operator==(Ints a, Ints b) { return {hn::Eq(a.raw, b.raw)}; }
RASTRUM_STAGE Mask operator!=(Ints a, Ints b) { return {hn::Ne(a.raw, b.raw)}; }
RASTRUM_STAGE Mask operator>(Ints a, Ints b) { return b < a; }
RASTRUM_STAGE Mask operator>=(Ints a, Ints b) {
#if HWY_TARGET == HWY_AVX3
    return {{_mm512_cmpge_epi32_mask(a.raw.raw, b.raw.raw)}};
#else
    return !(a < b);
#endif
}
RASTRUM_STAGE Mask operator<=(Ints a, Ints b) { return b >= a; }

RASTRUM_STAGE Ints select(Mask mask, Ints if_true, Ints if_false) {
    return hn::IfThenElse(mask.raw, if_true.raw, if_false.raw);
}
RASTRUM_STAGE Ints min(Ints a, Ints b) { return hn::Min(a.raw, b.raw); }
RASTRUM_STAGE Ints max(Ints a, Ints b) { return hn::Max(a.raw, b.raw); }

/// The bare instruction: Highway's NearestInt also saturates, which the stages never need.
RASTRUM_STAGE Ints round_to_int(Floats value) {
#if HWY_TARGET == HWY_AVX3
    return decltype(Ints::raw){_mm512_cvtps_epi32(value.raw.raw)};
#else
    return decltype(Ints::raw){_mm256_cvtps_epi32(value.raw.raw)};
#endif
}
RASTRUM_STAGE Floats to_float(Ints value) { return hn::ConvertTo(kFloatTag, value.raw); }
RASTRUM_STAGE Ints bits_of(Floats value) { return hn::BitCast(kIntTag, value.raw); }
RASTRUM_STAGE Floats from_bits(Ints bits) { return hn::BitCast(kFloatTag, bits.raw); }

RASTRUM_STAGE Ints lane_index() { return hn::Iota(kIntTag, 0); }
RASTRUM_STAGE Ints permute(Ints values, Ints lanes) {
    return hn::TableLookupLanes(values.raw, hn::IndicesFromVec(kIntTag, lanes.raw));
}

RASTRUM_STAGE Ints permute(Ints low, Ints high, Ints lanes) {
#if HWY_TARGET == HWY_AVX3
    return decltype(Ints::raw){_mm512_permutex2var_epi32(low.raw.raw, lanes.raw.raw, high.raw.raw)};
#else
    const Ints within = lanes & (kLanes - 1);
    return select(lanes < kLanes, permute(low, within), permute(high, within));
#endif
}

RASTRUM_STAGE Ints first_equal_lane(Ints values) {
#if HWY_TARGET == HWY_AVX3
    const Ints equal = Ints(decltype(Ints::raw){_mm512_conflict_epi32(values.raw.raw)}) |
                       Ints(hn::Shl(Ints(1).raw, lane_index().raw));
    return Ints(31) - Ints(decltype(Ints::raw){_mm512_lzcnt_epi32((equal & -equal).raw.raw)});
#else
    Ints first = lane_index();
    RASTRUM_UNROLL
    for (std::int32_t lane = kLanes - 2; lane >= 0; --lane)
        first = select(values == permute(values, lane), Ints(lane), first);
    return first;
#endif
}

RASTRUM_STAGE std::int32_t first_lane(Ints value) { return hn::GetLane(value.raw); }
RASTRUM_STAGE std::int32_t first_where(Mask mask, Ints value) {
    return hn::GetLane(permute(value, std::countr_zero(lane_bits(mask))).raw);
}
RASTRUM_STAGE float least_lane(Floats value) {
    return hn::GetLane(hn::MinOfLanes(kFloatTag, value.raw));
}

inline constexpr hn::ScalableTag<std::int16_t> kHalfTag;
RASTRUM_STAGE auto halves_in(Ints value) { return hn::BitCast(kHalfTag, value.raw); }
RASTRUM_STAGE Ints words_of(hn::Vec<decltype(kHalfTag)> halves) {
    return hn::BitCast(kIntTag, halves);
}

RASTRUM_STAGE Ints lerp_halves(Ints a, Ints b, Ints weight) {
    const auto from = halves_in(a), weights = halves_in(weight | weight << 16);
    return words_of(hn::Add(from, hn::MulFixedPoint15(hn::Sub(halves_in(b), from), weights)));
}
RASTRUM_STAGE Ints square_halves(Ints value) {
    return words_of(hn::MulFixedPoint15(halves_in(value), halves_in(value)));
}

RASTRUM_STAGE Ints min_halves(Ints a, Ints b) {
    return words_of(hn::Min(halves_in(a), halves_in(b)));
}
RASTRUM_STAGE Ints max_halves(Ints a, Ints b) {
    return words_of(hn::Max(halves_in(a), halves_in(b)));
}
RASTRUM_STAGE Ints subtract_halves(Ints a, Ints b) {
    return words_of(hn::Sub(halves_in(a), halves_in(b)));
}
RASTRUM_STAGE Ints shift_halves(Ints value, int bits) {
    return words_of(hn::ShiftRightSame(halves_in(value), bits));
}
RASTRUM_STAGE Ints cross_halves(Ints a, Ints b) {
    const auto swapped = hn::RotateRight<16>(hn::BitCast(hn::ScalableTag<std::uint32_t>(), b.raw));
    const auto turned = hn::Mul(hn::BitCast(kHalfTag, swapped), halves_in(Ints(1 - (1 << 16))));
#if HWY_TARGET == HWY_AVX3
    return decltype(Ints::raw){_mm512_madd_epi16(a.raw.raw, turned.raw)};
#else
    return decltype(Ints::raw){_mm256_madd_epi16(a.raw.raw, turned.raw)};
#endif
}

RASTRUM_LANES_END
