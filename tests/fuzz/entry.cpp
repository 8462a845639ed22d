// What libFuzzer calls. `--target=NAME` chooses the reader.

#include <cstdint>
#include <span>

#include <tbb/global_control.h>

#include "tests/fuzz/json_mutation.hpp"
#include "tests/fuzz/targets.hpp"

namespace {

const rastrum::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    // One thread makes the coverage of an input the same in every run.
    static const tbb::global_control serial(tbb::global_control::max_allowed_parallelism, 1);
    constexpr std::string_view kOption = "--target=";
    std::string_view name;
    for (const std::string_view argument : std::span(*arguments, *count)) {
        if (argument.starts_with(kOption)) name = argument.substr(kOption.size());
    }
    chosen = &rastrum::fuzz::target_named(name);
    return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    rastrum::fuzz::accepts(*chosen, {reinterpret_cast<const char*>(data), size});
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                    unsigned seed) {
    if (chosen->is_json && seed % 3 != 0) {
        const std::string_view input(reinterpret_cast<const char*>(data), size);
        const std::string_view json = input.substr(0, input.find(rastrum::fuzz::kCompanionMark));
        if (auto text = rastrum::fuzz::mutated_json(json, seed)) {
            return text->append(input.substr(json.size()))
                .copy(reinterpret_cast<char*>(data), capacity);
        }
    }
    return LLVMFuzzerMutate(data, size, capacity);
}
}
// NOLINTEND(readability-identifier-naming)
