#include "common/support/memory.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <new>
#include <vector>

#include <sys/mman.h>

#include "common/support/parallel.hpp"

namespace rastrum {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Enough for a frame with the shadow maps of many lamps.
constexpr std::size_t kMostIdleBlocks = 128;

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(start) % kHugePage;
    if (bytes >= lead + kHugePage)
        ::madvise(static_cast<char*>(start) + lead, bytes - lead, MADV_HUGEPAGE);
#endif
}

Memory allocate_pages(std::size_t bytes) {
    const std::align_val_t alignment{bytes >= kHugePage ? kHugePage : kCacheLine};
    void* block = ::operator new(bytes, alignment);
    prefer_huge_pages(block, bytes);
    return {static_cast<std::byte*>(block),
            [alignment](std::byte* freed) { ::operator delete(freed, alignment); }};
}

Memory allocate_zeros(std::size_t bytes) {
    Memory memory = allocate_pages(bytes);
    parallel_each(divide_up(bytes, kHugePage), 1, [&](std::size_t page) {
        std::memset(memory.get() + page * kHugePage, 0,
                    std::min(kHugePage, bytes - page * kHugePage));
    });
    return memory;
}

struct MemoryPool::Shelf {
    struct Block {
        Memory memory;
        std::size_t bytes = 0;
    };

    Shelf() { idle.reserve(kMostIdleBlocks + 1); }

    void lend(std::size_t bytes) {
        const std::scoped_lock lock(mutex);
        lent_bytes += bytes;
        most_lent_bytes = std::max(most_lent_bytes, lent_bytes);
    }

    /// Holding much more than was ever needed at once would only keep sizes that are out of use.
    void put(Block block) {
        const std::scoped_lock lock(mutex);
        lent_bytes -= block.bytes;
        idle_bytes += block.bytes;
        idle.push_back(std::move(block));
        while (idle.size() > kMostIdleBlocks || idle_bytes > most_lent_bytes + most_lent_bytes / 2)
            remove(idle.begin());
    }

    /// The smallest block that is large enough, unless it would waste half of itself.
    Block take(std::size_t bytes) {
        const std::scoped_lock lock(mutex);
        const auto found = std::ranges::min_element(idle, {}, [&](const Block& block) {
            return block.bytes >= bytes ? block.bytes : SIZE_MAX;
        });
        if (found == idle.end() || found->bytes < bytes || found->bytes / 2 >= bytes) return {};
        return remove(found);
    }

    Block remove(std::vector<Block>::iterator place) {
        Block block = std::move(*place);
        idle.erase(place);
        idle_bytes -= block.bytes;
        return block;
    }

    std::mutex mutex;
    std::vector<Block> idle;  ///< The longest unused first.
    std::size_t idle_bytes = 0, lent_bytes = 0, most_lent_bytes = 0;
};

MemoryPool::MemoryPool(Allocator allocate)
    : allocate_(std::move(allocate)), shelf_(std::make_shared<Shelf>()) {}

Memory MemoryPool::take_bytes(std::size_t bytes) {
    if (bytes == 0) return {};
    Shelf::Block block = shelf_->take(bytes);
    if (!block.memory) {
        // The spare eighth lets a size that creeps up from frame to frame reuse its block.
        block.bytes = bytes + bytes / 8;
        block.memory = allocate_(block.bytes);
    }
    shelf_->lend(block.bytes);

    std::byte* start = block.memory.get();
    return {start, [home = std::weak_ptr(shelf_), block = std::move(block)](std::byte*) mutable {
                if (const auto shelf = home.lock()) shelf->put(std::move(block));
            }};
}

}  // namespace rastrum
