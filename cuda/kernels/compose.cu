/// Composes a batch's matrices from the device's copy of the hierarchy.

#include "cuda/kernels/grid.cuh"

namespace rastrum::RASTRUM_GPU {
namespace {

constexpr unsigned kThreads = 128;

/// A thread walks from the root to one instance. Its neighbours mostly take the same links.
RASTRUM_KERNEL(kThreads, 4) compose_kernel(RASTRUM_ARGUMENT DeviceComposing job) {
    const std::uint32_t index = thread_in_grid();
    if (index >= job.instance_count) return;
    const HierarchyData& hierarchy = job.hierarchy;
    const Run run = run_of(job.runs, job.run_count, index);
    const std::uint32_t number = run.number_of(index);

    PathEnd end = root_of(hierarchy);
    AffineRows view_from_node = product(job.view_from_world, hierarchy.parent_from_node[0]);
    while (!end.draws(number)) {
        const Link link = link_toward(hierarchy, end, number);
        end = follow(hierarchy, end, link);
        view_from_node = product(view_from_node, hierarchy.parent_from_node[link.node]);
    }

    const Leaf leaf = leaf_of(hierarchy, end, number);
    Instance instance;
    write_instance(job.clip_from_view, view_from_node, leaf, job.styles, instance);
    instance.ids.w = job.view;
    job.instances[index] = instance;
    job.first_slots[index] = job.slots_before + run.first_slot_of(leaf);
}

}  // namespace

void compose_instances(Device& device, const DeviceComposing& job) {
    if (job.instance_count == 0) return;
    launch(device, compose_kernel, blocks_for(job.instance_count, kThreads), kThreads, job);
}

}  // namespace rastrum::RASTRUM_GPU
