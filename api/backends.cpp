#include "api/backends.hpp"

#include <rastrum/error.hpp>

#include "cpu/reference/reference_backend.hpp"

namespace rastrum {

std::unique_ptr<Backend> make_backend(BackendKind kind, const RendererOptions& /*options*/) {
    if (kind != BackendKind::reference) throw BackendError("this build has no such backend");
    return make_reference_backend();
}

std::vector<BackendStatus> backend_statuses() {
    return {{BackendKind::reference, true, "one thread, one lane"},
            {BackendKind::cpu, false, "not in this build"},
            {BackendKind::cuda, false, "not in this build"},
            {BackendKind::cuda_emulated, false, "not in this build"}};
}

std::vector<Simd> supported_simd() { return {}; }

}  // namespace rastrum
