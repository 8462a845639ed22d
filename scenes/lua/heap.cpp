#include "scenes/lua/heap.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

namespace rastrum::lua {
namespace {

/// Stands before every block.
struct alignas(std::max_align_t) Header {
    std::uint64_t serial;
};

/// Kind, number, integer (which a double may not hold exactly) or serial, and text.
using SortKey = std::tuple<int, double, std::int64_t, std::string_view>;

SortKey sort_key(lua_State* state, int index) {
    switch (lua_type(state, index)) {
        case LUA_TNUMBER:
            return {0, lua_tonumber(state, index), lua_tointeger(state, index), {}};
        case LUA_TSTRING:
            return {1, 0, 0, {lua_tostring(state, index), lua_rawlen(state, index)}};
        case LUA_TBOOLEAN:
            return {2, 0, lua_toboolean(state, index), {}};
        default:
            return {3, 0, static_cast<std::int64_t>(Heap::serial_of(state, index)), {}};
    }
}

}  // namespace

void* Heap::reallocate(void* heap, void* block, std::size_t old_size, std::size_t new_size) {
    Heap& self = *static_cast<Heap*>(heap);
    Header* header = block ? static_cast<Header*>(block) - 1 : nullptr;
    const std::size_t before = block ? old_size + sizeof(Header) : 0;
    if (new_size == 0) {
        std::free(header);
        self.used_ -= before;
        return nullptr;
    }
    const std::size_t after = new_size + sizeof(Header);
    if (after > before && !self.has_room(after - before)) return nullptr;
    auto* moved = static_cast<Header*>(std::realloc(header, after));
    if (!moved) return nullptr;
    self.used_ += after - before;
    // For a new object, Lua passes its type in place of the old size.
    if (!block &&
        (old_size == LUA_TTABLE || old_size == LUA_TFUNCTION || old_size == LUA_TTHREAD)) {
        moved->serial = self.next_serial();
    }
    return moved + 1;
}

Heap& Heap::of(lua_State* state) {
    void* heap = nullptr;
    lua_getallocf(state, &heap);
    return *static_cast<Heap*>(heap);
}

std::uint64_t Heap::serial_of(lua_State* state, int index) {
    const void* block = lua_topointer(state, index);
    if (lua_isuserdata(state, index)) return *static_cast<const std::uint64_t*>(block);
    if (lua_isthread(state, index)) block = lua_getextraspace(lua_tothread(state, index));
    if (lua_iscfunction(state, index)) {
        // Lua's own functions are not allocated, but their distances within its code are fixed.
        if (!lua_getupvalue(state, index, 1)) {
            return reinterpret_cast<std::uintptr_t>(block) -
                   reinterpret_cast<std::uintptr_t>(&lua_newstate);
        }
        lua_pop(state, 1);
    }
    return (static_cast<const Header*>(block) - 1)->serial;
}

void push_first_key(lua_State* state) {
    const int table = lua_gettop(state), first = table + 1;
    lua_pushnil(state);
    std::optional<SortKey> least;
    for (lua_pushnil(state); lua_next(state, table) != 0;) {
        lua_pop(state, 1);
        if (const SortKey key = sort_key(state, -1); !least || key < *least) {
            least = key;
            lua_copy(state, -1, first);
        }
    }
}

void sort_keys(lua_State* state) {
    const int table = lua_gettop(state), unsorted = table + 1;
    lua_newtable(state);
    std::vector<std::pair<SortKey, lua_Integer>> keys;
    for (lua_pushnil(state); lua_next(state, table) != 0;) {
        lua_pop(state, 1);
        keys.emplace_back(sort_key(state, -1), keys.size() + 1);
        lua_pushvalue(state, -1);
        lua_rawseti(state, unsorted, keys.back().second);
    }
    if (!std::ranges::is_sorted(keys)) {
        std::ranges::sort(keys);
        lua_createtable(state, static_cast<int>(keys.size()), 0);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            lua_rawgeti(state, unsorted, keys[i].second);
            lua_rawseti(state, -2, static_cast<lua_Integer>(i) + 1);
        }
    }
    lua_replace(state, table);
    lua_settop(state, table);
}

}  // namespace rastrum::lua
