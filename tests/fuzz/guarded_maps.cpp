// The readers map their files, and the rest of a file's last page reads as zeros. The linker sends
// their calls here, so that AddressSanitizer reports a read past the end.

#include <cstddef>

#include <sys/mman.h>
#include <unistd.h>

namespace {

std::size_t rest_of_page(std::size_t size) { return -size % ::sysconf(_SC_PAGESIZE); }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): others' names.
extern "C" {

void __asan_poison_memory_region(const volatile void* start, std::size_t size);
void __asan_unpoison_memory_region(const volatile void* start, std::size_t size);
decltype(mmap) __real_mmap;
decltype(munmap) __real_munmap;

void* __wrap_mmap(void* hint, std::size_t size, int access, int flags, int file, off_t offset) {
    void* const start = __real_mmap(hint, size, access, flags, file, offset);
    if (start != MAP_FAILED)
        __asan_poison_memory_region(static_cast<char*>(start) + size, rest_of_page(size));
    return start;
}

int __wrap_munmap(void* start, std::size_t size) {
    __asan_unpoison_memory_region(start, size + rest_of_page(size));
    return __real_munmap(start, size);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
