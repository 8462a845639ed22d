#pragma once

#include <span>
#include <vector>

#include "common/render/backend.hpp"
#include "cuda/device.hpp"

namespace rastrum::RASTRUM_GPU {

/// The device's arrays of a batch, or of several views' batches joined into one.
class DeviceBatch {
public:
    /// Copies the instances that the host composed.
    void upload(Device& device, std::span<const DrawCall> calls, MemoryPool& pinned);
    /// Copies only the runs, and queues the kernel that composes them.
    void compose(Device& device, std::span<const DrawCall> calls, const HierarchyData& hierarchy);

    BatchData data() const {
        return {instances_.data(), first_slots_.data(), starts_.back().instance};
    }
    std::uint32_t slot_end() const { return starts_.back().slot + 1; }
    /// How far joining has moved the slots of a view.
    std::uint32_t slots_before(std::size_t view) const { return starts_[view].slot; }

private:
    struct Start {
        std::int32_t instance;
        std::uint32_t slot;
    };

    void find_starts(std::span<const DrawCall> calls);
    Batch join(std::span<const DrawCall> calls, MemoryPool& pinned) const;

    DeviceArray<Instance> instances_;
    DeviceArray<std::uint32_t> first_slots_;
    DeviceArray<Run> runs_;
    std::vector<Start> starts_;  ///< Of each view, and then the end of the last.
    Batch joined_;               ///< Kept until the device has read it.
};

}  // namespace rastrum::RASTRUM_GPU
