#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <lua.hpp>

#include <rastrum/affine2.hpp>
#include <rastrum/error.hpp>

namespace rastrum::lua {

/// What scripts call a C++ type that they hold as an opaque object.
template <class T>
inline constexpr const char* kTypeName = nullptr;

/// Every userdata that a script can reach starts with this.
struct ObjectHeader {
    std::uint64_t serial;
    const char* const* type;  ///< The address of its `kTypeName`.
};

/// The memory of such an object. Lua frees it without a destructor.
template <class T>
struct Object {
    static_assert(std::is_trivially_destructible_v<T>);
    ObjectHeader header;
    T value;
};

/// A value on Lua's stack, which stays there until the call returns. A conversion that fails throws
/// InputError, naming the value. Nothing here runs a metamethod, or any other code of the script.
class Value {
public:
    /// `name` is that of a field, or null for the argument at `index`.
    Value(lua_State* state, int index, const char* name = nullptr)
        : state_(state), index_(index), name_(name) {}

    bool given() const { return type() > LUA_TNIL; }
    bool is_table() const { return type() == LUA_TTABLE; }
    bool is_text() const { return type() == LUA_TSTRING; }
    /// As in Lua, a string of digits counts.
    bool is_number() const { return given() && lua_isnumber(state_, index_) != 0; }

    /// Never NaN.
    double number() const;
    double number_or(double otherwise) const { return given() ? number() : otherwise; }
    int integer() const;
    std::string text() const;
    std::string text_or(const char* otherwise) const { return given() ? text() : otherwise; }
    /// A table of exactly so many numbers.
    void read_numbers(std::span<double> values) const;
    template <std::size_t Count>
    std::array<double, Count> numbers() const {
        std::array<double, Count> values;
        read_numbers(values);
        return values;
    }
    Vec2 vec2() const;
    Vec3 vec3() const;

    /// The position of the text among `names`, as an enumerator.
    template <class Enum>
    Enum choice(std::initializer_list<std::string_view> names) const {
        return static_cast<Enum>(position_among(names));
    }

    template <class T>
    const T* object_if() const {
        if (type() != LUA_TUSERDATA) return nullptr;
        const void* memory = lua_touserdata(state_, index_);
        if (static_cast<const ObjectHeader*>(memory)->type != &kTypeName<T>) return nullptr;
        return &static_cast<const Object<T>*>(memory)->value;
    }
    template <class T>
    const T& object() const {
        if (const T* found = object_if<T>()) return *found;
        refuse(std::string("a ") + kTypeName<T>);
    }

    Value operator[](const char* field) const;
    /// Refuses a table with any other field, which would be a misspelling.
    void allow_fields(std::span<const std::string_view> names) const;
    void allow_fields(std::initializer_list<std::string_view> names) const {
        allow_fields(std::span(names));
    }

    std::size_t size() const;
    /// Visits a table's elements in order.
    void each(auto&& visit) const {
        for (std::size_t i = 1, count = size(); i <= count; ++i) {
            const int top = lua_gettop(state_);
            visit(element(i));
            lua_settop(state_, top);
        }
    }
    auto list(const auto& convert) const {
        std::vector<decltype(convert(*this))> items;
        each([&](const Value& item) { items.push_back(convert(item)); });
        return items;
    }

    /// Keeps a function alive, for `Interpreter::run`.
    int keep_function() const;

    /// Throws "<this> must be <wanted>, not <what it is>".
    [[noreturn]] void refuse(std::string_view wanted) const;

private:
    int type() const { return index_ == 0 ? LUA_TNONE : lua_type(state_, index_); }
    std::string label() const;
    Value element(std::size_t position) const;
    std::size_t position_among(std::initializer_list<std::string_view> names) const;

    lua_State* state_;
    int index_;  ///< 0 for an argument that was left out.
    const char* name_;
    int argument_ = index_;
    bool is_element_ = false;

    friend class Call;
};

}  // namespace rastrum::lua
