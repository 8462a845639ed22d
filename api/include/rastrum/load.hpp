#pragma once

#include <filesystem>

#include <rastrum/load_options.hpp>
#include <rastrum/scene.hpp>

namespace rastrum {

/// Reads a scene in the format that the suffix names. It is in its rest pose; see `Scene::pose`.
/// Throws InputError for a file that is unreadable or malformed, or has nothing to draw.
Scene load(const std::filesystem::path& path, const LoadOptions& options = {});

/// Whether the suffix is one that `load` reads.
bool has_scene_suffix(const std::filesystem::path& path);
bool has_script_suffix(const std::filesystem::path& path);

/// Reads a model into a new node that has no parent, without its cameras, lights and animations.
/// After an InputError the scene draws what it did before.
NodeId load_into(Scene& scene, const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM file. Throws InputError.
Image load_image(const std::filesystem::path& path);

/// The same, but reads only the header until a frame needs the pixels.
Texture load_texture(const std::filesystem::path& path);

/// Reads a Radiance HDR or OpenEXR panorama for `Look::environment`. Alpha is ignored, a value that
/// is negative or NaN becomes 0, and one above a million becomes that. Throws InputError.
LinearImage load_environment(const std::filesystem::path& path);

}  // namespace rastrum
