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

/// What the render options do to a scene's materials.
struct Treatment {
    Shading shading = Shading::automatic;
    bool all_physical = false;  ///< Phong materials would see nothing of the environment.
    friend bool operator==(const Treatment&, const Treatment&) = default;
};

/// The materials under one treatment, and the mip chains that those in use read.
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
                                    const Treatment& treatment, const PreparedMaterials& earlier);

}  // namespace rastrum
