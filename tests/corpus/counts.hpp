#pragma once

#include <cstddef>
#include <filesystem>

/// Counts made without the readers. They trust the file to be well formed.
namespace rastrum::testing {

std::size_t count_obj_triangles(const std::filesystem::path& path);
std::size_t count_stl_triangles(const std::filesystem::path& path);

struct PlyCounts {
    std::size_t vertices = 0, triangles = 0;
};
PlyCounts count_ply(const std::filesystem::path& path);

}  // namespace rastrum::testing
