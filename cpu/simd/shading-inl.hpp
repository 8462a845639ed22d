#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <algorithm>
#include <span>

#include "common/stages/shade-inl.hpp"
#include "cpu/simd/primitive_table-inl.hpp"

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
        while (!requests.empty()) {
            const Run run = fill_table(requests);
            table_.fetch(*data_, slot_owners_);
            for (std::size_t first = 0; first < run.count; first += kGroup) {
                const auto group = requests.subspan(first, std::min(kGroup, run.count - first));
                const std::uint32_t all = (1U << group.size()) - 1,
                                    mixed = run.mixed >> first & all;
                interpolate_uniform(group, all & ~mixed);
                interpolate_mixed(group, mixed, &places_[first]);
                light(group.size(), colors + first);
            }
            requests = requests.subspan(run.count);
            colors += run.count;
        }
    }

private:
    static constexpr std::size_t kGroup = 8, kRun = 32;
    static constexpr std::size_t kCached = 64;

    /// The first requests, with a bit for each one that shows several primitives.
    struct Run {
        std::size_t count = 0;
        std::uint32_t mixed = 0;
    };

    RASTRUM_HOT_LOOP Run fill_table(std::span<const ShadingRequest> requests) {
        Run run;
        table_.clear();
        for (; run.count < std::min(kRun, requests.size()) && table_.has_room(); ++run.count) {
            const Ints id = requests[run.count].id;
            if (all(id == Ints(first_lane(id)))) continue;
            places_[run.count] = table_.add(id);
            run.mixed |= 1U << run.count;
        }
        return run;
    }

    RASTRUM_HOT_LOOP void interpolate_uniform(std::span<const ShadingRequest> group,
                                              std::uint32_t chosen) {
        for (; chosen != 0; chosen &= chosen - 1) {
            const int index = std::countr_zero(chosen);
            interpolate_surface(*data_, cached(first_lane(group[index].id)), group[index].at,
                                surfaces_[index]);
        }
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
                                            std::uint32_t chosen,
                                            const PrimitiveTable::Places* places) {
        for (; chosen != 0; chosen &= chosen - 1) {
            const int index = std::countr_zero(chosen);
            interpolate_surface(*data_, table_.spread(data_->view, places[index]), group[index].at,
                                surfaces_[index]);
        }
    }

    RASTRUM_HOT_LOOP void light_plainly(std::size_t count, Vector4<Floats>* colors) {
        shade_plainly(*data_, surfaces_, count, colors);
    }

    void light(std::size_t count, Vector4<Floats>* colors) {
        if (data_->view.shading != Shading::automatic) return light_plainly(count, colors);
        for (std::size_t index = 0; index < count; ++index)
            colors[index] = shade_materials(*data_, surfaces_[index]);
    }

    const ShadingData* data_ = nullptr;
    const SlotOwner* slot_owners_ = nullptr;
    std::array<PrimitiveId, kCached> cached_ids_{};
    std::array<Primitive<float>, kCached> cache_{};
    PrimitiveTable table_;
    alignas(64) std::array<PrimitiveTable::Places, kRun> places_{};

    alignas(64) std::array<Surface<Floats>, kGroup> surfaces_{};
};

/// Scattered fragments, packed into full vectors before they are shaded.
template <std::size_t Capacity>
class PackedFragments {
public:
    RASTRUM_STAGE void clear() { count_ = 0; }

    RASTRUM_STAGE void push(Mask lanes, Ints id, const Subpixel<Ints>& at) {
        const std::size_t count = count_;
        store_packed(lanes, id, &ids_[count]);
        store_packed(lanes, at.x, &xs_[count]);
        store_packed(lanes, at.y, &ys_[count]);
        count_ = count + count_of(lanes);
    }

    void shade(VectorShader& shader) {
        if (count_ == 0) return;
        store(Ints(ids_[count_ - 1]), &ids_[count_]);
        constexpr std::size_t kVectors = 16;
        alignas(64) std::array<ShadingRequest, kVectors> requests;
        alignas(64) std::array<Vector4<Floats>, kVectors> colors;
        for (std::size_t first = 0; first < count_; first += kVectors * kLanes) {
            const std::size_t vectors =
                std::min(kVectors, divide_up<std::size_t>(count_ - first, kLanes));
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

private:
    std::size_t count_ = 0;
    alignas(64) std::array<std::int32_t, Capacity + kLanes> ids_{}, xs_{}, ys_{};
    alignas(64) Vector4<std::array<float, Capacity + kLanes>> colors_{};
};

RASTRUM_LANES_END
