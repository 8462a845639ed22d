#pragma once

#include "cpu/simd/vectors-inl.hpp"

/// How vectors meet memory. scalar_memory-inl.hpp has the same operations for one lane, and says
/// what each means.
RASTRUM_LANES_BEGIN

RASTRUM_STAGE Floats load(const float* values) { return hn::LoadU(kFloatTag, values); }
RASTRUM_STAGE Ints load(const std::int32_t* values) { return hn::LoadU(kIntTag, values); }
RASTRUM_STAGE void store(Floats value, float* to) { hn::StoreU(value.raw, kFloatTag, to); }
RASTRUM_STAGE void store(Ints value, std::int32_t* to) { hn::StoreU(value.raw, kIntTag, to); }

#if HWY_TARGET == HWY_AVX2
inline constexpr std::uint64_t kByteOnes = 0x0101'0101'0101'0101;

RASTRUM_STAGE Ints widen_bytes(std::uint64_t bytes) {
    return decltype(Ints::raw){
        _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<std::int64_t>(bytes)))};
}
#endif

RASTRUM_STAGE void store_packed(Mask mask, Ints value, std::int32_t* to) {
#if HWY_TARGET == HWY_AVX3
    // The form that writes to memory is microcoded on AMD processors.
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32(mask.raw.raw, value.raw.raw));
#else
    // One byte a lane. Highway's Compress copies its table to the stack on every call.
    const std::uint64_t chosen =
        _pext_u64(0x0706'0504'0302'0100, _pdep_u64(lane_bits(mask), kByteOnes) * 0xFF);
    store(permute(value, widen_bytes(chosen)), to);
#endif
}

RASTRUM_STAGE Ints lanes_before(Mask mask) {
#if HWY_TARGET == HWY_AVX3
    return decltype(Ints::raw){_mm512_maskz_expand_epi32(mask.raw.raw, lane_index().raw.raw)};
#else
    // One byte a lane; the product sums, in each, the lanes before it.
    return widen_bytes(_pdep_u64(lane_bits(mask), kByteOnes) * (kByteOnes << 8));
#endif
}

RASTRUM_STAGE Floats load_packed(Mask mask, const float* values) {
    return from_bits(permute(bits_of(load(values)), lanes_before(mask)));
}

/// Swaps rows and columns in each 4x4 square of words.
RASTRUM_STAGE Vector4<Ints> transpose(Ints a, Ints b, Ints c, Ints d) {
    constexpr hn::ScalableTag<std::int64_t> kPairs;
    const auto ab_low = hn::BitCast(kPairs, hn::InterleaveLower(kIntTag, a.raw, b.raw));
    const auto ab_high = hn::BitCast(kPairs, hn::InterleaveUpper(kIntTag, a.raw, b.raw));
    const auto cd_low = hn::BitCast(kPairs, hn::InterleaveLower(kIntTag, c.raw, d.raw));
    const auto cd_high = hn::BitCast(kPairs, hn::InterleaveUpper(kIntTag, c.raw, d.raw));
    return {hn::BitCast(kIntTag, hn::InterleaveLower(kPairs, ab_low, cd_low)),
            hn::BitCast(kIntTag, hn::InterleaveUpper(kPairs, ab_low, cd_low)),
            hn::BitCast(kIntTag, hn::InterleaveLower(kPairs, ab_high, cd_high)),
            hn::BitCast(kIntTag, hn::InterleaveUpper(kPairs, ab_high, cd_high))};
}

/// The even and the odd words of each 16 bytes of `left`, and then of `right`.
RASTRUM_STAGE std::array<Ints, 2> deinterleave(Ints left, Ints right) {
    constexpr int kEven = 0b10'00'10'00, kOdd = 0b11'01'11'01;
    using Raw = decltype(Floats::raw);
    const auto a = from_bits(left).raw.raw, b = from_bits(right).raw.raw;
#if HWY_TARGET == HWY_AVX3
    return {bits_of(Raw{_mm512_shuffle_ps(a, b, kEven)}),
            bits_of(Raw{_mm512_shuffle_ps(a, b, kOdd)})};
#else
    return {bits_of(Raw{_mm256_shuffle_ps(a, b, kEven)}),
            bits_of(Raw{_mm256_shuffle_ps(a, b, kOdd)})};
#endif
}

