#pragma once

#include <cstdint>

#include "bench/run/contender.hpp"

namespace rastrum::bench {

enum class PeerDevice : std::uint8_t { software, card };

/// OpenGL at its best: static buffers, one instanced draw for each mesh and material, and a shader
/// with only what that material needs. It draws `Shading::unlit`, and any other as `phong`. The
/// caller owns the result. Throws BackendError.
extern "C" __attribute__((visibility("default"))) Contender* rastrum_make_peer(
    PeerDevice device, const Scene& scene, const RenderOptions& options);

}  // namespace rastrum::bench
