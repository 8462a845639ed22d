#pragma once

#include "scenes/readers/gltf/document.hpp"
#include "scenes/readers/gltf/rig.hpp"

namespace rastrum::gltf {

/// Primitives, targets, channels and nodes can all name one accessor, and each gets its own copy,
/// so a small file can ask for any amount. This adds up the counts for the nodes that have an id,
/// and refuses what passes a limit or the memory, before any of it is read.
void check_demand(const Document& document, const Rig& rig);

}  // namespace rastrum::gltf
