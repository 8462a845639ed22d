#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <rastrum/camera.hpp>
#include <rastrum/load_options.hpp>

/// JSON lists of poses; docs/datasets.md has their fields.
namespace rastrum {

enum class CameraFormat : std::uint8_t { nerf, opencv };

struct CameraPose {
    Camera camera;
    Size size;
    std::string file_path, depth_file_path;  ///< The frame's picture and depth. They may be empty.
};

/// Reads either format. Of the options it uses `on_warning`, `strict`, and `size`, which stands in
/// where the file gives none. Throws InputError with the frame and the field.
std::vector<CameraPose> load_cameras(const std::filesystem::path& path,
                                     const LoadOptions& options = {});

/// Throws OutputError, or InputError for a lens that is a `ProjectionMatrix`.
void save_cameras(std::span<const CameraPose> poses, const std::filesystem::path& path,
                  CameraFormat format);

}  // namespace rastrum
