#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include <vector>

#include "common/stages/maps-inl.hpp"
#include "cpu/simd/z_tile-inl.hpp"

RASTRUM_LANES_BEGIN

/// A blended sample in front of the opaque surface, at an address of the `ZTile`.
struct LooseFragment {
    Key key;
    std::int32_t address;
};

/// Covered samples, packed out of sparse vectors and waiting for the z-test.
class FragmentQueue {
public:
    explicit FragmentQueue(ZTile& tile) : tile_(tile) {}

    std::vector<LooseFragment> blended;

    /// The queue must be empty, unless both this cluster and the last are plain.
    RASTRUM_STAGE void start(const ShadingData& data, SlotOwner owner,
                             std::int32_t instance_style) {
        data_ = &data;
        owner_ = owner;
        style_ = instance_style;
    }

    /// Whether samples may go straight into the z-buffer.
    RASTRUM_STAGE bool is_plain() const { return !has_any(style_, style::kSeeThrough); }

    /// Call before each run of up to `kPushesPerRun` pushes.
    RASTRUM_STAGE void make_room() {
        if (count_ > kCapacity - kPushesPerRun * kLanes) flush();
    }

    RASTRUM_STAGE void push(Mask covered, Ints address, Floats depth, Ints id) {
        const std::size_t count = count_;
        store_packed(covered, address, &addresses_[count]);
        store_packed(covered, bits_of(depth), &depths_[count]);
        store_packed(covered, id, &ids_[count]);
        count_ = count + count_of(covered);
    }

    RASTRUM_STAGE void flush() {
        if (count_ == 0) return;
        if (has_any(style_, style::kBlended)) {
            keep_blended();
        } else {
            if (has_any(style_, style::kMasked)) drop_masked();
            merge();
        }
        count_ = 0;
    }

    static constexpr std::size_t kPushesPerRun = 32;

private:
    static constexpr std::size_t kCapacity = 2 * kPushesPerRun * kBlockPixels;

    RASTRUM_STAGE Key key_at(std::size_t index) const {
        return make_key(from_bits(depths_[index]), static_cast<PrimitiveId>(ids_[index]));
    }

    RASTRUM_STAGE void merge() {
        Key* keys = tile_.keys();
        const std::size_t count = count_;
        for (std::size_t index = 0; index < count; ++index) {
            Key& nearest = keys[addresses_[index]];
            const Key key = key_at(index);
            nearest = key > nearest ? key : nearest;
        }
    }

    void keep_blended() {
        for (std::size_t index = 0; index < count_; ++index) {
            if (key_at(index) > tile_.keys()[addresses_[index]]) {
                blended.push_back({key_at(index), addresses_[index]});
            }
        }
    }

    /// A fragment that falls in a hole gets key 0, which never wins.
    RASTRUM_HOT_LOOP void drop_masked() {
        const SceneData& scene = data_->scene;
        const MaterialRecord& material =
            scene.materials[data_->instances[owner_.instance].material()];
        Primitive<Floats> primitive{};
        Surface<Floats> surface{};
        for (std::size_t first = 0; first < count_; first += kLanes) {
            const Ints id = load(&ids_[first]);
            const Ints index = select(first_lanes(static_cast<std::int32_t>(count_ - first)), id,
                                      Ints(ids_[first])) &
                               (kClusterPrimitives - 1);
            const Subpixel<Ints> pixel = tile_.pixel_at(load(&addresses_[first]));

            fetch_primitive(*data_, owner_.instance,
                            find_vertices(scene, Ints(owner_.cluster), index), primitive);
            interpolate_surface(*data_, primitive, center_of(pixel.x, pixel.y), surface);
            const Mask solid = passes_alpha_mask(scene, material, surface);
            store(select(solid, id, Ints(0)), &ids_[first]);
            store(select(solid, load(&depths_[first]), Ints(0)), &depths_[first]);
        }
    }

    ZTile& tile_;
    const ShadingData* data_ = nullptr;
    SlotOwner owner_{};
    std::int32_t style_ = 0;
    std::size_t count_ = 0;
    alignas(64) std::array<std::int32_t, kCapacity + kLanes> addresses_{}, depths_{}, ids_{};
};

RASTRUM_LANES_END
