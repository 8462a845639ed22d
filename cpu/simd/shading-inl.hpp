#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <algorithm>
#include <span>

#include "common/stages/shade-inl.hpp"

RASTRUM_LANES_BEGIN

/// A primitive and a position for every lane.
struct ShadingRequest {
    Ints id;
    Subpixel<Ints> at;
};

/// Shades vectors of fragments, a group at a time.
class VectorShader {
public:
    void start(const ShadingData& data, const SlotOwner* slot_owners) {
        data_ = &data;
        slot_owners_ = slot_owners;
        cached_ids_ = {};
    }

    /// No id may be 0.
    void shade(std::span<const ShadingRequest> requests, Vector4<Floats>* colors) {
        for (std::size_t first = 0; first < requests.size(); first += kGroup) {
            const auto group = requests.subspan(first, std::min(kGroup, requests.size() - first));
            interpolate_mixed(group, interpolate_uniform(group));
            if (data_->view.shading != Shading::automatic) {
                light(group.size(), colors + first);
                continue;
            }
            for (std::size_t index = 0; index < group.size(); ++index)
                colors[first + index] = shade_materials(*data_, surfaces_[index]);
        }
    }

private:
    static constexpr std::size_t kGroup = 8;
    static constexpr std::size_t kCached = 64;

    /// Takes the requests that show a single primitive, and returns a bit for each of the others.
    RASTRUM_HOT_LOOP std::uint32_t interpolate_uniform(std::span<const ShadingRequest> group) {
        std::uint32_t mixed = 0;
        for (std::size_t index = 0; index < group.size(); ++index) {
            const std::int32_t id = first_lane(group[index].id);
            if (all(group[index].id == Ints(id))) {
                interpolate_surface(*data_, cached(id), group[index].at, surfaces_[index]);
            } else {
                mixed |= 1U << index;
            }
        }
        return mixed;
    }

    /// Neighbouring blocks, in this row and the next, mostly show the same primitives.
    RASTRUM_STAGE const Primitive<float>& cached(PrimitiveId id) {
        const std::size_t place = (id + slot_of(id) * 11) % kCached;
        if (cached_ids_[place] != id) refill(place, id);
        return cache_[place];
    }

    RASTRUM_HOT_LOOP void refill(std::size_t place, PrimitiveId id) {
        const SlotOwner owner = slot_owners_[slot_of(id)];
        fetch_primitive(*data_, owner.instance,
                        find_vertices(data_->scene, owner.cluster, primitive_of(id)),
                        cache_[place]);
        cached_ids_[place] = id;
    }

    RASTRUM_HOT_LOOP void interpolate_mixed(std::span<const ShadingRequest> group,
                                            std::uint32_t mixed) {
        if constexpr (kLanes > 1) {
            const auto each = [&](auto step) {
                for (std::uint32_t bits = mixed; bits != 0; bits &= bits - 1)
                    step(std::countr_zero(bits));
            };
            std::array<Ints, kGroup> instances;
            std::array<std::array<Ints, 3>, kGroup> vertices;
            each([&](int index) {
                const Ints id = group[index].id;
                const Ints slot = (id >> kPrimitiveBits) & std::int32_t{kSlotLimit - 1};
                const SlotOwner first = slot_owners_[first_lane(slot)];
                const auto owner = all(slot == Ints(first_lane(slot)))
                                       ? std::array{Ints(first.instance), Ints(first.cluster)}
                                       : fetch_words<2, 2>(&slot_owners_->instance, slot);
                instances[index] = owner[0];
                vertices[index] =
                    find_vertices(data_->scene, owner[1], id & (kClusterPrimitives - 1));
            });
            each([&](int index) {
                const std::int32_t first = first_lane(instances[index]);
                if (all(instances[index] == Ints(first))) {
                    fetch_primitive(*data_, first, vertices[index], gathered_);
                } else {
                    fetch_primitive(*data_, instances[index], vertices[index], gathered_);
                }
                interpolate_surface(*data_, gathered_, group[index].at, surfaces_[index]);
            });
        }
    }

    RASTRUM_HOT_LOOP void light(std::size_t count, Vector4<Floats>* colors) {
        shade_plainly(*data_, surfaces_, count, colors);
    }

    const ShadingData* data_ = nullptr;
    const SlotOwner* slot_owners_ = nullptr;
    std::array<PrimitiveId, kCached> cached_ids_{};
    std::array<Primitive<float>, kCached> cache_{};
    alignas(64) Primitive<Floats> gathered_{};
    alignas(64) std::array<Surface<Floats>, kGroup> surfaces_{};
};

/// Scattered fragments, packed into full vectors before they are shaded.
template <std::size_t Capacity>
class PackedFragments {
public:
    RASTRUM_STAGE std::size_t size() const { return count_; }
    RASTRUM_STAGE void clear() { count_ = 0; }

    RASTRUM_STAGE void push(Mask lanes, Ints id, const Subpixel<Ints>& at) {
        const std::size_t count = count_;
        store_packed(lanes, id, &ids_[count]);
        store_packed(lanes, at.x, &xs_[count]);
        store_packed(lanes, at.y, &ys_[count]);
        count_ = count + count_of(lanes);
    }

    RASTRUM_STAGE void push_one(PrimitiveId id, Subpixel<std::int32_t> at) {
        ids_[count_] = static_cast<std::int32_t>(id);
        xs_[count_] = at.x;
        ys_[count_++] = at.y;
    }

    void shade(VectorShader& shader) {
        if (count_ == 0) return;
        store(Ints(ids_[count_ - 1]), &ids_[count_]);
        constexpr std::size_t kVectors = 8;
        alignas(64) std::array<ShadingRequest, kVectors> requests;
        alignas(64) std::array<Vector4<Floats>, kVectors> colors;
        for (std::size_t first = 0; first < count_; first += kVectors * kLanes) {
            const std::size_t vectors = std::min(kVectors, (count_ - first + kLanes - 1) / kLanes);
            for (std::size_t index = 0, at = first; index < vectors; ++index, at += kLanes) {
                requests[index] = {load(&ids_[at]), {load(&xs_[at]), load(&ys_[at])}};
            }
            shader.shade({requests.data(), vectors}, colors.data());
            for (std::size_t index = 0, at = first; index < vectors; ++index, at += kLanes) {
                store(colors[index].x, &colors_.x[at]);
                store(colors[index].y, &colors_.y[at]);
                store(colors[index].z, &colors_.z[at]);
                store(colors[index].w, &colors_.w[at]);
            }
        }
    }

    /// The colours from `first` on, back in the lanes that they were pushed from.
    RASTRUM_STAGE Vector4<Floats> colors_of(Mask lanes, std::size_t first) const {
        return {load_packed(lanes, &colors_.x[first]), load_packed(lanes, &colors_.y[first]),
                load_packed(lanes, &colors_.z[first]), load_packed(lanes, &colors_.w[first])};
    }

    RASTRUM_STAGE Vector4<float> color_of(std::size_t index) const {
        return {colors_.x[index], colors_.y[index], colors_.z[index], colors_.w[index]};
    }

private:
    std::size_t count_ = 0;
    alignas(64) std::array<std::int32_t, Capacity + kLanes> ids_{}, xs_{}, ys_{};
    alignas(64) Vector4<std::array<float, Capacity + kLanes>> colors_{};
};

RASTRUM_LANES_END
