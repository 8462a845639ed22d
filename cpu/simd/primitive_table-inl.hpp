#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include "common/stages/primitive-inl.hpp"

RASTRUM_LANES_BEGIN

/// The primitives of vectors that show several. Fetching one takes a dozen gathers, and most cover
/// several lanes, so each is fetched once, in full vectors, and then spread by permutes.
class PrimitiveTable {
public:
    /// Where a vector's primitives are.
    struct Places {
        Ints lanes;  ///< Counted from the start of that vector of the table.
        int vector;
    };

    RASTRUM_STAGE void clear() { count_ = 0; }
    RASTRUM_STAGE bool has_room() const { return count_ <= (kVectors - 1) * kLanes; }

    RASTRUM_STAGE Places add(Ints id) {
        const Ints leader = first_equal_lane(id);
        const Mask leads = leader == lane_index();
        const int first = count_;
        store_packed(leads, id, &ids_[first]);
        count_ = first + count_of(leads);
        return {permute(lanes_before(leads), leader) + (first & (kLanes - 1)), first / kLanes};
    }

    /// To be called after the last `add`.
    RASTRUM_HOT_LOOP void fetch(const ShadingData& data, const SlotOwner* slot_owners) {
        if (count_ == 0) return;
        store(Ints(ids_[count_ - 1]), &ids_[count_]);
        const int vectors = divide_up(count_, kLanes);
        // In two loops, the cache misses of the first overlap.
        std::array<Ints, kVectors> instances;
        std::array<std::array<Ints, 3>, kVectors> vertices;
        for (int index = 0, first = 0; index < vectors; ++index, first += kLanes) {
            const Ints id = load(&ids_[first]);
            const Ints slot = (id >> kPrimitiveBits) & std::int32_t{kSlotLimit - 1};
            const SlotOwner own = slot_owners[first_lane(slot)];
            const auto owner = all(slot == Ints(first_lane(slot)))
                                   ? std::array{Ints(own.instance), Ints(own.cluster)}
                                   : fetch_words<2, 2>(&slot_owners->instance, slot);
            instances[index] = owner[0];
            vertices[index] = find_vertices(data.scene, owner[1], id & (kClusterPrimitives - 1));
        }
        for (int index = 0; index < vectors; ++index) {
            const std::int32_t first = first_lane(instances[index]);
            if (all(instances[index] == Ints(first))) {
                fetch_primitive(data, first, vertices[index], primitives_[index]);
            } else {
                fetch_primitive(data, instances[index], vertices[index], primitives_[index]);
            }
        }
    }

    /// Has only what `interpolate_surface` will read.
    RASTRUM_STAGE Primitive<Floats> spread(const View& view, const Places& places) const {
        using Whole = Primitive<Floats>;
        Whole result{};
        const auto take = [&]<class Field>(Field Whole::* field) {
            using Words = std::array<Ints, sizeof(Field) / (kLanes * sizeof(float))>;
            const auto* low =
                reinterpret_cast<const std::int32_t*>(&(primitives_[places.vector].*field));
            const auto* high =
                reinterpret_cast<const std::int32_t*>(&(primitives_[places.vector + 1].*field));
            Words words;
            RASTRUM_UNROLL
            for (std::size_t word = 0; word < words.size(); ++word)
                words[word] =
                    permute(load(low + word * kLanes), load(high + word * kLanes), places.lanes);
            result.*field = std::bit_cast<Field>(words);
        };
        take(&Whole::style);
        take(&Whole::material);
        take(&Whole::clip);
        take(&Whole::normal);
        take(&Whole::base_color);
        if (view.needs_positions) take(&Whole::position);
        if (any(has_any(result.style, style::kMapped | style::kDetailed))) {
            take(&Whole::u);
            take(&Whole::v);
        }
        if (any(has_any(result.style, style::kColored | style::kDetailed))) {
            take(&Whole::instance);
            take(&Whole::mesh);
            take(&Whole::vertices);
        }
        return result;
    }

private:
    /// 16 KiB with AVX-512, which leaves most of the first cache to the shading.
    static constexpr int kVectors = 6;

    int count_ = 0;
    alignas(64) std::array<std::int32_t, std::size_t{kVectors + 1} * kLanes> ids_{};
    alignas(64) std::array<Primitive<Floats>, kVectors + 1> primitives_{};
};

RASTRUM_LANES_END
