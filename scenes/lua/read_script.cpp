#include "scenes/lua/read_script.hpp"

#include <mutex>
#include <utility>

#include <rastrum/scene_queries.hpp>

#include "common/image/bytes.hpp"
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
    explicit ScriptedPose(std::shared_ptr<Script> script) : script_(std::move(script)) {}

    void operator()(Scene& scene, double seconds) const {
        const std::lock_guard lock(*mutex_);
        with_messages(*script_, [&] {
            const Loan loan(scene, script_->scene);
            script_->pose(seconds);
        });
    }

private:
    /// The script's parts refer to its own scene, so the caller's takes that place for a while.
    struct Loan {
        Scene &lender, &borrower;
        Loan(Scene& from, Scene& to) : lender(from), borrower(to) { std::swap(lender, borrower); }
        Loan(const Loan&) = delete;
        ~Loan() { std::swap(lender, borrower); }
    };

    std::shared_ptr<Script> script_;
    std::shared_ptr<std::mutex> mutex_ = std::make_shared<std::mutex>();
};

}  // namespace
}  // namespace lua

Scene read_script(const std::filesystem::path& path, const LoadOptions& options) {
    Bytes::map_file(path);  // Its errors name the file already.
    const auto script = std::make_shared<lua::Script>(path, options);
    lua::bind_math(*script);
    lua::bind_assets(*script);
    lua::bind_drawing(*script);
    lua::bind_scene_graph(*script);
    const std::shared_ptr<lua::Gr> gr = lua::bind_gr(*script);
    lua::install_sandbox(*script);
    lua::with_messages(*script,
                       [&] { blaming({script->path}, [&] { lua::build(*script, *gr); }); });

    script->options.on_warning = nullptr;  // It need not outlive this call.
    Scene scene = std::exchange(script->scene, {});
    if (script->is_animated())
        scene.add_animation({"script", script->duration_seconds(), lua::ScriptedPose(script)});
    return scene;
}

}  // namespace rastrum
