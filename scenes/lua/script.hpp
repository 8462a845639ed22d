#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <rastrum/drawing.hpp>
#include <rastrum/load_options.hpp>
#include <rastrum/scene_graph.hpp>

#include "scenes/lua/interpreter.hpp"
#include "scenes/lua/script_files.hpp"

namespace rastrum::lua {

/// A scene file and the scene that it is building. Its bindings share this.
class Script {
public:
    Script(const std::filesystem::path& file, LoadOptions load_options);

    /// Runs the file, and returns its result.
    Value run_main();

    /// Adds a function of time to those that pose the scene.
    void animate(int function, double duration_seconds);
    bool is_animated() const { return !animators_.empty(); }
    double duration_seconds() const { return duration_seconds_; }
    /// Ends the building. Every frame starts from what there is now.
    void mark();
    void pose(double seconds);
    /// How many poses have begun. It is 0 while the scene is built.
    std::uint64_t frame() const { return frame_; }
    void replace_mesh(MeshId id, Mesh mesh);
    /// Rises whenever the scene gains something that the script may refer to later.
    std::size_t additions() const;
    /// Throws inside a function of time, which changes matrices and draws but builds nothing.
    void require_building() const;

    /// The size at which the image will be drawn, as far as it is known.
    Size image_size(std::optional<Size> own) const;
    /// Drops any fraction, and throws for a side that is out of range.
    static Size checked_size(double width, double height);

    /// Adds a model, without its cameras and lights, under a new node.
    NodeId load_model(const std::string& name, Scene& into, const LoadOptions& model_options) const;

    /// Counts memory that the scene's nodes, meshes and materials do not show. Throws past a limit.
    void charge(std::size_t bytes);

    /// Both are held until `deliver_messages`, since the script runs on another thread.
    void print(std::string text);
    void warn(const std::string& message);
    void deliver_messages();

    const std::string path;
    LoadOptions options;
    const ScriptFiles files;
    Scene scene;
    SceneGraph graph{scene};
    Drawing drawing{scene};
    /// Those that the script has asked for, by a key of the request.
    std::map<std::string, MaterialId> materials;
    std::map<std::string, TextureId> textures;
    /// They throw if a frame ends in a wrong state.
    std::vector<std::function<void()>> final_checks;
    const std::shared_ptr<Interpreter> lua;

    /// What one node costs at most, with its pose and the slack in the arrays that hold it.
    static constexpr std::size_t kNodeBytes = 800;

private:
    struct Message {
        std::string text;
        bool is_warning;
    };

    void count_new_meshes();
    std::size_t footprint();

    std::vector<int> animators_;
    double duration_seconds_ = 0;
    std::uint64_t frame_ = 0;
    std::vector<Message> messages_;
    std::size_t charged_bytes_ = 0, charged_when_marked_ = 0;
    std::size_t counted_meshes_ = 0, mesh_bytes_ = 0, replaced_meshes_ = 0;
};

}  // namespace rastrum::lua
