#include <array>

#include <fmt/format.h>

#include <rastrum/error.hpp>
#include <rastrum/renderer.hpp>

namespace rastrum {
namespace {

using Names = std::array<std::string_view, 5>;

// In the order of the enumerators.
constexpr Names kBackendNames{"auto", "reference", "cpu", "cuda", "cuda-emulated"};
constexpr Names kSimdNames{"auto", "avx512", "avx2", "neon", "scalar"};

template <class Enum>
Enum parse(const Names& names, std::string_view name, const char* kind) {
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index] == name) return static_cast<Enum>(index);
    }
    throw InputError(
        fmt::format("unknown {} '{}'; choose from {}", kind, name, fmt::join(names, ", ")));
}

}  // namespace

std::string_view name_of(BackendKind backend) {
    return kBackendNames.at(static_cast<std::size_t>(backend));
}

std::string_view name_of(Simd simd) { return kSimdNames.at(static_cast<std::size_t>(simd)); }

BackendKind parse_backend(std::string_view name) {
    return parse<BackendKind>(kBackendNames, name, "backend");
}

Simd parse_simd(std::string_view name) { return parse<Simd>(kSimdNames, name, "instruction set"); }

}  // namespace rastrum
