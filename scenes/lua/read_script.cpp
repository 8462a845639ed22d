#include "scenes/lua/read_script.hpp"

#include <mutex>
#include <optional>
#include <utility>

#include <rastrum/scene_queries.hpp>

#include "common/support/bytes.hpp"
#include "scenes/lua/bindings.hpp"
#include "scenes/lua/gr/gr.hpp"

namespace rastrum {
namespace lua {
namespace {

/// What a script printed matters most when it fails.
void with_messages(Script& script, const std::function<void()>& action) {
    try {
        action();
    } catch (...) {
        script.deliver_messages();
        throw;
    }
    script.deliver_messages();
}

/// A camera or a light that the script has put nowhere belongs to the world.
void hang_loose_cameras_and_lights(Scene& scene) {
    const auto hang = [&](NodeId id) {
        if (id != Scene::root() && scene.node(id).parent_count == 0)
            scene.add_child(Scene::root(), id);
    };
    for (const NodeCamera& camera : scene.cameras()) hang(camera.node);
    for (const NodeLight& light : scene.lights()) hang(light.node);
}

void build(Script& script, Gr& gr) {
    const Value result = script.run_main();
    const Part* returned = result.object_if<Part>();
    if (returned && returned->id() != Scene::root() &&
        script.scene.node(returned->id()).parent_count == 0) {
        script.graph.root().add(*returned, {script.path});
    }
    const bool gr_drew = gr.finish(result);
    script.drawing.finish({script.path});
    script.mark();
    script.pose(0);
    hang_loose_cameras_and_lights(script.scene);
    script.graph.check_instances(script.graph.root(), {script.path});
    if (!gr_drew && !script.is_animated() && count_drawn(script.scene).instances == 0) {
        throw InputError(
            "the script has nothing to draw: add to rastrum.scene, call gr.render or return a "
            "node");
    }
}

/// Keeps a script alive for as long as its scene, or any copy of it, may be posed.
class ScriptedPose {
public:
    ScriptedPose(std::shared_ptr<Script> script, const Scene& scene)
        : script_(std::move(script)), built_(scene.revisions()) {}

    void operator()(Scene& scene, double seconds) {
        const std::lock_guard lock(shared_->mutex);
        // Loading posed it so, and a script that counts its frames must not see this one twice.
        if (seconds == 0 && scene.revisions() == built_) return;
        built_.reset();
        if (generation_ != shared_->generation) {
            throw InputError(script_->path +
                             ": the script has since added to another copy of this "
                             "scene; copy that one, or load the script again");
        }
        with_messages(*script_, [&] {
            const Loan loan(*this, scene);
            script_->pose(seconds);
        });
    }

private:
    /// The script's parts refer to its own scene, so the caller's takes that place for a while.
    class Loan {
    public:
        Loan(ScriptedPose& pose, Scene& lent) : pose_(pose), lent_(lent) {
            std::swap(lent_, pose_.script_->scene);
            additions_ = pose_.script_->additions();
        }
        Loan(const Loan&) = delete;
        ~Loan() {
            if (pose_.script_->additions() != additions_)
                pose_.generation_ = ++pose_.shared_->generation;
            std::swap(lent_, pose_.script_->scene);
        }

    private:
        ScriptedPose& pose_;
        Scene& lent_;
        std::size_t additions_;
    };

    struct Shared {
        std::mutex mutex;
        std::uint64_t generation = 0;  ///< Of the copy that has all that the script has made.
    };

    std::shared_ptr<Script> script_;
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
    std::optional<Revisions> built_;  ///< Until this copy is posed.
    std::uint64_t generation_ = 0;
};

}  // namespace
}  // namespace lua

Scene read_script(const std::filesystem::path& path, const LoadOptions& options) {
    Bytes::map_file(path);  // Its errors name the file already.
    const auto script = std::make_shared<lua::Script>(path, options);
    lua::bind_math(*script);
    lua::bind_meshes(*script);
    lua::bind_materials(*script);
    lua::bind_drawing(*script);
    lua::bind_scene_graph(*script);
    const std::shared_ptr<lua::Gr> gr = lua::bind_gr(*script);
    lua::install_sandbox(*script);
    lua::with_messages(*script,
                       [&] { blaming({script->path}, [&] { lua::build(*script, *gr); }); });

    script->options.on_warning = nullptr;  // It need not outlive this call.
    Scene scene = std::exchange(script->scene, {});
    if (script->is_animated())
        scene.add_animation(
            {"script", script->duration_seconds(), lua::ScriptedPose(script, scene)});
    return scene;
}

}  // namespace rastrum
