#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <rastrum/scene.hpp>

#include "scenes/lua/call.hpp"

namespace rastrum::lua {

class Script;

/// Gives equal requests one mesh. A shape that a function of time made, and that nothing holds any
/// more, gives its place to the next, so that `sphere(time)` does not make the scene grow.
class ShapeCache {
public:
    explicit ShapeCache(Script& script) : script_(script) {}

    /// Makes the mesh a result of the call.
    void give(Call& call, const std::string& key, const std::function<Mesh()>& make);

private:
    struct Shape {
        MeshId mesh{};
        std::uint64_t last_frame = 0;  ///< That asked for it.
    };

    MeshId store(lua_State* state, Mesh mesh);
    void free_unheld(lua_State* state);

    Script& script_;
    std::map<std::string, MeshId> lasting_;  ///< Made while the scene was built.
    std::map<std::string, Shape> passing_;
    std::vector<MeshId> free_;
    std::uint64_t swept_frame_ = 0;
};

}  // namespace rastrum::lua
