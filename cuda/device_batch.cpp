#include "cuda/device_batch.hpp"

#include "common/support/parallel.hpp"

namespace rastrum::RASTRUM_GPU {

BatchPlanner::Progress DeviceBatch::early_upload(Device& device) {
    sent_from_ = nullptr;
    return [this, &device](const Batch& batch, std::size_t count) { send(device, batch, count); };
}

/// Copies those of the first `count` instances that the device does not have yet.
void DeviceBatch::send(Device& device, const Batch& batch, std::size_t count) {
    if (sent_from_ != batch.instances.data()) {
        instances_.reserve(device, batch.instances.size());
        sent_from_ = batch.instances.data();
        sent_ = 0;
    }
    if (count > sent_) instances_.update(device, batch.instances, sent_, count - sent_);
    sent_ = count;
}

Batch DeviceBatch::join(std::span<const DrawCall> calls, MemoryPool& pinned) const {
    constexpr std::size_t kGrain = 64;
    const std::int32_t count = starts_.back().instance;
    Batch joined{pinned.take<Instance>(count), pinned.take<std::uint32_t>(count + 1), {}, count};
    parallel_each(calls.size(), kGrain, [&](std::size_t view) {
        const Batch& batch = calls[view].batch;
        const auto [first, slots] = starts_[view];
        for (std::int32_t index = 0; index < batch.count; ++index) {
            joined.instances[first + index] = batch.instances[index];
            joined.instances[first + index].ids.w = static_cast<std::int32_t>(view);
            joined.first_slots[first + index] = slots + batch.first_slots[index];
        }
    });
    joined.first_slots[count] = slot_end();
    return joined;
}

void DeviceBatch::upload(Device& device, std::span<const DrawCall> calls, MemoryPool& pinned) {
    starts_ = {{0, 0}};
    for (const DrawCall& call : calls) {
        const auto [instance, slot] = starts_.back();
        starts_.push_back({instance + call.batch.count, slot + call.batch.slot_end() - 1});
    }
    joined_ = {};
    if (calls.size() > 1) joined_ = join(calls, pinned);
    const Batch& batch = calls.size() > 1 ? joined_ : calls.front().batch;
    const auto count = static_cast<std::size_t>(batch.count);
    send(device, batch, count);
    sent_from_ = nullptr;
    first_slots_.assign(device, {batch.first_slots.data(), count + 1});
}

}  // namespace rastrum::RASTRUM_GPU