/// `quad(lane)`, `quad(lane + 4)` and so on, side by side.
template <class LoadQuad>
RASTRUM_STAGE Ints join_quads(const LoadQuad& quad, int lane) {
#if HWY_TARGET == HWY_AVX3
    const __m512i two = _mm512_inserti32x4(_mm512_castsi128_si512(quad(lane)), quad(lane + 4), 1);
    return decltype(Ints::raw){
        _mm512_inserti32x4(_mm512_inserti32x4(two, quad(lane + 8), 2), quad(lane + 12), 3)};
#else
    return decltype(Ints::raw){
        _mm256_inserti128_si256(_mm256_castsi128_si256(quad(lane)), quad(lane + 4), 1)};
#endif
}

/// Unsigned offsets, kept in memory: extracting each from its register is slower than loading it.
struct alignas(64) LaneOffsets {
    RASTRUM_STAGE explicit LaneOffsets(Ints offset) {
        store(offset, reinterpret_cast<std::int32_t*>(lanes.data()));
        asm("" : "+m"(lanes));
    }
    std::array<std::uint32_t, kLanes> lanes;
};

/// Four words for each lane, from offsets in `Unit`s. One load a lane and a transpose take less
/// time than two hardware gathers.
template <class Unit = std::uint64_t>
RASTRUM_STAGE Vector4<Ints> gather_quads(const void* first, Ints offset) {
    const LaneOffsets offsets(offset);
    const auto quad = [&](int lane) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(static_cast<const Unit*>(first) +
                                                                offsets.lanes[lane]));
    };
    return transpose(join_quads(quad, 0), join_quads(quad, 1), join_quads(quad, 2),
                     join_quads(quad, 3));
}

/// The same for two words. It reads no more, since another thread may be writing the next.
template <class Unit>
RASTRUM_STAGE std::array<Ints, 2> gather_pairs(const void* first, Ints offset) {
    const LaneOffsets offsets(offset);
    const auto pair = [&](int lane) {
        return _mm_loadu_si64(static_cast<const Unit*>(first) + offsets.lanes[lane]);
    };
    const auto quad = [&](int lane) { return _mm_unpacklo_epi64(pair(lane), pair(lane + 1)); };
    return deinterleave(join_quads(quad, 0), join_quads(quad, 2));
}

template <class L, class Item, class T>
RASTRUM_STAGE Vector4<L> fetch(const Item* /*items*/, const Quad<T>& field, Ints index) {
    const Vector4<Ints> words = gather_quads(&field, index * std::int32_t{sizeof(Item) / 8});
    if constexpr (std::same_as<T, float>) {
        return {from_bits(words.x), from_bits(words.y), from_bits(words.z), from_bits(words.w)};
    } else {
        return words;
    }
}

#if HWY_TARGET == HWY_AVX3
/// The table is four registers: two permutes and a blend.
RASTRUM_STAGE Ints lookup_64(const std::int32_t* table, Ints index) {
    const auto half = [&](const std::int32_t* first) -> Ints {
        return decltype(Ints::raw){_mm512_permutex2var_epi32(load(first).raw.raw, index.raw.raw,
                                                             load(first + kLanes).raw.raw)};
    };
    return select((index & 32) != 0, half(table + 32), half(table));
}
#else
/// Eight permutes and seven blends, which is still less than a gather.
template <int Size = 64>
RASTRUM_STAGE Ints lookup_64(const std::int32_t* table, Ints index) {
    if constexpr (Size == kLanes) {
        return decltype(Ints::raw){_mm256_permutevar8x32_epi32(load(table).raw.raw, index.raw.raw)};
    } else {
        const Floats low = from_bits(lookup_64<Size / 2>(table, index)),
                     high = from_bits(lookup_64<Size / 2>(table + Size / 2, index));
        const Floats is_high = from_bits(index << std::countl_zero(unsigned{Size / 2}));
        return bits_of(
            decltype(Floats::raw){_mm256_blendv_ps(low.raw.raw, high.raw.raw, is_high.raw.raw)});
    }
}
#endif

template <int Count, int Stride>
RASTRUM_STAGE std::array<Ints, Count> fetch_words(const std::int32_t* words, Ints index) {
    using Unit = std::array<std::int32_t, Stride>;
    if constexpr (Count == 2) {
        return gather_pairs<Unit>(words, index);
    } else {
        const auto [x, y, z, w] = gather_quads<Unit>(words, index);
        return {x, y, z, w};
    }
}

/// Lanes are neighbours in a block, so its corners and a diagonal meet most cache lines. The
/// indices may be out of range.
RASTRUM_STAGE void expect_words(const std::int32_t* words, std::size_t stride, Ints index) {
    const LaneOffsets offsets(index);
    RASTRUM_UNROLL
    for (const int lane : {0, 3, 5, 10, 12, 15}) {
        if (lane < kLanes) __builtin_prefetch(words + stride * offsets.lanes[lane % kLanes]);
    }
}

