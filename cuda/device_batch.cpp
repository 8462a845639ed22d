#include "cuda/device_batch.hpp"

#include "common/support/parallel.hpp"
#include "cuda/kernels/launches.hpp"

namespace rastrum::RASTRUM_GPU {

void DeviceBatch::find_starts(std::span<const DrawCall> calls) {
    starts_ = {{0, 0}};
    for (const DrawCall& call : calls) {
        const auto [instance, slot] = starts_.back();
        starts_.push_back({instance + call.batch.count, slot + call.batch.slot_end - 1});
    }
}

Batch DeviceBatch::join(std::span<const DrawCall> calls, MemoryPool& pinned) const {
    constexpr std::size_t kGrain = 64;
    const std::int32_t count = starts_.back().instance;
    Batch joined{.instances = pinned.take<Instance>(count),
                 .first_slots = pinned.take<std::uint32_t>(count)};
    parallel_each(calls.size(), kGrain, [&](std::size_t view) {
        const Batch& batch = calls[view].batch;
        const auto [first, slots] = starts_[view];
        for (std::int32_t index = 0; index < batch.count; ++index) {
            joined.instances[first + index] = batch.instances[index];
            joined.instances[first + index].ids.w = static_cast<std::int32_t>(view);
            joined.first_slots[first + index] = slots + batch.first_slots[index];
        }
    });
    return joined;
}

void DeviceBatch::upload(Device& device, std::span<const DrawCall> calls, MemoryPool& pinned) {
    find_starts(calls);
    joined_ = {};
    if (calls.size() > 1) joined_ = join(calls, pinned);
    const Batch& batch = calls.size() > 1 ? joined_ : calls.front().batch;
    instances_.assign(device, batch.instances);
    first_slots_.assign(device, batch.first_slots);
}

void DeviceBatch::compose(Device& device, std::span<const DrawCall> calls,
                          const HierarchyData& hierarchy) {
    find_starts(calls);
    instances_.reserve(device, starts_.back().instance);
    first_slots_.reserve(device, starts_.back().instance);
    std::vector<Run> all_runs;
    for (const DrawCall& call : calls) all_runs.append_range(call.batch.runs);
    const Run* runs = runs_.assign(device, all_runs);

    for (std::size_t view = 0; view < calls.size(); ++view) {
        const FrameView& frame = calls[view].frame;
        const Batch& batch = calls[view].batch;
        const auto [first, slots] = starts_[view];
        compose_instances(device, {.clip_from_view = top_rows<4>(frame.clip_from_view),
                                   .view_from_world = top_rows<3>(frame.view_from_world),
                                   .hierarchy = hierarchy,
                                   .runs = runs,
                                   .run_count = static_cast<std::uint32_t>(batch.runs.size()),
                                   .instance_count = static_cast<std::uint32_t>(batch.count),
                                   .styles = frame.styles,
                                   .view = static_cast<std::int32_t>(view),
                                   .slots_before = slots,
                                   .instances = instances_.data() + first,
                                   .first_slots = first_slots_.data() + first});
        runs += batch.runs.size();
    }
}

}  // namespace rastrum::RASTRUM_GPU
