#pragma once

#include <rastrum/source_line.hpp>

#include "scenes/lua/heap.hpp"
#include "scenes/lua/value.hpp"

namespace rastrum::lua {

/// One call from a script to the host: its arguments, read in order, and its results.
class Call {
public:
    /// `skipped` arguments are not counted in messages, as with the object of a method.
    Call(lua_State* state, int skipped)
        : state_(state), count_(lua_gettop(state)), skipped_(skipped) {}

    lua_State* state() const { return state_; }
    /// The line of the script that made the call.
    SourceLine line() const;

    int remaining() const { return count_ - read_; }
    Value peek() const {
        Value value(state_, read_ < count_ ? read_ + 1 : 0, read_ < skipped_ ? "self" : nullptr);
        value.argument_ = read_ + 1 - skipped_;
        return value;
    }
    Value next() {
        const Value value = peek();
        ++read_;
        return value;
    }

    double number() { return next().number(); }
    /// Separate numbers, or one table of them.
    Vec2 vec2() { return peek().is_table() ? next().vec2() : Vec2{number(), number()}; }
    Vec3 vec3() { return peek().is_table() ? next().vec3() : Vec3{number(), number(), number()}; }
    template <class T>
    T object() {
        return next().object<T>();
    }

    int results() const { return results_; }
    /// Counts the value on top of the stack as a result.
    void give_top() { ++results_; }
    void give(double number) {
        lua_pushnumber(state_, number);
        give_top();
    }
    void give(const std::string& text) {
        lua_pushlstring(state_, text.data(), text.size());
        give_top();
    }
    void give_nil() {
        lua_pushnil(state_);
        give_top();
    }
    void give_integer(lua_Integer integer) {
        lua_pushinteger(state_, integer);
        give_top();
    }
    void give_argument(int position) {
        lua_pushvalue(state_, position);
        give_top();
    }
    template <class T>
        requires(kTypeName<T> != nullptr)
    void give(const T& value) {
        new (lua_newuserdatauv(state_, sizeof(Object<T>), 0))
            Object<T>{{Heap::of(state_).next_serial(), &kTypeName<T>}, value};
        luaL_setmetatable(state_, kTypeName<T>);
        give_top();
    }

private:
    lua_State* state_;
    int count_, skipped_, read_ = 0, results_ = 0;
};

}  // namespace rastrum::lua
