/// Takes the place of api/backends.cpp in a build that has no backend but the reference.

#include <rastrum/error.hpp>

#include "api/backends.hpp"
#include "cpu/reference/reference_backend.hpp"

namespace rastrum {

std::unique_ptr<Backend> make_backend(BackendKind kind, const RendererOptions& /*options*/) {
    if (kind != BackendKind::reference) throw BackendError("this build has only the reference");
    return make_reference_backend();
}

std::vector<BackendStatus> backend_statuses() { return {{BackendKind::reference, true}}; }

std::vector<Simd> supported_simd() { return {}; }

}  // namespace rastrum
