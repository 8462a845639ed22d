#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

#include "common/support/bytes.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::fuzz {
namespace {

std::vector<std::filesystem::path> seeds_of(const Target& target) {
    const std::filesystem::directory_iterator folder(RASTRUM_FUZZ_SEEDS "/" +
                                                     std::string(target.name));
    return {begin(folder), end(folder)};
}

TEST_CASE("every seed is read and drawn", "[fuzz]") {
    for (const Target& target : targets()) {
        CAPTURE(target.name);
        CHECK(!seeds_of(target).empty());
        for (const auto& seed : seeds_of(target)) {
            CAPTURE(seed);
            CHECK_NOTHROW(target.read(Bytes::map_file(seed).text()));
        }
    }
}

/// What `action` writes to standard output and error. To exit from it fails the program.
std::string printed_by(const std::function<void()>& action) {
    static bool is_inside = false;
    std::atexit([] {
        if (is_inside) std::abort();
    });
    const testing::ScratchFolder folder;
    const int file = ::open(folder.write("printed", "").c_str(), O_WRONLY);
    const int output = ::dup(STDOUT_FILENO), errors = ::dup(STDERR_FILENO);
    const auto redirect = [](int new_output, int new_errors) {
        std::fflush(nullptr);
        ::dup2(new_output, STDOUT_FILENO);
        ::dup2(new_errors, STDERR_FILENO);
    };
    redirect(file, file);
    is_inside = true;
    try {
        action();
    } catch (const std::exception& error) {
        std::puts(error.what());
    }
    is_inside = false;
    redirect(output, errors);
    for (const int copy : {file, output, errors}) ::close(copy);
    return folder.read("printed");
}

void check_silent(const std::function<void()>& action) {
    const std::string printed = printed_by(action);
    CAPTURE(printed);
    CHECK(printed.empty());
}

/// The file cut short, and with one bit changed, at places all through it.
std::vector<std::string> damaged(const std::filesystem::path& path) {
    constexpr std::size_t kPlaces = 8;
    const std::string whole(Bytes::map_file(path).text());
    std::vector<std::string> copies;
    for (std::size_t place = 0; place < kPlaces; ++place) {
        const std::size_t at = whole.size() * place / kPlaces;
        copies.push_back(whole.substr(0, at));
        copies.emplace_back(whole)[at] ^= 2;
    }
    return copies;
}

TEST_CASE("a damaged seed is read or refused by name, and nothing prints or exits", "[fuzz]") {
    for (const Target& target : targets()) {
        for (const auto& seed : seeds_of(target)) {
            CAPTURE(seed);
            int refusals = 0;
            check_silent([&] {
                for (const std::string& input : damaged(seed))
                    refusals += accepts(target, input) ? 0 : 1;
            });
            CHECK(refusals > 0);
        }
    }
}

TEST_CASE("neither Assimp nor a script prints or exits", "[fuzz]") {
    const testing::ScratchFolder folder;
    const auto load_quietly = [&](const std::string& name, const std::string& contents) {
        CAPTURE(contents);
        check_silent([&] { testing::load_error_of(folder.write(name, contents)); });
    };
    for (const std::string& input : damaged(RASTRUM_FUZZ_SEEDS "/../../packages/triangle.dae"))
        load_quietly("m.dae", input);
    load_quietly("m.fbx", "Kaydara FBX Binary  " + std::string(99, '\x1a'));
    load_quietly("m.3mf", "PK\3\4" + std::string(99, '\1'));
    load_quietly("m.lua", "print(1) io.write(2) warn('@on') warn('3') os.exit(0)");
}

}  // namespace
}  // namespace rastrum::fuzz
