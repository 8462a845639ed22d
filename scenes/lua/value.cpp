#include "scenes/lua/value.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

namespace rastrum::lua {

std::string Value::label() const {
    const std::string whole =
        name_ ? fmt::format("'{}'", name_) : fmt::format("argument {}", argument_);
    return is_element_ ? "an element of " + whole : whole;
}

void Value::refuse(std::string_view wanted) const {
    std::string found = given() ? fmt::format("a {}", lua_typename(state_, type())) : "nil";
    if (is_text()) found = fmt::format("'{:.40}'", lua_tostring(state_, index_));
    if (type() == LUA_TNUMBER) found = fmt::format("{}", lua_tonumber(state_, index_));
    if (is_table()) found = fmt::format("a table of {}", size());
    if (type() == LUA_TUSERDATA && luaL_getmetafield(state_, index_, "__name") == LUA_TSTRING) {
        found = fmt::format("a {}", lua_tostring(state_, -1));
    }
    throw InputError(fmt::format("{} must be {}, not {}", label(), wanted, found));
}

double Value::number() const {
    int converted = 0;
    const double value = index_ == 0 ? 0 : lua_tonumberx(state_, index_, &converted);
    if (converted == 0 || std::isnan(value)) refuse("a number");
    return value;
}

int Value::integer() const {
    const double value = number();
    if (value != std::trunc(value) || std::abs(value) > std::numeric_limits<int>::max())
        refuse("a whole number");
    return static_cast<int>(value);
}

std::string Value::text() const {
    if (!is_text() && type() != LUA_TNUMBER) refuse("a string");
    std::size_t length = 0;
    const char* characters = lua_tolstring(state_, index_, &length);
    return {characters, length};
}

void Value::read_numbers(std::span<double> values) const {
    if (!is_table() || size() != values.size())
        refuse(fmt::format("a table of {} numbers", values.size()));
    each([next = values.begin()](const Value& item) mutable { *next++ = item.number(); });
}

Vec2 Value::vec2() const {
    const auto [x, y] = numbers<2>();
    return {x, y};
}

Vec3 Value::vec3() const {
    const auto [x, y, z] = numbers<3>();
    return {x, y, z};
}

std::size_t Value::position_among(std::initializer_list<std::string_view> names) const {
    const auto found = std::ranges::find(names, is_text() ? text() : "");
    if (found == names.end()) refuse(fmt::format("one of {}", fmt::join(names, ", ")));
    return found - names.begin();
}

std::size_t Value::size() const {
    if (!is_table()) refuse("a table");
    return lua_rawlen(state_, index_);
}

Value Value::operator[](const char* field) const {
    if (!is_table()) refuse("a table");
    luaL_checkstack(state_, LUA_MINSTACK, nullptr);
    lua_pushstring(state_, field);
    lua_rawget(state_, index_);
    return {state_, lua_gettop(state_), field};
}

Value Value::element(std::size_t position) const {
    luaL_checkstack(state_, LUA_MINSTACK, nullptr);
    lua_rawgeti(state_, index_, static_cast<lua_Integer>(position));
    Value item = *this;
    item.index_ = lua_gettop(state_);
    item.is_element_ = true;
    return item;
}

void Value::allow_fields(std::span<const std::string_view> names) const {
    if (!is_table()) refuse("a table");
    std::vector<std::string> unknown;
    for (lua_pushnil(state_); lua_next(state_, index_) != 0; lua_pop(state_, 1)) {
        if (lua_type(state_, -2) != LUA_TSTRING) continue;
        const char* key = lua_tostring(state_, -2);
        if (!std::ranges::contains(names, key)) unknown.emplace_back(key);
    }
    if (unknown.empty()) return;
    throw InputError(fmt::format("{} has no field '{:.40}'; its fields are {}", label(),
                                 std::ranges::min(unknown), fmt::join(names, ", ")));
}

int Value::keep_function() const {
    if (type() != LUA_TFUNCTION) refuse("a function");
    lua_pushvalue(state_, index_);
    return luaL_ref(state_, LUA_REGISTRYINDEX);
}

}  // namespace rastrum::lua
