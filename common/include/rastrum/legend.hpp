#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <rastrum/scene.hpp>

namespace rastrum {

/// What a number of `Surfaces::instance` stands for.
struct LegendEntry {
    /// The nodes from the root down, such as `/car/wheel`. A node with no name is `#` and its
    /// index. Where the path to a child would repeat that of an earlier one, `[1]`, `[2]`...
    /// follow.
    std::string path;
    NodeId node{};
    std::string mesh, material;  ///< Their names.
};

/// Entry i is instance i + 1. Throws InputError where the entries would take over 512 MiB.
std::vector<LegendEntry> id_legend(const Scene& scene);

/// A JSON object from each id to its `path`, `node`, `mesh` and `material`. Throws OutputError.
void save_legend(std::span<const LegendEntry> legend, const std::filesystem::path& path);

}  // namespace rastrum
