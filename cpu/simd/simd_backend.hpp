#pragma once

#include <memory>
#include <vector>

#include <rastrum/tuning.hpp>

#include "common/render/backend.hpp"

namespace rastrum {

/// The instruction sets that this build can use on this processor, widest first.
std::vector<Simd> usable_instruction_sets();

/// `simd` is one of those. Throws InputError for a tile size that is not supported.
std::unique_ptr<Backend> make_simd_backend(Simd simd, const Tuning& tuning);

}  // namespace rastrum
