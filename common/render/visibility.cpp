#include "common/render/visibility.hpp"

#include <algorithm>

#include <hwy/contrib/sort/vqsort.h>

#include "common/prepare/cursor.hpp"
#include "common/support/parallel.hpp"

namespace rastrum {

Visibility::Visibility(const Window& window, int samples)
    : window_(window), samples_(samples), owners_(zeroed_buffer<Key>(area_of(window) * samples)) {}

void Visibility::merge(const DrawCall& call) {
    constexpr std::size_t kGrain = 16384;
    const Batch& batch = call.batch;
    parallel_each(owners_.size(), kGrain, [&](std::size_t index) {
        const Key key = call.targets.keys[index];
        if (id_of(key) == 0) return;
        const std::uint32_t number =
            batch.number_of(instance_of(batch.data(), slot_of(id_of(key)), 0, batch.count));
        owners_[index] = std::max(owners_[index], make_key(depth_of(key), number + 1));
    });
    const PreparedHierarchy& hierarchy = call.scene.hierarchy();
    if ((hierarchy.styles & ~call.frame.styles.cleared & style::kBlended) == 0) return;
    Cursor cursor(hierarchy);
    batch.for_each(0, batch.count, [&](std::uint32_t index, const Run& run) {
        const std::uint32_t number = run.number_of(index);
        if ((cursor.seek(number).style & style::kBlended) != 0) blended_.push_back(number);
    });
}

Selection Visibility::survivors(const Window& part) const {
    std::vector<std::uint32_t> numbers = blended_;
    for (int row = part.y0; row <= part.y1; ++row) {
        const std::span<const Key> keys(&owners_[index_in(window_, part.x0, row) * samples_],
                                        static_cast<std::size_t>(width_of(part)) * samples_);
        std::uint32_t previous = 0;
        for (const Key key : keys) {
            if (id_of(key) != 0 && id_of(key) != previous) numbers.push_back(id_of(key) - 1);
            previous = id_of(key);
        }
    }
    hwy::Sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    Selection selection;
    for (const std::uint32_t number : numbers) append(selection, {number, 1});
    return selection;
}

}  // namespace rastrum
