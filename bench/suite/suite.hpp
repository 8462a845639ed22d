#pragma once

#include <span>
#include <string_view>

#include <rastrum/render_options.hpp>
#include <rastrum/scene.hpp>

namespace rastrum::bench {

/// What two of the scenes have at a scale of 1.
inline constexpr double kDenseTriangles = 2e6, kConfettiInstances = 5e5;

/// A generated, seeded scene with a camera of its own.
struct SuiteEntry {
    std::string_view name;
    /// `scale` multiplies its triangles or its instances.
    Scene (*build)(double scale);
    Shading shading = Shading::phong;
    bool by_default = true;  ///< The others are for GPUs.
};

std::span<const SuiteEntry> suite();

/// Null for a name that is not in the suite.
const SuiteEntry* find_in_suite(std::string_view name);

}  // namespace rastrum::bench
