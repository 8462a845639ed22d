#include "common/support/temporary_file.hpp"

#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

#include "common/support/whole_file.hpp"

namespace rastrum {

std::string temporary_folder() {
    const char* const folder = std::getenv("TMPDIR");
    return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

TemporaryFile make_temporary_file() {
    std::string name = temporary_folder() + "/rastrum-XXXXXX";
    const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor < 0) throw_write_error(temporary_folder());
    ::unlink(name.c_str());
    TemporaryFile file(::fdopen(descriptor, "w+"), std::fclose);
    if (file) return file;
    ::close(descriptor);
    throw std::bad_alloc();
}

}  // namespace rastrum
