#include "scenes/lua/shape_cache.hpp"

#include <set>
#include <utility>

#include "scenes/lua/bindings.hpp"

namespace rastrum::lua {
namespace {

/// Pushes a table whose keys are the passing shapes' objects, for as long as the script holds them.
void push_holders(lua_State* state) {
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    if (luaL_getsubtable(state, LUA_REGISTRYINDEX, "shape holders") != 0) return;
    lua_newtable(state);
    lua_pushliteral(state, "k");
    lua_setfield(state, -2, "__mode");
    lua_setmetatable(state, -2);
}

void track_top(lua_State* state) {
    push_holders(state);
    lua_pushvalue(state, -2);
    lua_pushboolean(state, 1);
    lua_rawset(state, -3);
    lua_pop(state, 1);
}

std::set<MeshId> held_meshes(lua_State* state) {
    lua_gc(state, LUA_GCCOLLECT);
    std::set<MeshId> held;
    push_holders(state);
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1))
        held.insert(Value(state, lua_gettop(state) - 1).object<MeshId>());
    lua_pop(state, 1);
    return held;
}

}  // namespace

void ShapeCache::give(Call& call, const std::string& key, const std::function<Mesh()>& make) {
    if (const auto found = lasting_.find(key); found != lasting_.end())
        return call.give(found->second);
    if (script_.frame() == 0) {
        script_.charge(key.size());
        return call.give(lasting_.emplace(key, script_.scene.add_mesh(make())).first->second);
    }
    auto found = passing_.find(key);
    if (found == passing_.end())
        found = passing_.emplace(key, Shape{store(call.state(), make())}).first;
    found->second.last_frame = script_.frame();
    call.give(found->second.mesh);
    track_top(call.state());
}

MeshId ShapeCache::store(lua_State* state, Mesh mesh) {
    if (std::exchange(swept_frame_, script_.frame()) != script_.frame()) free_unheld(state);
    if (free_.empty()) return script_.scene.add_mesh(std::move(mesh));
    const MeshId id = free_.back();
    free_.pop_back();
    script_.replace_mesh(id, std::move(mesh));
    return id;
}

/// What the last frame asked for is kept, since this one may be about to ask for it again.
void ShapeCache::free_unheld(lua_State* state) {
    if (passing_.empty()) return;
    const std::set<MeshId> held = held_meshes(state);
    std::erase_if(passing_, [&](const auto& entry) {
        const auto [mesh, last_frame] = entry.second;
        if (last_frame + 1 >= script_.frame() || held.contains(mesh)) return false;
        free_.push_back(mesh);
        return true;
    });
}

}  // namespace rastrum::lua
