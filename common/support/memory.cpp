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

/// Enough for the arrays of two frames. More would only hold on to sizes that are no longer used.
constexpr std::size_t kMostIdleBlocks = 16;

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

    void put(Block block) {
        const std::scoped_lock lock(mutex);
        idle.push_back(std::move(block));
        if (idle.size() > kMostIdleBlocks) idle.erase(idle.begin());
    }

    /// A block that wastes less than half of itself. Finding none means that the sizes in use
    /// have changed, so smaller blocks of about that size are let go.
    Block take(std::size_t bytes) {
        const std::scoped_lock lock(mutex);
        const auto found = std::ranges::find_if(idle, [&](const Block& block) {
            return block.bytes >= bytes && block.bytes / 2 < bytes;
        });
        if (found == idle.end()) {
            std::erase_if(idle, [&](const Block& block) {
                return block.bytes < bytes && block.bytes > bytes / 2;
            });
            return {};
        }
        Block block = std::move(*found);
        idle.erase(found);
        return block;
    }

    std::mutex mutex;
    std::vector<Block> idle;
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
    std::byte* start = block.memory.get();
    return {start, [home = std::weak_ptr(shelf_), block = std::move(block)](std::byte*) mutable {
                if (const auto shelf = home.lock()) shelf->put(std::move(block));
            }};
}

}  // namespace rastrum
