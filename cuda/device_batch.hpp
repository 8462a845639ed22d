#pragma once

#include <span>
#include <vector>

#include "common/render/backend.hpp"
#include "cuda/device.hpp"

namespace rastrum::RASTRUM_GPU {

/// The device's copy of a batch, or of several views' batches joined into one.
class DeviceBatch {
public:
    /// See `Backend::early_upload`.
    BatchPlanner::Progress early_upload(Device& device);

    void upload(Device& device, std::span<const DrawCall> calls, MemoryPool& pinned);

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

    void send(Device& device, const Batch& batch, std::size_t count);
    Batch join(std::span<const DrawCall> calls, MemoryPool& pinned) const;

    DeviceArray<Instance> instances_;
    DeviceArray<std::uint32_t> first_slots_;
    std::vector<Start> starts_;  ///< Of each view, and then the end of the last.
    Batch joined_;               ///< Kept until the device has read it.
    const Instance* sent_from_ = nullptr;
    std::size_t sent_ = 0;
};

}  // namespace rastrum::RASTRUM_GPU
