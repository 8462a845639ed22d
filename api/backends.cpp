#include "api/backends.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <tbb/info.h>

#include <rastrum/error.hpp>

#include "cpu/reference/reference_backend.hpp"
#include "cpu/simd/simd_backend.hpp"
#include "cuda/cuda_backend.hpp"

namespace rastrum {
namespace {

Simd choose_simd(Simd asked) {
    const std::vector<Simd> supported = supported_simd();
    if (asked == Simd::automatic) return supported.front();
    if (!std::ranges::contains(supported, asked)) {
        throw BackendError(
            asked == Simd::neon
                ? "neon is not implemented; ARM processors use scalar"
                : fmt::format("{} is not available on this processor", name_of(asked)));
    }
    return asked;
}

BackendStatus status_of(BackendKind kind, std::string (*describe)(int)) {
    try {
        return {kind, true, describe(0)};
    } catch (const BackendError& error) {
        return {kind, false, error.what()};
    }
}

}  // namespace

std::unique_ptr<Backend> make_backend(BackendKind kind, const RendererOptions& options) {
    try {
        switch (kind) {
            case BackendKind::reference:
                return make_reference_backend();
            case BackendKind::cuda:
                return gpu::make_backend(options.device, options.tuning);
            case BackendKind::cuda_emulated:
                return emulated_gpu::make_backend(options.device, options.tuning);
            default:
                return make_simd_backend(choose_simd(options.simd), options.tuning);
        }
    } catch (const BackendError& error) {
        throw BackendError(
            fmt::format("the {} backend cannot run: {}", name_of(kind), error.what()));
    }
}

std::vector<BackendStatus> backend_statuses() {
    return {{BackendKind::reference, true, "one thread, one lane"},
            {BackendKind::cpu, true,
             fmt::format("{} threads, {}", tbb::info::default_concurrency(),
                         name_of(supported_simd().front()))},
            status_of(BackendKind::cuda, gpu::describe_device),
            status_of(BackendKind::cuda_emulated, emulated_gpu::describe_device)};
}

std::vector<Simd> supported_simd() { return usable_instruction_sets(); }

}  // namespace rastrum
