#pragma once

#include <memory>

#include <rastrum/renderer.hpp>

#include "common/render/backend.hpp"

namespace rastrum {

/// Throws BackendError when it cannot run here. `kind` is not `automatic`.
std::unique_ptr<Backend> make_backend(BackendKind kind, const RendererOptions& options);

}  // namespace rastrum
