#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <utility>

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <rastrum/scene_graph.hpp>

namespace rastrum::python {

/// Lets other Python threads run for as long as it lives.
class ReleasedGil {
public:
    ReleasedGil() : thread_(PyEval_SaveThread()) {}
    ReleasedGil(const ReleasedGil&) = delete;
    ~ReleasedGil() {
        try {
            PyEval_RestoreThread(thread_);
        } catch (...) {
            // At exit, Python before 3.14 ends a daemon thread by unwinding it from here, which
            // would abort the process. Later versions leave it waiting, as this does.
            while (true) ::pause();
        }
    }

private:
    PyThreadState* thread_;
};

/// A scene that many threads may read, or one may change. Copies name the same scene.
/// Actions run without the GIL, so they must touch no Python object. Nobody waits for a lock while
/// holding the GIL, which rules out a deadlock between the two.
class SharedScene {
public:
    explicit SharedScene(Scene scene) : state_(std::make_shared<State>(std::move(scene))) {}
    friend bool operator==(const SharedScene&, const SharedScene&) = default;

    auto read(const auto& action) const {
        const ReleasedGil released;
        return read_without_gil(action);
    }

    auto write(const auto& action) const {
        const ReleasedGil released;
        return write_without_gil(action);
    }

    /// These two are for a caller that has released the GIL already.
    auto read_without_gil(const auto& action) const {
        const auto lock = in_turn<std::shared_lock>();
        return action(std::as_const(state_->scene));
    }

    auto write_without_gil(const auto& action) const {
        const auto lock = in_turn<std::unique_lock>();
        return action(state_->scene);
    }

    /// The same as `write`, through the scene's graph.
    auto edit(const auto& action) const {
        return write([&](Scene&) { return action(state_->graph); });
    }

    /// For a mesh that is given none: grey, or white under vertex colours. Each is made once.
    MaterialId plain_material(MeshId mesh) const {
        return write([&](Scene& scene) {
            const bool is_coloured = !scene.mesh(mesh).colors.empty();
            std::optional<MaterialId>& id = is_coloured ? state_->white : state_->grey;
            Material material{.sides = Sides::both};
            if (is_coloured) material.base_color = {1, 1, 1};
            if (!id) id = scene.add_material(material);
            return *id;
        });
    }

private:
    struct State {
        explicit State(Scene from) : scene(std::move(from)) {}

        Scene scene;
        SceneGraph graph{scene};
        std::optional<MaterialId> grey, white;
        std::shared_mutex access;
        std::mutex turnstile;
    };

    /// A waiting writer holds the turnstile, so that overlapping renders cannot starve it.
    template <template <class> class Lock>
    Lock<std::shared_mutex> in_turn() const {
        const std::lock_guard turn(state_->turnstile);
        return Lock(state_->access);
    }

    std::shared_ptr<State> state_;
};

/// A part of a scene, which it keeps alive.
template <class Id>
struct Handle {
    SharedScene scene;
    Id id;

    /// Throws InputError unless it belongs to `owner`.
    Id within(const SharedScene& owner, const std::string& kind) const {
        if (scene != owner) throw InputError("the " + kind + " belongs to another scene");
        return id;
    }
};

using NodeHandle = Handle<NodeId>;
using MeshHandle = Handle<MeshId>;
using MaterialHandle = Handle<MaterialId>;
using TextureHandle = Handle<TextureMap>;

}  // namespace rastrum::python
