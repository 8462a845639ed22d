#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include <rastrum/error.hpp>

#include "common/support/bytes.hpp"
#include "scenes/readers/file_finder.hpp"
#include "scenes/readers/read_model.hpp"

namespace rastrum {

/// An error that already names its file.
struct FileError : InputError {
    using InputError::InputError;
    FileError(const std::filesystem::path& file, const std::string& cause)
        : InputError(file.string() + ": " + cause) {}
};

/// `open_image`, on a copy of the bytes where the options ask for one.
Texture open_texture(const Bytes& file, const std::string& name, const LoadOptions& options);

/// The reading of one model: the scene that it goes into, its files and its warnings.
/// Only the thread that made it may use it.
class Import {
public:
    Import(const ModelRequest& request, Scene& scene);

    const std::filesystem::path& path() const { return request_.path; }
    const Bytes& file() const { return file_; }
    const LoadOptions& options() const { return request_.options; }
    bool wants_everything() const { return request_.parts == ModelParts::everything; }
    Scene& scene() { return scene_; }
    NodeId top() const { return top_; }

    NodeId add_child(NodeId parent, const std::string& name, const Matrix4& parent_from_node = {});

    /// These leave out an empty mesh, so that instances count only what is drawn.
    void draw(NodeId node, Drawable drawable);
    void draw(NodeId node, Mesh mesh, const Material& material);
    /// Whether anything drawn has an area, a length or is a point.
    bool draws_anything() const { return draws_anything_; }

    /// Keeps `place: cause` unless that cause is already kept, or throws it when loading is strict.
    void warn(const std::string& place, const std::string& cause);
    void warn(const std::string& cause) { warn(path().string(), cause); }

    void warn(const FileError& error);
    /// Finding a warning's line costs a pass over the file, so readers stop looking after this.
    bool has_enough_warnings() const { return warnings_.size() >= kMostWarnings; }
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// Finds a file that the model names, looking from `folder` and then from the model's own.
    /// Throws InputError with the cause alone.
    std::filesystem::path find(const std::string& spelling, const std::filesystem::path& folder);

    /// Notes a file that the model names, whether or not it is needed or exists.
    void mention(const std::string& spelling, const std::filesystem::path& folder);

    /// Opens an image that the model names at `place`. One that cannot be read is a warning.
    std::optional<TextureId> texture_file(const std::string& spelling,
                                          const std::filesystem::path& folder,
                                          const std::function<std::string()>& place);
    /// The same for an image inside the model.
    std::optional<TextureId> embedded_texture(const Bytes& image, const std::string& name);

    ModelInfo info;

private:
    static constexpr std::size_t kMostWarnings = 32;

    const ModelRequest& request_;
    Scene& scene_;
    Bytes file_;
    NodeId top_{};
    bool draws_anything_ = false;
    std::set<MeshId> examined_meshes_;
    FileFinder finder_;
    std::set<std::string> causes_;
    std::set<std::pair<std::string, std::string>> mentioned_;
    std::vector<std::string> warnings_;
    std::map<std::filesystem::path, TextureId> textures_;
};

}  // namespace rastrum
