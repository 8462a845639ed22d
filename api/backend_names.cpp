#include <array>

#include <rastrum/choice.hpp>
#include <rastrum/renderer.hpp>

namespace rastrum {
namespace {

using Names = std::array<std::string_view, 5>;

// In the order of the enumerators.
constexpr Names kBackendNames{"auto", "reference", "cpu", "cuda", "cuda-emulated"};
constexpr Names kSimdNames{"auto", "avx512", "avx2", "neon", "scalar"};

}  // namespace

std::string_view name_of(BackendKind backend) {
    return kBackendNames.at(static_cast<std::size_t>(backend));
}

std::string_view name_of(Simd simd) { return kSimdNames.at(static_cast<std::size_t>(simd)); }

BackendKind parse_backend(std::string_view name) {
    return static_cast<BackendKind>(position_among(kBackendNames, name, "the backend"));
}

Simd parse_simd(std::string_view name) {
    return static_cast<Simd>(position_among(kSimdNames, name, "the instruction set"));
}

}  // namespace rastrum
