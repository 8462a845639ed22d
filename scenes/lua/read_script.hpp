#pragma once

#include <filesystem>

#include <rastrum/load_options.hpp>
#include <rastrum/scene.hpp>

namespace rastrum {

/// Runs a Lua scene file, and returns its scene at time 0. Throws InputError.
Scene read_script(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace rastrum
