#include "common/prepare/composing.hpp"

#include "common/prepare/cursor.hpp"
#include "common/prepare/make_instance.hpp"
#include "common/prepare/vector_row.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

/// Some consecutive instances of a batch, to be composed on one thread.
struct Share {
    const PreparedHierarchy& hierarchy;
    const FrameView& frame;
    const Batch& batch;
    std::uint32_t begin, end;
};

template <class Row>
RASTRUM_STAGE void compose_share(const Share& share) {
    using Affine = std::array<Row, 3>;
    const auto parent_from = [&](std::uint32_t node) {
        return rows_as<Row>(share.hierarchy.parent_from_node[node]);
    };
    const auto clip_from_view = rows_as<Row>(top_rows<4>(share.frame.clip_from_view));
    std::vector<Affine> view_from_path{
        product(rows_as<Row>(top_rows<3>(share.frame.view_from_world)), parent_from(0))};
    const auto enter = [&](std::size_t depth, std::uint32_t node) {
        if (depth == view_from_path.size()) view_from_path.emplace_back();
        view_from_path[depth] = product(view_from_path[depth - 1], parent_from(node));
    };

    Cursor cursor(share.hierarchy);
    share.batch.for_each(share.begin, share.end, [&](std::uint32_t index, const Run& run) {
        const Leaf leaf = cursor.seek(run.number_of(index), enter);
        write_instance(clip_from_view, view_from_path[cursor.depth()], leaf, share.frame.styles,
                       share.batch.instances[index]);
        share.batch.first_slots[index] = run.first_slot_of(leaf);
    });
}

#ifdef __x86_64__
[[gnu::target("avx2"), gnu::flatten]] void compose_with_avx2(const Share& share) {
    compose_share<VectorRow>(share);
}
#endif

void compose_fastest(const Share& share) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return compose_with_avx2(share);
#endif
    compose_share<MatrixRow>(share);
}

}  // namespace

void compose(const PreparedHierarchy& hierarchy, const FrameView& frame, MemoryPool& memory,
             Batch& batch) {
    constexpr std::size_t kGrain = 128;
    batch.instances = memory.take<Instance>(batch.count);
    batch.first_slots = memory.take<std::uint32_t>(batch.count);
    parallel_ranges(batch.count, kGrain, [&](std::uint32_t begin, std::uint32_t end) {
        compose_fastest({hierarchy, frame, batch, begin, end});
    });
}

void number_slots(const PreparedHierarchy& hierarchy, MemoryPool& memory, Batch& batch) {
    constexpr std::size_t kGrain = 1024;
    batch.first_slots = memory.take<std::uint32_t>(batch.count);
    parallel_ranges(batch.count, kGrain, [&](std::uint32_t begin, std::uint32_t end) {
        Cursor cursor(hierarchy);
        batch.for_each(begin, end, [&](std::uint32_t index, const Run& run) {
            batch.first_slots[index] = run.first_slot_of(cursor.seek(run.number_of(index)));
        });
    });
}

}  // namespace rastrum