RASTRUM_STAGE Ints fetch_corners(const Cluster* clusters, Ints cluster, Ints primitive) {
#if HWY_TARGET == HWY_AVX3
    if (const std::int32_t first = first_lane(cluster); all(cluster == first)) {
        const std::int32_t* corners = clusters[first].corners.data();
        return select((primitive & 64) != 0, lookup_64(corners + 64, primitive),
                      lookup_64(corners, primitive));
    }
#endif
    const Vector4<Ints> words =
        gather_quads(clusters->corners.data(),
                     cluster * std::int32_t{sizeof(Cluster) / 8} + ((primitive >> 2) << 1));
    const Mask odd = (primitive & 1) != 0;
    return select((primitive & 2) != 0, select(odd, words.w, words.z),
                  select(odd, words.y, words.x));
}

RASTRUM_STAGE Ints lookup(const std::array<std::int32_t, kMaxMipLevels>& table, Ints index) {
    if constexpr (kLanes == kMaxMipLevels) return permute(load(table.data()), index);
    const Ints lane = index & (kLanes - 1);
    return select(index < kLanes, permute(load(table.data()), lane),
                  permute(load(table.data() + kMaxMipLevels - kLanes), lane));
}

/// Three words for each vertex of a cluster.
class VertexTable {
public:
#if HWY_TARGET == HWY_AVX3
    RASTRUM_STAGE void set(int first, Ints x, Ints y, Ints z) {
        store(x, &words_[first]);
        store(y, &words_[kClusterVertices + first]);
        store(z, &words_[2 * kClusterVertices + first]);
    }

    RASTRUM_STAGE std::array<Ints, 3> get(Ints vertex) const {
        return {lookup_64(words_.data(), vertex), lookup_64(&words_[kClusterVertices], vertex),
                lookup_64(&words_[2 * kClusterVertices], vertex)};
    }

    RASTRUM_STAGE std::array<std::int32_t, 3> get_one(std::int32_t vertex) const {
        return {words_[vertex], words_[kClusterVertices + vertex],
                words_[2 * kClusterVertices + vertex]};
    }
#else
    RASTRUM_STAGE void set(int first, Ints x, Ints y, Ints z) {
        hn::StoreInterleaved4(x.raw, y.raw, z.raw, z.raw, kIntTag, &words_[4 * first]);
    }

    RASTRUM_STAGE std::array<Ints, 3> get(Ints vertex) const {
        const Vector4<Ints> words = gather_quads(words_.data(), vertex + vertex);
        return {words.x, words.y, words.z};
    }

    RASTRUM_STAGE std::array<std::int32_t, 3> get_one(std::int32_t vertex) const {
        return {words_[4 * vertex], words_[4 * vertex + 1], words_[4 * vertex + 2]};
    }
#endif

private:
    alignas(64) std::array<std::int32_t, 4 * kClusterVertices> words_{};
};

/// Keys order as the doubles with their bits do, and AVX2 has a maximum only for those.
RASTRUM_STAGE void merge_keys(Key* block, int first_pixel, Mask covered, Floats depth, Ints id) {
    constexpr hn::ScalableTag<double> kKeyTag;
    const auto low = hn::IfThenElseZero(covered.raw, id.raw);
    const auto high = hn::IfThenElseZero(covered.raw, bits_of(depth).raw);
    auto* left = reinterpret_cast<double*>(block + first_pixel / 2);
    const auto merge = [&](auto keys, double* at) {
        hn::Store(hn::Max(hn::BitCast(kKeyTag, keys), hn::Load(kKeyTag, at)), kKeyTag, at);
    };
    merge(hn::InterleaveLower(kIntTag, low, high), left);
    merge(hn::InterleaveUpper(kIntTag, low, high), left + 8);
}

struct KeyLanes {
    Floats depth;
    Ints id;
};

RASTRUM_STAGE KeyLanes load_keys(const Key* block, int first_pixel) {
    const auto* words = reinterpret_cast<const std::int32_t*>(block + first_pixel / 2);
    const auto [id, depth] = deinterleave(load(words), load(words + 16));
    return {from_bits(depth), id};
}

RASTRUM_STAGE void store_pixels(Ints pixels, int first_pixel, std::int32_t* block, int pitch) {
    alignas(64) std::array<std::int32_t, kLanes> lanes;
    store(pixels, lanes.data());
    RASTRUM_UNROLL
    for (int row = 0; row < kLanes / 4; ++row) {
        __builtin_memcpy(block + (first_pixel / 4 + row) * pitch, &lanes[4 * row], 16);
    }
}

RASTRUM_LANES_END
