#include "scenes/readers/primitives.hpp"

namespace rastrum {
namespace {

std::vector<std::uint32_t> compact_by_sorting(std::vector<std::uint32_t>& indices) {
    std::vector<std::uint32_t> used = indices;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& index : indices) {
        index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    }
    return used;
}

}  // namespace

std::vector<std::uint32_t> compact_indices(std::vector<std::uint32_t>& indices) {
    if (indices.empty()) return {};
    const auto [low, high] = std::ranges::minmax(indices);
    const std::size_t range = std::size_t{high} - low + 1;
    // A table entry costs about a sixteenth of what sorting costs an index.
    if (range > 16 * indices.size()) return compact_by_sorting(indices);

    std::vector<std::uint32_t> renumbered(range), used;
    for (const std::uint32_t index : indices) renumbered[index - low] = 1;
    for (std::size_t offset = 0; offset < range; ++offset) {
        if (renumbered[offset] == 0) continue;
        renumbered[offset] = static_cast<std::uint32_t>(used.size());
        used.push_back(static_cast<std::uint32_t>(low + offset));
    }
    if (used.size() == std::size_t{high} + 1) return used;
    for (std::uint32_t& index : indices) index = renumbered[index - low];
    return used;
}

}  // namespace rastrum
