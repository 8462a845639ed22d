#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <rastrum/render_options.hpp>
#include <rastrum/scene.hpp>

#include "common/prepare/mip_chain.hpp"
#include "common/stages/records.hpp"

namespace rastrum {

/// A texture's revision, and the form in which a material needs it.
using ChainKey = std::pair<std::uint64_t, MipFormat>;

/// The materials as one shading mode sees them, and the mip chains that those in use read.
struct PreparedMaterials {
    std::vector<MaterialRecord> records;
    /// The bits of `Instance::style` that each material gives.
    std::vector<std::int32_t> styles;
    std::vector<ChainKey> chain_keys;
    std::vector<MipChain> chains;
    std::vector<TextureRecord> textures;
};

/// Only the materials of `drawn_nodes` get their textures. Chains of `earlier` are reused.
PreparedMaterials prepare_materials(const Scene& scene, std::span<const NodeId> drawn_nodes,
                                    Shading shading, const PreparedMaterials& earlier);

}  // namespace rastrum
