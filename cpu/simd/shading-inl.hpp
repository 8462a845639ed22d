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

/// Shades vectors of fragments. Each stage runs over several vectors before the next starts, so
/// that the processor overlaps their divisions and cache misses.
class VectorShader {
public:
    void start(const ShadingData& data, const SlotOwner* slot_owners) {
        data_ = &data;
        slot_owners_ = slot_owners;
    }

    /// No id may be 0.
    void shade(std::span<const ShadingRequest> requests, Vector4<Floats>* colors) {
        for (std::size_t first = 0; first < requests.size(); first += kGroup) {
            const std::size_t count = std::min(kGroup, requests.size() - first);
            for (std::size_t index = 0; index < count; ++index) {
                interpolate_request(requests[first + index], surfaces_[index]);
            }
            texture_surfaces(count);
            light_surfaces(count, colors + first);
        }
    }

private:
    static constexpr std::size_t kGroup = 8;

    /// What all lanes share is loaded once and broadcast.
    __attribute__((noinline)) void interpolate_request(const ShadingRequest& request,
                                                       Surface<Floats>& surface) const {
        const ShadingData& data = *data_;
        const std::int32_t first_id = first_where(first_lanes(1), request.id);
        const SlotOwner first = slot_owners_[slot_of(first_id)];
        if (all(request.id == Ints(first_id))) {
            interpolate_surface(
                data,
                find_primitive(data.scene, first.instance, first.cluster, primitive_of(first_id)),
                request.at, surface);
            return;
        }
        if constexpr (kLanes > 1) {
            const Ints slot = (request.id >> kPrimitiveBits) & std::int32_t{kSlotLimit - 1};
            const Ints primitive = request.id & (kClusterPrimitives - 1);
            Ints instance(first.instance), cluster(first.cluster);
            if (!all(slot == Ints(static_cast<std::int32_t>(slot_of(first_id))))) {
                instance = gather(&slot_owners_->instance, slot + slot);
                cluster = gather(&slot_owners_->cluster, slot + slot);
            }
            const auto primitives = find_primitive(data.scene, instance, cluster, primitive);
            if (all(instance == Ints(first.instance))) {
                interpolate_surface(
                    data, PrimitiveRef<std::int32_t, Ints>{first.instance, primitives.vertices},
                    request.at, surface);
            } else {
                interpolate_surface(data, primitives, request.at, surface);
            }
        }
    }

    __attribute__((noinline)) void texture_surfaces(std::size_t count) {
        for (std::size_t index = 0; index < count; ++index) apply_maps(*data_, surfaces_[index]);
    }

    __attribute__((noinline)) void light_surfaces(std::size_t count,
                                                  Vector4<Floats>* colors) const {
        for (std::size_t index = 0; index < count; ++index) {
            colors[index] = light_surface(data_->view, surfaces_[index]);
        }
    }

    const ShadingData* data_ = nullptr;
    const SlotOwner* slot_owners_ = nullptr;
    alignas(64) std::array<Surface<Floats>, kGroup> surfaces_;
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
