#include "common/support/memory.hpp"

#include <algorithm>
#include <mutex>
#include <new>
#include <vector>

#include <sys/mman.h>

namespace rastrum {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kCacheLine = 64;

/// Enough for a frame with the shadow maps of many lamps.
constexpr std::size_t kMostIdleBlocks = 128;

}  // namespace

Memory allocate_pages(std::size_t bytes) {
    const std::align_val_t alignment{bytes >= kHugePage ? kHugePage : kCacheLine};
    void* block = ::operator new(bytes, alignment);
#ifdef MADV_HUGEPAGE
    if (bytes >= kHugePage) madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return {static_cast<std::byte*>(block),
            [alignment](std::byte* freed) { ::operator delete(freed, alignment); }};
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
