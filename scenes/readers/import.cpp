#include "scenes/readers/import.hpp"

#include <fmt/core.h>

#include "common/image/decoders.hpp"

namespace rastrum {

Import::Import(const ModelRequest& request, Scene& scene)
    : request_(request), scene_(scene), finder_(request.may_open) {
    if (request.may_open && !request.may_open(path())) {
        throw FileError(path(), "it lies outside the folders that may be read");
    }
    file_ = Bytes::map_file(path());
    top_ = scene.add_node(path().filename().string());
}

void Import::draw(NodeId node, Drawable drawable) {
    if (scene_.mesh(drawable.mesh).primitive_count() == 0) return;
    scene_.add_drawable(node, drawable);
    has_drawables_ = true;
}

void Import::warn(const std::string& place, const std::string& cause) {
    const std::string message = place + ": " + cause;
    if (options().strict) throw FileError(message);
    if (warnings_.insert(cause).second && options().on_warning) options().on_warning(message);
}

std::filesystem::path Import::find(const std::string& spelling,
                                   const std::filesystem::path& folder) {
    return finder_.find(spelling, std::array{folder, path().parent_path()});
}

std::optional<TextureId> Import::texture_file(const std::string& spelling,
                                              const std::filesystem::path& folder,
                                              const std::string& place) {
    try {
        const std::filesystem::path found = find(spelling, folder);
        if (!textures_.contains(found)) {
            const TextureId id =
                scene_.add_texture(open_image(Bytes::map_file(found), found.string()));
            textures_.emplace(found, id);
        }
        return textures_.at(found);
    } catch (const InputError& error) {
        warn(place, fmt::format("texture {}", error.what()));
        return std::nullopt;
    }
}

std::optional<TextureId> Import::embedded_texture(const Bytes& image, const std::string& name) {
    const std::string prefix = path().string() + ": ";
    try {
        return scene_.add_texture(open_image(image, prefix + name));
    } catch (const InputError& error) {
        warn(std::string(error.what()).substr(prefix.size()));
        return std::nullopt;
    }
}

}  // namespace rastrum
