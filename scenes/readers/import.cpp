#include "scenes/readers/import.hpp"

#include <fmt/core.h>

#include "common/image/decoders.hpp"
#include "common/math/narrow.hpp"

namespace rastrum {
namespace {

bool has_extent(const Mesh& mesh) {
    if (mesh.topology == Topology::points) return true;
    const auto step = static_cast<std::size_t>(mesh.topology);
    const auto at = [&](std::size_t corner) {
        return widened(mesh.positions[mesh.indices.empty() ? corner : mesh.indices[corner]]);
    };
    for (std::size_t first = 0; first < mesh.primitive_count() * step; first += step) {
        const Vec3 a = at(first + 1) - at(first), b = at(first + step - 1) - at(first);
        if ((mesh.topology == Topology::lines ? a : cross(a, b)) != Vec3{}) return true;
    }
    return false;
}

}  // namespace

Texture open_texture(const Bytes& file, const std::string& name, const LoadOptions& options) {
    return open_image(options.copies_textures ? Bytes::own(std::string(file.text())) : file, name);
}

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
    if (!draws_anything_ && examined_meshes_.insert(drawable.mesh).second)
        draws_anything_ = has_extent(scene_.mesh(drawable.mesh));
}

void Import::draw(NodeId node, Mesh mesh, const Material& material) {
    if (mesh.primitive_count() == 0) return;
    draw(node, {scene_.add_mesh(std::move(mesh)), scene_.add_material(material)});
}

NodeId Import::add_child(NodeId parent, const std::string& name, const Matrix4& parent_from_node) {
    const NodeId child = scene_.add_node(name, parent_from_node);
    scene_.add_child(parent, child);
    return child;
}

void Import::warn(const std::string& place, const std::string& cause) {
    if (causes_.insert(cause).second) warn(FileError(place + ": " + cause));
}

void Import::warn(const FileError& error) {
    if (options().strict) throw error;
    if (has_enough_warnings()) return;
    warnings_.emplace_back(error.what());
    if (has_enough_warnings())
        warnings_.push_back(path().string() + ": any further warnings are left out");
}

std::filesystem::path Import::find(const std::string& spelling,
                                   const std::filesystem::path& folder) {
    std::filesystem::path found = finder_.find(spelling, std::array{folder, path().parent_path()});
    scene_.source_files.insert(found.string());
    return found;
}

void Import::mention(const std::string& spelling, const std::filesystem::path& folder) {
    if (spelling.empty() || !mentioned_.emplace(spelling, folder.string()).second) return;
    try {
        find(spelling, folder);
    } catch (const InputError&) {
        return;  // It is reported if it is needed.
    }
}

std::optional<TextureId> Import::texture_file(const std::string& spelling,
                                              const std::filesystem::path& folder,
                                              const std::function<std::string()>& place) {
    try {
        const std::filesystem::path found = find(spelling, folder);
        const std::filesystem::path identity = identity_of(found);
        if (!textures_.contains(identity)) {
            const TextureId id =
                scene_.add_texture(open_texture(Bytes::map_file(found), found.string(), options()));
            textures_.emplace(identity, id);
        }
        return textures_.at(identity);
    } catch (const InputError& error) {
        if (!has_enough_warnings()) warn(place(), fmt::format("texture {}", error.what()));
        return std::nullopt;
    }
}

std::optional<TextureId> Import::embedded_texture(const Bytes& image, const std::string& name) {
    try {
        return scene_.add_texture(open_texture(image, path().string() + ": " + name, options()));
    } catch (const InputError& error) {
        warn(FileError(error.what()));
        return std::nullopt;
    }
}

}  // namespace rastrum
