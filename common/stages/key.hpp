#pragma once

#include <bit>
#include <cstdint>

#include "common/stages/portable.hpp"
#include "common/stages/records.hpp"
#include "common/stages/search.hpp"

/// The z-buffer holds keys: a depth above a primitive's id. The greatest key is the nearest
/// surface and, on a tie, the later one, whatever order the keys arrive in. 0 is nothing.
///
/// The clusters of a batch's instances are numbered from 1 in drawing order. Such a number is a
/// slot, and an id is a slot above the primitive's index in its cluster.
namespace rastrum {

using Key = std::uint64_t;
using PrimitiveId = std::uint32_t;

inline constexpr std::uint32_t kSlotLimit = std::uint32_t{1} << (32 - kPrimitiveBits);

/// `depth` must not be negative, so that its bits order as it does.
RASTRUM_STAGE Key make_key(float depth, PrimitiveId id) {
    return Key{std::bit_cast<std::uint32_t>(depth)} << 32 | id;
}
RASTRUM_STAGE float depth_of(Key key) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32));
}
RASTRUM_STAGE PrimitiveId id_of(Key key) { return static_cast<PrimitiveId>(key); }

RASTRUM_STAGE PrimitiveId make_id(std::uint32_t slot, std::int32_t primitive) {
    return slot << kPrimitiveBits | static_cast<std::uint32_t>(primitive);
}
RASTRUM_STAGE std::uint32_t slot_of(PrimitiveId id) { return id >> kPrimitiveBits; }
RASTRUM_STAGE std::int32_t primitive_of(PrimitiveId id) {
    return static_cast<std::int32_t>(id % kClusterPrimitives);
}

/// Instances in drawing order, with fewer than `kSlotLimit` slots among them.
struct BatchData {
    const Instance* instances;
    const std::uint32_t* first_slots;
    std::int32_t count;
};

/// What a slot stands for.
struct alignas(8) SlotOwner {
    std::int32_t instance, cluster;
};

/// The instance must be at least `low`, and below `high`.
RASTRUM_STAGE std::int32_t instance_of(const BatchData& batch, std::uint32_t slot, std::int32_t low,
                                       std::int32_t high) {
    return last_passing(low, high,
                        [&](std::int32_t index) { return batch.first_slots[index] <= slot; });
}

RASTRUM_STAGE SlotOwner owner_in(const SceneData& scene, const BatchData& batch, std::uint32_t slot,
                                 std::int32_t instance) {
    return {instance, scene.meshes[batch.instances[instance].mesh()].first_cluster +
                          static_cast<std::int32_t>(slot - batch.first_slots[instance])};
}

RASTRUM_STAGE SlotOwner owner_of(const SceneData& scene, const BatchData& batch,
                                 std::uint32_t slot) {
    return owner_in(scene, batch, slot, instance_of(batch, slot, 0, batch.count));
}

}  // namespace rastrum
