#pragma once

#include <cstddef>
#include <cstdint>

#include <lua.hpp>

namespace rastrum::lua {

/// Lua's memory. It keeps to a limit, and numbers objects as they are made, which gives them an
/// order and a name that addresses would change from run to run.
class Heap {
public:
    /// The `lua_Alloc` of a state whose user data is a heap.
    static void* reallocate(void* heap, void* block, std::size_t old_size, std::size_t new_size);
    static Heap& of(lua_State* state);

    std::uint64_t next_serial() { return ++serial_; }
    /// Of a table, function, coroutine or object on the stack.
    static std::uint64_t serial_of(lua_State* state, int index);

    bool has_room(std::size_t more) const { return used_ + outside_bytes + more <= limit; }

    std::size_t limit = SIZE_MAX;
    std::size_t outside_bytes = 0;  ///< What the script has made the host allocate.

private:
    std::size_t used_ = 0;
    std::uint64_t serial_ = 0;
};

/// Replaces the table on top of the stack with a list of its keys: numbers in ascending order,
/// then strings by their bytes, booleans, and objects in the order they were made.
void sort_keys(lua_State* state);

/// Pushes the first of those keys, or nil, without sorting the rest.
void push_first_key(lua_State* state);

}  // namespace rastrum::lua
