#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace rastrum::cli {

struct Input {
    std::string path;
    std::string model;  ///< What `{model}` stands for.

    bool is_script() const;
};

/// Replaces each folder with the scenes at any depth under it, in the order of their names' bytes,
/// so that every machine numbers them alike. Hidden files and folders are left out.
std::vector<Input> find_inputs(std::span<const std::string> arguments);

}  // namespace rastrum::cli
